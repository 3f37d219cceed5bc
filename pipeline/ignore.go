package pipeline

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
)

// applyIgnores sets aside what each repository's settings ignore, and says which ignores have run out.
func (e Env) applyIgnores(result *report.Report, subjects []subject) {
	for _, s := range subjects {
		for _, ignore := range s.settings.Ignores {
			if e.hasExpired(ignore) {
				reason := fmt.Sprintf("this ignore expired on %s and no longer applies", ignore.Expires)
				result.Gaps = append(result.Gaps, settingsGap(s.Repository, ignore.Line, reason))
			}
		}
	}
	ignoreOf := e.ignoresIn(subjects)
	result.Findings = slices.DeleteFunc(result.Findings, func(finding report.Finding) bool {
		ignore, isIgnored := ignoreOf(finding)
		if isIgnored {
			result.Ignored = append(result.Ignored, report.Ignored{Finding: finding, Reason: ignore.Reason})
		}
		return isIgnored
	})
}

func (e Env) hasExpired(ignore dep.Ignore) bool {
	return ignore.Expires != "" && ignore.Expires < e.Now.UTC().Format(time.DateOnly)
}

// ignoresIn gives a lookup of the ignore that sets a finding aside today.
func (e Env) ignoresIn(subjects []subject) func(report.Finding) (dep.Ignore, bool) {
	active := map[string][]dep.Ignore{}
	for _, s := range subjects {
		active[s.Repository] = slices.DeleteFunc(slices.Clone(s.settings.Ignores), e.hasExpired)
	}
	return func(finding report.Finding) (dep.Ignore, bool) {
		for _, ignore := range active[finding.At.Repository] {
			if covers(ignore, finding) {
				return ignore, true
			}
		}
		return dep.Ignore{}, false
	}
}

func (e Env) isIgnoredIn(subjects []subject) func(report.Finding) bool {
	ignoreOf := e.ignoresIn(subjects)
	return func(finding report.Finding) bool {
		_, isIgnored := ignoreOf(finding)
		return isIgnored
	}
}

func settingsGap(repository string, line int, reason string) report.Gap {
	at := report.Location{Repository: repository, File: dep.SettingsFile, Line: line}
	return report.Gap{At: at, Kind: report.GapSettings, Reason: reason}
}

// covers needs a path to fit every place that the finding reaches, lest an example's ignore hide the product's use.
func covers(ignore dep.Ignore, finding report.Finding) bool {
	flaw, _ := finding.Detail.(report.Vulnerability)
	isNamed := func(id string) bool { return strings.EqualFold(id, ignore.ID) }
	isElsewhere := func(place report.Impact) bool { return !ignore.Paths.MatchPath(place.At.File) }
	return (ignore.ID == "" || isNamed(string(finding.Rule)) || slices.ContainsFunc(flaw.Names(), isNamed)) &&
		(len(ignore.Artifacts) == 0 || artifactOf(finding).Matches(ignore.Artifacts)) &&
		(len(ignore.Paths) == 0 || ignore.Paths.MatchPath(finding.At.File) && !slices.ContainsFunc(finding.Reach, isElsewhere))
}
