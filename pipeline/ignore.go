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
	today := e.Now.UTC().Format(time.DateOnly)
	active := map[string][]dep.Ignore{}
	for _, s := range subjects {
		for _, ignore := range s.settings.Ignores {
			if ignore.Expires == "" || ignore.Expires >= today {
				active[s.Repository] = append(active[s.Repository], ignore)
				continue
			}
			result.Gaps = append(result.Gaps, report.Gap{
				At:     report.Location{Repository: s.Repository, File: dep.SettingsFile, Line: ignore.Line},
				Reason: fmt.Sprintf("this ignore expired on %s and no longer applies", ignore.Expires),
			})
		}
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(finding report.Finding) bool {
		ignores := active[finding.At.Repository]
		i := slices.IndexFunc(ignores, func(ignore dep.Ignore) bool { return covers(ignore, finding) })
		if i >= 0 {
			result.Ignored = append(result.Ignored, report.Ignored{Finding: finding, Reason: ignores[i].Reason})
		}
		return i >= 0
	})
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
