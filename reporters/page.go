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
	// lead comes before the tables in Markdown.
	lead string
}

type table struct {
	title   string
	columns []string
	rows    [][]string
	// unlisted counts the rows that were never built, and isFolded hides the table until a reader opens it.
	unlisted int
	isFolded bool
}

// reportPage is a pull-request comment or a job summary. It builds only the rows that will be shown.
func reportPage(result report.Report, options Options) page {
	p := page{lead: changeSummary(result), notes: []string{examined(result), setAside(result)}}
	if isCrowded(result) {
		p.tables = []table{repositoryTable(repositoryTallies(result.Findings)), stepsTable(firstSteps(result.Findings))}
	}
	p.tables = slices.Concat(p.tables, []table{advisoriesTable(result, options), imagesTable(result), clearedTable(result)}, changeTables(result), []table{pinningTable(result)})
	if untouched := len(result.Gaps) - len(touchedGaps(result.Gaps)); untouched > 0 && !options.Verbose {
		p.notes = append(p.notes, "Not listed, as the change leaves them as they were: "+report.Count(untouched, "gap", "gaps")+".")
	}
	return p
}

func advisoriesTable(result report.Report, options Options) table {
	listed := table{title: "Advisories", columns: []string{"Severity", "Package", "Advisory", "Summary", "Fix", "Scope", "Where"}}
	for _, i := range positionsOf(result.Findings, report.RuleAdvisory) {
		if inImage(result.Findings[i]) && !options.Verbose {
			continue
		}
		if len(listed.rows) == mostRows && !options.Verbose {
			listed.unlisted++
			continue
		}
		finding := result.Findings[i]
		flaw := finding.Vulnerability()
		listed.rows = append(listed.rows, []string{
			words(severityLabel(finding), score(flaw), parenthesised(marks(finding))), pinned(flaw.Artifact), flaw.ID, flaw.Summary, fixOf(flaw),
			finding.Scope.String(), words(shownPlace(finding.At, len(result.Scope.Repositories) > 1), via(flaw.Paths)),
		})
	}
	return listed
}

func pinningTable(result report.Report) table {
	listed := table{title: "Other findings", columns: []string{"Rule", "Where", "Finding"}}
	for _, rule := range []report.RuleID{report.RuleEndOfLife, report.RuleUnpinned, report.RuleDrift} {
		for _, group := range alikeOfRule(result.Findings, rule) {
			listed.rows = append(listed.rows, []string{string(rule), placesOfGroup(result.Findings, group, true), messageOf(result.Findings[group[0]])})
		}
	}
	return listed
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
		tables: []table{{columns: []string{"Type", "Name", "Spec", "Resolved", "Pinning", "Repository", "File", "At that version"}, rows: rows}},
		notes:  slices.Concat([]string{when(len(rows) > 0 || len(list.Notes) == 0, total)}, list.Notes, []string{indexAge(list)}),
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
	return page{tables: []table{shared}, notes: []string{total, indexAge(hygiene)}}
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
		tables: []table{{columns: []string{"Repository", "References", "Locked", "Indexed", "Status", "Folder", "Commit", "From"}, rows: rows}},
		notes:  []string{when(len(rows) == 0, "No repositories. `blastradius index DIR` adds those at or under DIR.")},
	}
}

func statsPage(stats report.Stats) page {
	types := table{title: "Index", columns: []string{"Type", "Artifacts", "Shared", "References"}}
	types.rows = mapped(stats.Types, func(c report.TypeCount) []string {
		return []string{c.Type, strconv.Itoa(c.Artifacts), strconv.Itoa(c.Shared), strconv.Itoa(c.References)}
	})
	total := fmt.Sprintf("%s and %s, in %.1f MB.", report.Count(stats.Repositories, "repository", "repositories"),
		report.Count(stats.Packages, "locked package", "locked packages"), float64(stats.Bytes)/1e6)
	return page{tables: []table{types, coverageTable(stats.Coverage)}, notes: []string{total}}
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
	kept := table{title: t.title, unlisted: t.unlisted, isFolded: t.isFolded, rows: make([][]string, len(t.rows))}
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
