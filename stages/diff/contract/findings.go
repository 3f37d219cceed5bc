package contract

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lists"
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

// Row describes the site for a finding's list of consumers.
func (s Site) Row(arrives report.Arrival) report.Impact {
	return report.Impact{At: s.At(s.Repository), Spec: s.Spec, Arrives: arrives, Owners: s.Owners}
}

// Breaks gives a finding for each change, with the sites that it breaks, and gaps for the sites that cannot be judged.
func (r Release) Breaks(changes []Change, sites []Site, arrives func(Site) report.Arrival) (findings []report.Finding, gaps []report.Gap) {
	var unchecked []report.Gap
	isBroken := map[report.Location]bool{}
	for _, change := range changes {
		var broken, ignored []report.Impact
		for _, site := range sites {
			answer, used := site.Breaks(change)
			// A site that is pinned to the new version has moved already, so the release changes nothing for it.
			hasMoved := !site.IsUpgraded && IsOn(site.Reference, r.Version)
			switch {
			case answer == version.No, answer == version.Unknown && hasMoved:
			case answer == version.Unknown && change.Effect == Retyped && site.Call.Detailed:
				unchecked = append(unchecked, r.undecided(site, change, arrives(site)))
			case answer == version.Unknown:
				gaps = append(gaps, r.undecided(site, change, arrives(site)))
			case hasMoved:
				reason := fmt.Sprintf("this call of %s is on %s already, and may not fit it: %s", r.Name(), site.Spec, describe(change, r.Unit))
				gaps = append(gaps, report.Gap{At: site.At(site.Repository), Reason: reason})
			case site.ignores(change):
				ignored = append(ignored, site.rowWith(arrives(site), used))
			default:
				isBroken[site.At(site.Repository)] = !site.IsUpgraded
				broken = append(broken, site.rowWith(arrives(site), used))
			}
		}
		if len(broken) > 0 || len(ignored) == 0 && change.isCertain() {
			findings = append(findings, r.finding(change, broken))
		}
		if len(ignored) > 0 {
			findings = append(findings, r.ignoredFinding(change, ignored, len(broken) > 0))
		}
	}
	// A site that has to be edited anyway is told of its unchecked values when its own pin moves.
	unchecked = slices.DeleteFunc(unchecked, func(gap report.Gap) bool { return isBroken[gap.At] })
	return findings, lists.Distinct(append(gaps, unchecked...))
}

// isCertain is false for a change that many callers survive. That is a finding only where it breaks a site.
func (c Change) isCertain() bool {
	return c.Effect != Constrained && (c.Effect != Retyped || converts(c.WasType, c.Type) == version.No)
}

func (s Site) rowWith(arrives report.Arrival, used []dep.Mention) report.Impact {
	row := s.Row(arrives)
	for _, mention := range used {
		row.Uses = append(row.Uses, report.Location{Repository: s.Repository, File: mention.File, Line: mention.Line})
	}
	return row
}

func (r Release) finding(change Change, reach []report.Impact) report.Finding {
	detail := report.Break{
		Artifact: r.artifact(), Subpath: r.Subpath,
		Kind: change.Label(r.Unit), Name: cmp.Or(change.Name, r.Subpath, r.Publication.Name), Summary: describe(change, r.Unit),
	}
	return r.breakingChange(detail, report.Location{Repository: r.Repository, File: change.File, Line: change.Line}, reach)
}

func (r Release) breakingChange(detail report.Break, at report.Location, reach []report.Impact) report.Finding {
	slices.SortStableFunc(reach, func(a, b report.Impact) int { return cmp.Compare(a.Arrives, b.Arrives) })
	severity := report.High
	if len(reach) == 0 {
		severity = report.Low
	} else if reach[0].Arrives == report.AtBump {
		severity = report.Medium
	}
	return report.Finding{
		Rule: report.RuleBreakingChange, Severity: severity, Certainty: report.Affected, Reach: reach, At: at, Detail: detail,
		Subject: report.Subject(string(r.Type), strings.ToLower(r.Name()), detail.Kind, detail.Name),
		Message: fmt.Sprintf("%s: %s. %s.", r.Name(), detail.Summary, brokenSites(reach)),
	}
}

// ignoredFinding is for the sites that still run. Where the change also breaks others, it needs a subject of its own.
func (r Release) ignoredFinding(change Change, reach []report.Impact, breaksOthers bool) report.Finding {
	finding := r.finding(change, reach)
	detail, _ := finding.Detail.(report.Break)
	detail.Summary += " and now ignored"
	detail.Ignored = true
	finding.Detail, finding.Severity = detail, report.Medium
	passing := report.Count(len(reach), "call site still passes it", "call sites still pass it")
	finding.Message = fmt.Sprintf("%s: %s. %s: %s.", r.Name(), detail.Summary, passing, report.Arrivals(reach))
	if breaksOthers {
		finding.Subject = report.Subject(string(r.Type), strings.ToLower(r.Name()), detail.Kind, detail.Name, "ignored")
	}
	return finding
}

func brokenSites(reach []report.Impact) string {
	if len(reach) == 0 {
		return "No indexed call site is known to break"
	}
	return report.Count(len(reach), "call site breaks", "call sites break") + ": " + report.Arrivals(reach)
}

// Downstream lists every consumer of a changed unit, broken or not. The finding points at file, which the change touches.
func (r Release) Downstream(file string, reach []report.Impact) report.Finding {
	slices.SortStableFunc(reach, func(a, b report.Impact) int { return cmp.Or(len(a.Via)-len(b.Via), cmp.Compare(a.Arrives, b.Arrives)) })
	message := fmt.Sprintf("%s changes, and reaches %s: %s.", r.Name(), report.Count(len(reach), "reference", "references"), report.Arrivals(reach))
	if kind := KindOf(r.Type); !kind.HasInterface() && !kind.HasExports {
		message += " It has no interface to compare, so whether they break is not known."
	}
	return report.Finding{
		Rule: report.RuleDownstream, Severity: report.Low, Message: message, Reach: reach,
		Subject: report.Subject(string(r.Type), strings.ToLower(r.Name())),
		At:      report.Location{Repository: r.Repository, File: file, Line: 1}, Detail: report.Downstream{Artifact: r.artifact(), Subpath: r.Subpath},
	}
}
