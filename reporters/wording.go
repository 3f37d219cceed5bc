package reporters

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/report"
)

// fileLine is file:line, or as much of it as is known.
func fileLine(at report.Location) string {
	if at.Line == 0 {
		return at.File
	}
	return at.File + ":" + strconv.Itoa(at.Line)
}

// place is the repository, file and line.
func place(at report.Location) string { return words(at.Repository, fileLine(at)) }

// words joins those that are not empty.
func words(parts ...string) string { return join(" ", parts...) }

func join(separator string, parts ...string) string {
	var text strings.Builder
	for _, part := range parts {
		if part != "" && text.Len() > 0 {
			text.WriteString(separator)
		}
		text.WriteString(part)
	}
	return text.String()
}

// when is text if the condition holds, and else empty.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// few joins the first names, and counts the rest.
func few(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// pinned names an artifact with its version, shortening a commit or digest.
func pinned(artifact report.Artifact) string { return words(artifact.Name, shortHash(artifact.Pin())) }

func shortHash(spec string) string {
	const shortest, shown = 40, 12
	if hash := len(spec) - len(strings.TrimRight(spec, "0123456789abcdef")); hash >= shortest {
		return spec[:len(spec)-hash+shown]
	}
	return spec
}

func day(moment time.Time) string { return when(!moment.IsZero(), moment.UTC().Format(time.DateOnly)) }

func score(flaw report.Vulnerability) string {
	return when(flaw.Vector != "", strconv.FormatFloat(flaw.Score, 'f', 1, 64))
}

// severityLabel calls an informational advisory by its kind.
func severityLabel(finding report.Finding) string {
	flaw := finding.Vulnerability()
	return cmp.Or(when(flaw.Malware, "malware"), flaw.Notice(), finding.Severity.String())
}

// fixOf is the version to move to in order to clear a flaw; empty when none is known to.
// A record that only names its last affected version has no fix, and yet an upgrade may lie past it.
func fixOf(flaw report.Vulnerability) string {
	return when(flaw.FixedIn != "" || flaw.ClearsAll, when(flaw.AtLeast, "≥")+cmp.Or(flaw.Upgrade, flaw.FixedIn))
}

// via is the chain that brings in a package, less the middle of a long one; empty for a direct dependency.
func via(paths [][]string) string {
	if len(paths) == 0 || len(paths[0]) < 2 {
		return ""
	}
	steps := paths[0][:len(paths[0])-1]
	if len(steps) > 4 {
		steps = []string{steps[0], steps[1], "…", steps[len(steps)-1]}
	}
	return "via " + strings.Join(steps, " > ")
}

// marks are the few words that set a flaw apart from others of its severity.
func marks(finding report.Finding) string {
	flaw := finding.Vulnerability()
	return join(", ", when(flaw.Exploited, "exploited"), when(flaw.IsUnreachable(), "not imported"),
		when(finding.Certainty != report.Affected, finding.Certainty.String()))
}

// parenthesised is empty for an empty text.
func parenthesised(text string) string { return when(text != "", "("+text+")") }

// importOf says how the repository's code loads the package; empty when that is not known.
func importOf(flaw report.Vulnerability) string {
	found := flaw.Import
	if found == nil {
		return ""
	}
	where := words(when(found.Through != "", "through "+found.Through), when(found.At.File != "", "in "+fileLine(found.At)))
	switch found.By {
	case report.NotImported:
		return "the affected packages are not imported"
	case report.OnlyTestsImport:
		return words("imported only by tests or tools", where)
	default:
		return words("imported", where)
	}
}

// scopeLabel is empty for production, which goes without saying.
func scopeLabel(finding report.Finding) string {
	return when(finding.Scope != report.Production, finding.Scope.String())
}

func advisoryURL(id string) string { return "https://osv.dev/vulnerability/" + url.PathEscape(id) }

// examined says what a report rests on.
func examined(result report.Report) string {
	scope := result.Scope
	if scope.Among > 0 {
		return fmt.Sprintf("It reaches %d of %s.", len(repositoriesOf(result.Findings)), report.Count(scope.Among, "indexed repository", "indexed repositories"))
	}
	return fmt.Sprintf("%s in %s. %s fetched, %d %s%s.",
		report.Count(scope.Pins, "pin", "pins"), report.Count(len(scope.Repositories), "repository", "repositories"),
		report.Count(scope.Advisories, "advisory", "advisories"), result.Applying(), cmp.Or(when(result.Applying() == 1, "applies"), "apply"),
		when(!scope.AsOf.IsZero(), " (data of "+day(scope.AsOf)+")"))
}

func indexAge(doc report.Document) string {
	return when(!report.IndexedAt(doc).IsZero(), "Index as of "+day(report.IndexedAt(doc))+".")
}

// setAside says what a report leaves out: on purpose, or for being newer than the index.
func setAside(result report.Report) string {
	byVEX := 0
	for _, ignored := range result.Ignored {
		if ignored.Statement != nil {
			byVEX++
		}
	}
	bySettings := len(result.Ignored) - byVEX
	return words(
		indexAge(result),
		when(result.Scope.Base != "", fmt.Sprintf("Left out, as already in %s: %s.", result.Scope.Base, report.Count(result.Scope.Existing, "finding", "findings"))),
		when(bySettings > 0, fmt.Sprintf("Ignored in .blastradius.yaml: %s.", report.Count(bySettings, "finding", "findings"))),
		when(result.Scope.Filter != "", fmt.Sprintf("Only %s: %s left out.", result.Scope.Filter, report.Count(result.Scope.Filtered, "finding", "findings"))),
		when(byVEX > 0, fmt.Sprintf("Set aside by VEX statements: %s.", report.Count(byVEX, "finding", "findings"))),
	)
}

// outcome words the verdict.
func outcome(result report.Report) string {
	failing := 0
	for _, finding := range result.Findings {
		if finding.Fails {
			failing++
		}
	}
	gate := report.Count(failing, "finding fails", "findings fail") + " the gate"
	switch {
	case result.Verdict == report.Incomplete:
		return "INCOMPLETE: what was not examined could hide an advisory" + when(failing > 0, ", and "+gate) + "."
	case failing > 0:
		return fmt.Sprintf("FAIL: %s, of %d.", gate, len(result.Findings))
	case len(result.Findings) > 0:
		return fmt.Sprintf("PASS: %s, and none fails the gate.", report.Count(len(result.Findings), "finding", "findings"))
	case result.Scope.Base != "":
		return "PASS: the change adds no findings in what was examined."
	default:
		return "PASS: no findings in what was examined."
	}
}
