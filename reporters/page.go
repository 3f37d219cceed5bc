package reporters

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/blastradius/blastradius/internal/report"
)

// page is a document as tables and closing lines, for the formats that lay out any document alike.
type page struct {
	tables []table
	notes  []string
}

type table struct {
	title   string
	columns []string
	rows    [][]string
}

func reportPage(result report.Report) page {
	advisories := table{title: "Advisories", columns: []string{"Severity", "Certainty", "Package", "Advisory", "Summary", "Fix", "Where"}}
	others := table{title: "Pinning", columns: []string{"Rule", "Where", "Finding"}}
	for _, finding := range result.Findings {
		if flaw, ok := finding.Detail.(report.Vulnerability); ok {
			advisories.rows = append(advisories.rows, []string{
				words(severityLabel(finding), score(flaw)), finding.Certainty.String(), pinned(flaw.Artifact), flaw.ID, flaw.Summary,
				fixOf(flaw), words(place(finding.At), via(flaw.Paths)),
			})
		} else {
			others.rows = append(others.rows, []string{string(finding.Rule), place(finding.At), messageOf(finding)})
		}
	}
	return page{[]table{advisories, others}, []string{words(examined(result), setAside(result))}}
}

func referencesPage(list report.References) page {
	rows := mapped(list.References, func(r report.Reference) []string {
		return []string{
			r.Type, join("/", r.Name, r.Subpath), shortHash(r.Spec), when(r.Version != r.Spec, r.Version), r.Pinning,
			r.At.Repository, words(fileLine(r.At), when(r.Dev, "(dev)"), when(r.Recorded, "(recorded by an agent)"), via(r.Paths)), moveOf(r.Move),
		}
	})
	repositories := firsts(list.References, func(r report.Reference) string { return r.At.Repository })
	total := fmt.Sprintf("%s in %s.", report.Count(len(rows), "reference", "references"), report.Count(len(repositories), "repository", "repositories"))
	return page{
		[]table{{columns: []string{"Type", "Name", "Spec", "Resolved", "Pinning", "Repository", "File", "At that version"}, rows: rows}},
		slices.Concat([]string{when(len(rows) > 0 || len(list.Notes) == 0, total)}, list.Notes, []string{indexAge(list)}),
	}
}

func moveOf(move *report.Move) string {
	if move == nil {
		return ""
	}
	return join("; ", move.Status, when(len(move.Clears) > 0, "clears "+few(move.Clears, mostFlaws)), when(len(move.Brings) > 0, "brings "+few(move.Brings, mostFlaws)))
}

func hygienePage(hygiene report.Hygiene) page {
	const mostNamed = 3
	shared := table{columns: []string{"Artifact", "Type", "Used by", "Drift", "Pinning", "Version", "Repositories"}}
	drifting := 0
	for _, artifact := range hygiene.Artifacts {
		lead := []string{artifact.Name, artifact.Type, strconv.Itoa(artifact.Repositories), when(artifact.Drift, "drift")}
		for _, used := range artifact.Versions {
			shared.rows = append(shared.rows, append(lead, used.Pinning, cmp.Or(shortHash(used.Version), "(none)"), few(used.Repositories, mostNamed)))
			lead = make([]string, len(lead))
		}
		if artifact.Drift {
			drifting++
		}
	}
	total := fmt.Sprintf("%s, %d with drift.", report.Count(len(hygiene.Artifacts), "shared artifact", "shared artifacts"), drifting)
	return page{[]table{shared}, []string{total, indexAge(hygiene)}}
}

func repositoriesPage(list report.Repositories) page {
	rows := mapped(list.Repositories, func(r report.Repository) []string {
		held := !r.IndexedAt.IsZero()
		return []string{
			r.Name, when(held, strconv.Itoa(r.References)), when(held, strconv.Itoa(r.Packages)),
			when(r.Status == "", day(r.IndexedAt)), r.Status, r.Folder, shortHash(r.Commit), r.Source,
		}
	})
	return page{
		[]table{{columns: []string{"Repository", "References", "Locked", "Indexed", "Status", "Folder", "Commit", "From"}, rows: rows}},
		[]string{when(len(rows) == 0, "No repositories. `blastradius index DIR` adds those at or under DIR.")},
	}
}

func statsPage(stats report.Stats) page {
	types := table{title: "Index", columns: []string{"Type", "Artifacts", "Shared", "References"}}
	types.rows = mapped(stats.Types, func(c report.TypeCount) []string {
		return []string{c.Type, strconv.Itoa(c.Artifacts), strconv.Itoa(c.Shared), strconv.Itoa(c.References)}
	})
	total := fmt.Sprintf("%s and %s, in %.1f MB.", report.Count(stats.Repositories, "repository", "repositories"),
		report.Count(stats.Packages, "locked package", "locked packages"), float64(stats.Bytes)/1e6)
	return page{[]table{types, coverageTable(stats.Coverage)}, []string{total}}
}

func coveragePage(coverage []report.Coverage) page {
	return page{tables: []table{coverageTable(coverage)}}
}

func coverageTable(coverage []report.Coverage) table {
	rows := mapped(coverage, func(c report.Coverage) []string {
		return []string{c.Ecosystem, strconv.Itoa(c.Records), day(c.AsOf), when(c.Names > 0, strconv.Itoa(c.Names))}
	})
	return table{title: "Advisory store", columns: []string{"Ecosystem", "Records", "All names as of", "Names looked up"}, rows: rows}
}

// verdictOf is empty for a document that passed no gate.
func verdictOf(doc report.Document) string {
	switch doc := doc.(type) {
	case report.Report:
		return outcome(doc)
	case report.Diff:
		return diffOutcome(doc)
	default:
		return ""
	}
}

// filled drops the columns in which no row has anything.
func (t table) filled() table {
	kept := table{title: t.title, rows: make([][]string, len(t.rows))}
	for column, name := range t.columns {
		if !slices.ContainsFunc(t.rows, func(row []string) bool { return row[column] != "" }) {
			continue
		}
		kept.columns = append(kept.columns, name)
		for i, row := range t.rows {
			kept.rows[i] = append(kept.rows[i], row[column])
		}
	}
	return kept
}
