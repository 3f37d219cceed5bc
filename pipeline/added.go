package pipeline

import (
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/ignore"
)

// subtract keeps the findings that a change adds. One that moved to another file or version is not added.
// A second copy is, and so is one that became more certain, left development, left an ignored folder, or came to be imported.
func subtract(head, base []report.Finding, ignores *ignore.Rules) []report.Finding {
	if len(base) == 0 {
		return head
	}
	sameKey := func(h, b report.Finding) bool { return report.CompareKeys(&h, &b) == 0 }
	isWorse := func(h, b report.Finding) bool {
		return h.Certainty > b.Certainty || h.Rule == report.RuleEndOfLife && h.Severity > b.Severity || isDevelopment(b) && !isDevelopment(h) || ignores.Covers(b) && !ignores.Covers(h) ||
			isHarmless(b) && !isHarmless(h)
	}
	existing := map[pinKey][]report.Finding{}
	for _, finding := range base {
		existing[pinOf(finding)] = append(existing[pinOf(finding)], finding)
	}
	for _, isSame := range []func(h, b report.Finding) bool{sameKey, sameFlaw} {
		head = slices.DeleteFunc(slices.Clone(head), func(h report.Finding) bool {
			earlier := existing[pinOf(h)]
			i := slices.IndexFunc(earlier, func(b report.Finding) bool { return isSame(h, b) && !isWorse(h, b) })
			if i >= 0 {
				existing[pinOf(h)] = slices.Delete(earlier, i, i+1)
			}
			return i >= 0
		})
	}
	return head
}

func isDevelopment(finding report.Finding) bool {
	flaw := finding.Vulnerability()
	return flaw.Dev
}

func isHarmless(finding report.Finding) bool {
	flaw := finding.Vulnerability()
	return flaw.IsUnreachable() || flaw.IsOnlyCounted() || flaw.Notice() != ""
}

// pinKey is the part of a finding that stays the same when its pin moves to another file or version.
type pinKey struct {
	repository string
	rule       report.RuleID
	artifact   dep.Artifact
}

func pinOf(finding report.Finding) pinKey {
	return pinKey{finding.At.Repository, finding.Rule, dep.ArtifactOf(finding)}
}

// sameFlaw reports whether every record that matches now matched before.
func sameFlaw(head, base report.Finding) bool {
	now := head.Vulnerability()
	before := base.Vulnerability()
	return !slices.ContainsFunc(now.Records, func(id string) bool { return !slices.Contains(before.Records, id) })
}
