// Package ignore sets aside the findings that a repository's own settings accept.
package ignore

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
)

// Rules are the ignores of some repositories on one day.
type Rules struct {
	today   string
	active  map[string][]dep.Ignore
	expired []report.Gap
}

// New has no ignores yet.
func New(now time.Time) *Rules {
	return &Rules{today: now.UTC().Format(time.DateOnly), active: map[string][]dep.Ignore{}}
}

// Add takes in one repository's settings, and returns the rules.
func (r *Rules) Add(repository string, settings dep.Settings) *Rules {
	for _, ignore := range settings.Ignores {
		if ignore.Expires == "" || ignore.Expires >= r.today {
			r.active[repository] = append(r.active[repository], ignore)
			continue
		}
		reason := fmt.Sprintf("this ignore expired on %s and no longer applies", ignore.Expires)
		r.expired = append(r.expired, settingsGap(repository, ignore.Line, reason))
	}
	return r
}

// Apply moves the ignored findings to the report's own list, and names the ignores that have expired.
func (r *Rules) Apply(result *report.Report) {
	result.Gaps = append(result.Gaps, r.expired...)
	if len(r.active) == 0 {
		return
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(finding report.Finding) bool {
		ignore, isIgnored := r.find(finding)
		if isIgnored {
			result.Ignored = append(result.Ignored, report.Ignored{Finding: finding, Reason: ignore.Reason})
		}
		return isIgnored
	})
}

// Covers reports whether a finding is ignored.
func (r *Rules) Covers(finding report.Finding) bool {
	_, isIgnored := r.find(finding)
	return isIgnored
}

func (r *Rules) find(finding report.Finding) (dep.Ignore, bool) {
	for _, ignore := range r.active[finding.At.Repository] {
		if covers(ignore, finding) {
			return ignore, true
		}
	}
	return dep.Ignore{}, false
}

func settingsGap(repository string, line int, reason string) report.Gap {
	at := report.Location{Repository: repository, File: dep.SettingsFile, Line: line}
	return report.Gap{At: at, Kind: report.GapSettings, Reason: reason}
}

// covers needs a path to fit every place that the finding reaches, lest an example's ignore hide the product's use.
func covers(ignore dep.Ignore, finding report.Finding) bool {
	flaw := finding.Vulnerability()
	isNamed := func(id string) bool { return strings.EqualFold(id, ignore.ID) }
	isElsewhere := func(place report.Impact) bool { return !ignore.Paths.MatchPath(place.At.File) }
	return (ignore.ID == "" || isNamed(string(finding.Rule)) || slices.ContainsFunc(flaw.Names(), isNamed)) &&
		(len(ignore.Artifacts) == 0 || dep.ArtifactOf(finding).Matches(ignore.Artifacts) || dep.DeclaredBy(finding).Matches(ignore.Artifacts)) &&
		(len(ignore.Paths) == 0 || ignore.Paths.MatchPath(finding.At.File) && !slices.ContainsFunc(finding.Reach, isElsewhere))
}
