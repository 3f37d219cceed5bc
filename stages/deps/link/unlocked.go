package link

import (
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// reportOutOfDate names a lockfile that has no answer for some references of one manifest.
func (l *linker) reportOutOfDate(lockfile string, unanswered []dep.Reference) {
	first := unanswered[0]
	reason := lockfile + " is out of date for " + report.Count(len(unanswered), "dependency", "dependencies") +
		", judged by range alone: run the package manager's install"
	l.gap(first.File, dep.Gap{Line: first.Span.Line, Kind: report.GapUnlocked, Types: dep.SetOf(first.Type), Reason: reason})
}

// reportUnlocked gives one gap for each type, because a repository of examples has hundreds of such manifests.
func (l *linker) reportUnlocked() {
	slices.SortStableFunc(l.unlocked, func(a, b string) int { return len(a) - len(b) })
	manifests := map[ecosystem.Type][]string{}
	for _, manifest := range l.unlocked {
		kind, _ := ecosystem.OfManifest(manifest)
		manifests[kind] = append(manifests[kind], manifest)
	}
	for _, kind := range ecosystem.Types() {
		if len(manifests[kind]) == 0 {
			continue
		}
		subject := "it"
		if others := len(manifests[kind]) - 1; others > 0 {
			subject += " or " + report.Count(others, "other manifest", "other manifests")
		}
		reason := "no lockfile covers " + subject + ", so indirect dependencies are not examined"
		l.gap(manifests[kind][0], dep.Gap{Kind: report.GapUnlocked, Types: dep.SetOf(kind), Reason: reason})
	}
}
