package contract

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
)

// Release is one unit's change, as its repository will release it.
type Release struct {
	Repository string
	Unit
	// Version is what it will be released as.
	Version string
}

// Name is how a consumer spells the unit.
func (u Unit) Name() string { return path.Join(u.Publication.Name, u.Subpath) }

func (r Release) artifact() report.Artifact {
	return report.Artifact{Type: string(r.Type), Name: r.Publication.Name, Version: r.Version}
}

// Row is a site as a finding reaches it.
func (s Site) Row(arrives report.Arrival) report.Impact {
	return report.Impact{At: s.At(s.Repository), Spec: s.Spec, Arrives: arrives, Owners: s.Owners}
}

// Breaks gives a finding for each change, with the sites that it breaks, and a gap for each site that cannot be judged.
// A provider's new constraint is a finding only where it breaks a site.
func (r Release) Breaks(changes []Change, sites []Site, arrives func(Site) report.Arrival) (findings []report.Finding, gaps []report.Gap) {
	unseen := make([]string, len(sites))
	for _, change := range changes {
		var reach []report.Impact
		for i, site := range sites {
			answer, used := site.Breaks(change)
			if answer == version.Unknown {
				unseen[i] = map[dep.MemberKind]string{dep.Input: "passes", dep.Output: "reads"}[change.Kind]
			}
			if answer != version.Yes {
				continue
			}
			row := site.Row(arrives(site))
			for _, mention := range used {
				row.Uses = append(row.Uses, report.Location{Repository: site.Repository, File: mention.File, Line: mention.Line})
			}
			reach = append(reach, row)
		}
		if len(reach) > 0 || change.Effect != Constrained {
			findings = append(findings, r.finding(change, reach))
		}
	}
	for i, site := range sites {
		if unseen[i] != "" {
			reason := fmt.Sprintf("this call of %s %s more than can be seen here, so it may break too", r.Name(), unseen[i])
			gaps = append(gaps, report.Gap{At: site.At(site.Repository), Reason: reason})
		}
	}
	return findings, gaps
}

func (r Release) finding(change Change, reach []report.Impact) report.Finding {
	slices.SortStableFunc(reach, func(a, b report.Impact) int { return cmp.Compare(a.Arrives, b.Arrives) })
	kind, name := change.Label(r.Unit), cmp.Or(change.Name, r.Subpath, r.Publication.Name)
	severity := report.Low
	if len(reach) > 0 {
		severity = map[report.Arrival]report.Severity{report.AtMerge: report.High, report.AtRelease: report.High, report.AtBump: report.Medium}[reach[0].Arrives]
	}
	return report.Finding{
		Rule: report.RuleBreakingChange, Severity: severity, Certainty: report.Affected, Reach: reach,
		Subject: report.Subject(string(r.Type), strings.ToLower(r.Name()), kind, name),
		Message: fmt.Sprintf("%s: %s. %s.", r.Name(), describe(change, kind), brokenSites(reach)),
		At:      report.Location{Repository: r.Repository, File: change.File, Line: change.Line},
		Detail:  report.Break{Artifact: r.artifact(), Subpath: r.Subpath, Kind: kind, Name: name, Summary: describe(change, kind)},
	}
}

func describe(change Change, kind string) string {
	noun, _, _ := strings.Cut(kind, "-")
	switch {
	case change.Kind == dep.Entry:
		return "the " + noun + " is removed or moved"
	case change.Effect == Constrained:
		return fmt.Sprintf("provider %s must now be %s", change.Name, change.Spec)
	case change.Effect == Required:
		return fmt.Sprintf("%s %s is now required", noun, change.Name)
	default:
		return fmt.Sprintf("%s %s is removed", noun, change.Name)
	}
}

func brokenSites(reach []report.Impact) string {
	if len(reach) == 0 {
		return "No indexed call site is known to break"
	}
	return report.Count(len(reach), "call site breaks", "call sites break") + ": " + report.Arrivals(reach)
}

// Downstream lists all that a changed unit reaches, whether it breaks or not. File is one that the change touches.
func (r Release) Downstream(file string, reach []report.Impact) report.Finding {
	slices.SortStableFunc(reach, func(a, b report.Impact) int { return cmp.Or(len(a.Via)-len(b.Via), cmp.Compare(a.Arrives, b.Arrives)) })
	message := fmt.Sprintf("%s changes, and reaches %s: %s.", r.Name(), report.Count(len(reach), "reference", "references"), report.Arrivals(reach))
	if !KindOf(r.Type).HasInterface() {
		message += " It has no interface to compare, so whether they break is not known."
	}
	return report.Finding{
		Rule: report.RuleDownstream, Severity: report.Low, Message: message, Reach: reach,
		Subject: report.Subject(string(r.Type), strings.ToLower(r.Name())),
		At:      report.Location{Repository: r.Repository, File: file, Line: 1}, Detail: report.Downstream{Artifact: r.artifact(), Subpath: r.Subpath},
	}
}
