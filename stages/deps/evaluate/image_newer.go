package evaluate

import (
	"maps"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// HasRoomToImprove reports whether an image has flaws with a fix that no newer tag is known to clear.
func (e *Evaluator) HasRoomToImprove(ref dep.ImageRef) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	known := e.Images.Read[ref]
	fixable, _ := e.flawsIn(known.Contents)
	best := e.bestNewer(known)
	return len(fixable) > 0 && (best == nil || len(best.Clears) < len(fixable) || len(best.Brings) > 0)
}

// bestNewer picks the tag that leaves the fewest flaws with a fix, and among equals the newest; nil when none is better.
func (e *Evaluator) bestNewer(known dep.KnownImage) *report.NewerTag {
	if len(known.Newer) == 0 {
		return nil
	}
	fixable, all := e.flawsIn(known.Contents)
	var best *report.NewerTag
	bestGain := 0
	for _, tag := range known.Newer {
		newer := e.Images.Read[dep.ImageRef{Name: known.Ref.Name, Spec: tag}].Contents
		// An image that cannot be matched has no findings, and yet clears nothing.
		if newest, _ := e.newestCVEs(newer); newest == 0 {
			continue
		}
		newerFixable, newerAll := e.flawsIn(newer)
		candidate := &report.NewerTag{Tag: tag, Digest: newer.Digest, Clears: without(fixable, newerAll), Brings: without(newerFixable, all)}
		if gain := len(candidate.Clears) - len(candidate.Brings); gain > bestGain {
			best, bestGain = candidate, gain
		}
	}
	return best
}

// flawsIn gives the ids of an image's flaws that have a fix and matter, and those of all its flaws.
func (e *Evaluator) flawsIn(contents dep.ImageContents) (fixable, all map[string]bool) {
	fixable, all = map[string]bool{}, map[string]bool{}
	kind, release, _ := contents.Release()
	for _, pkg := range contents.Packages {
		for _, v := range e.installedVerdicts(installed{kind, release, pkg}) {
			all[v.ID] = true
			if v.FixedIn != "" && v.Informational == "" {
				fixable[v.ID] = true
			}
		}
	}
	return fixable, all
}

func without(ids, others map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(ids)), func(id string) bool { return others[id] })
}

// Comparable leaves out the earlier findings of an image whose file now names one that was not examined, and that may have them too.
func (e *Evaluator) Comparable(earlier []report.Finding, now []dep.Pin) []report.Finding {
	unexamined := map[string]bool{}
	for i := 0; i < len(now) && len(earlier) > 0; i++ {
		if pin := &now[i]; pin.Type == ecosystem.DockerImage && !e.IsExamined(pin.Image()) {
			unexamined[pin.File] = true
		}
	}
	return slices.DeleteFunc(earlier, func(finding report.Finding) bool {
		return finding.Vulnerability().Image != nil && (unexamined[finding.At.File] || finding.At.File == "" && len(unexamined) > 0)
	})
}
