package reporters

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

// mostFlaws is how many of an artifact's advisories a brief names.
const mostFlaws = 3

// datum keeps text from a manifest or an advisory from passing for more than a value: one short line.
func datum(text string) string {
	const mostCharacters = 120
	return clip(report.Plain(text), mostCharacters)
}

// Brief is the text that a hook puts before an agent; empty when there is nothing to say.
func Brief(brief report.Brief, verbose bool) string {
	switch {
	case len(brief.Notices)+len(brief.Breaks)+len(brief.Gaps) == 0:
		return ""
	case verbose:
		return verboseBrief(brief)
	}
	lines := []string{words("blastradius", datum(brief.File)) + ":"}
	lines = append(lines, breakLines(brief.Breaks)...)
	for _, notice := range brief.Notices {
		hasNamesake := slices.ContainsFunc(brief.Notices, func(n report.Notice) bool { return n.Name == notice.Name && n.Type != notice.Type })
		lines = append(lines, words(when(hasNamesake, notice.Type), NoticeLine(notice, brief.File)))
	}
	lines = append(lines, when(brief.Cut > 0, fmt.Sprintf("+%d more", brief.Cut)))
	lines = append(lines, when(canFix(brief), "`blastradius fix` plans these upgrades"))
	return join("\n", append(lines, briefGaps(brief)...)...)
}

// canFix leaves out what an agent's own change brings, which it mends by choosing another version.
func canFix(brief report.Brief) bool {
	return slices.ContainsFunc(brief.Notices, func(notice report.Notice) bool { return !notice.Changed && hasFix(notice.Findings) })
}

// briefGaps names a gap's file only where that is not the brief's own.
func briefGaps(brief report.Brief) []string {
	const mostReason = 240 // It names an artifact, a member and the next step.
	return mapped(brief.Gaps[:min(len(brief.Gaps), mostFlaws)], func(gap report.Gap) string {
		if gap.At.Repository != "" && gap.At.Repository != brief.Repository {
			return datum(place(gap.At)) + ": " + clip(report.Plain(gap.Reason), mostReason)
		}
		return join(": ", when(gap.At.File != brief.File, datum(gap.At.File)), clip(report.Plain(gap.Reason), mostReason))
	})
}

func breakLines(findings []report.Finding) []string {
	lines := mapped(findings[:min(len(findings), mostLines)], func(f report.Finding) string { return compactReach(f, mostSites) })
	if len(findings) > mostLines {
		lines = append(lines, fmt.Sprintf("+%d more breaking changes: `blastradius impact` lists all", len(findings)-mostLines))
	}
	return lines
}

// NoticeLine is all that the compact form says about one artifact, for an agent that has a file open.
func NoticeLine(notice report.Notice, file string) string {
	return join("; ",
		words(datum(notice.Name), compactPins(notice), parenthesised(noticeScope(notice))),
		words(brings(notice), noticeFlaws(notice.Findings)),
		when(len(notice.Cleared) > 0, "clears "+compactAdvisories(notice.Cleared)),
		when(notice.Unchecked, "advisories unchecked"), compactOthers(notice, file),
	)
}

func noticeFlaws(findings []report.Finding) string {
	if len(findings) == 0 || !inImage(findings[0]) {
		return words(compactAdvisories(findings), compactFix(findings))
	}
	const mostCharacters = 400
	entry := newImageEntry(findings)
	base := when(len(entry.Via) > 0, "its base "+pinned(entry.Artifact)+":")
	return clip(report.Plain(words(base, entry.summary(mostFlaws), parenthesised("read on "+day(entry.ReadAt)))), mostCharacters)
}

func noticeScope(notice report.Notice) string {
	if len(notice.Findings) == 0 {
		return ""
	}
	return scopeLabel(notice.Findings[0])
}

// brings is the verb for a change's advisories: a range only may resolve to an affected version.
func brings(notice report.Notice) string {
	if !notice.Changed || len(notice.Findings) == 0 {
		return ""
	}
	return cmp.Or(when(inImage(notice.Findings[0]), "now"), when(notice.Findings[0].Artifact().Version == "", "may bring"), "brings")
}

func compactPins(notice report.Notice) string {
	spec := func(pin report.Reference) string { return cmp.Or(shortHash(pin.Spec), "latest") }
	switch {
	case !notice.Changed:
		return distinctPins(notice.Pins, held)
	case len(notice.Was) == 0:
		return "new " + distinctPins(notice.Pins, spec)
	default:
		return distinctPins(notice.Was, spec) + "→" + cmp.Or(distinctPins(notice.Pins, spec), "removed")
	}
}

// held is the version in use, else the spec.
func held(pin report.Reference) string {
	return cmp.Or(when(pin.Hint != "", "sha@"+pin.Hint), shortHash(pin.Pin()), "unpinned")
}

func distinctPins(pins []report.Reference, word func(report.Reference) string) string {
	return few(mapped(firsts(pins, word), func(pin report.Reference) string { return datum(word(pin)) }), mostFlaws)
}

func compactAdvisories(findings []report.Finding) string {
	return few(mapped(flawsOf(findings), func(f report.Finding) string {
		return words(datum(severityLabel(f)), datum(f.Vulnerability().ID), parenthesised(marks(f)))
	}), mostFlaws)
}

func compactFix(findings []report.Finding) string {
	for _, finding := range findings {
		if fix := fixOf(finding.Vulnerability()); fix != "" {
			return "fix " + datum(fix)
		}
	}
	return ""
}

func compactOthers(notice report.Notice, file string) string {
	if notice.Consumers == 0 {
		return ""
	}
	others := strings.Join(mapped(notice.Others, func(other report.Reference) string {
		return words(datum(other.At.Repository), datum(held(other)), when(other.At.File != file, datum(other.At.File)))
	}), ", ")
	count := join(", ", report.Count(notice.Consumers, "other repo", "other repos"), when(notice.Behind > 0, fmt.Sprint(notice.Behind, " left behind")))
	left := notice.Consumers - len(notice.Others)
	return join(": ", count, words(others, when(left > 0 && others != "", fmt.Sprint("+", left))))
}

// MalwareHold is the reason for holding a change. Where nobody is asked, a model reads it as the tool's result.
func MalwareHold(malware []report.Finding) string {
	lines := mapped(malware[:min(len(malware), mostLines)], func(f report.Finding) string {
		artifact := f.Artifact()
		return datum(words(artifact.Name, cmp.Or(artifact.Spec, artifact.Version))) + " is known malware (" + datum(f.Vulnerability().ID) + ")"
	})
	return "blastradius: " + strings.Join(lines, "\n") + "\nNothing has run or changed yet. Check the name, or choose another version or package."
}
