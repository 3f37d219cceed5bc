package pipeline

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/rank"
)

// markNewSettings keeps a change from hiding itself. It marks the findings that only the change's own
// ignores set aside, and names the paths that it excludes.
func (e Env) markNewSettings(result *report.Report, head subject, before dep.Settings) {
	base := subject{Inventory: dep.Inventory{Repository: head.Repository}, settings: before}
	wasIgnored := e.isIgnoredIn([]subject{base})
	for i, ignored := range result.Ignored {
		if ignored.Finding.At.Repository == head.Repository && !wasIgnored(ignored.Finding) {
			result.Ignored[i].New = true
		}
	}
	if patterns := addedExcludes(head.settings, before); len(patterns) > 0 {
		reason := "this change excludes " + strings.Join(patterns, ", ")
		result.Gaps = append(result.Gaps, settingsGap(head.Repository, 0, reason))
	}
}

func addedExcludes(now, before dep.Settings) []string {
	return slices.DeleteFunc(slices.Clone(now.ExcludedPaths), func(pattern string) bool {
		return slices.Contains(before.ExcludedPaths, pattern)
	})
}

func newlyExcluded(findings []report.Finding) []report.Ignored {
	rank.Findings(findings, nil)
	var ignored []report.Ignored
	for _, finding := range findings {
		ignored = append(ignored, report.Ignored{Finding: finding, Reason: "its path is excluded", New: true})
	}
	return ignored
}
