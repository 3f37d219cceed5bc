package evaluate

import (
	"cmp"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lifecycle"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
)

// warnBefore is how long before its end a release is named, at low severity.
const warnBefore = 90 * 24 * time.Hour

// runtimeType is the artifact type of what a workflow or version file selects. It is no ecosystem: nothing else is known of it.
const runtimeType = "runtime"

// supported is an image or runtime at one place, with the releases that it may be made of.
type supported struct {
	artifact report.Artifact
	at       report.Location
	scope    report.FindingScope
	releases []lifecycle.Release
}

// EndOfLife gives a finding for each release cycle in a file that is past its support, or near the end of it.
// The calendar is asked for only if the repository has an image or a runtime.
func (e *Evaluator) EndOfLife(inventory dep.Inventory, settings dep.Settings, calendar func() (lifecycle.Calendar, error), now time.Time) ([]report.Finding, []report.Gap, error) {
	uses, gaps := e.supportedIn(inventory, settings)
	if len(uses)+len(gaps) == 0 {
		return nil, nil, nil
	}
	dates, err := calendar()
	if len(dates) == 0 {
		const reason = "images and runtimes were not checked for their end of life: run `blastradius advisories sync`, or import endoflife.date's data"
		return nil, []report.Gap{{Kind: report.GapAdvisories, Types: dep.SetOf(ecosystem.DockerImage), Reason: reason}}, err
	}
	var findings findings
	for _, use := range uses {
		var cycles []lifecycle.Cycle
		for _, release := range use.releases {
			if cycle, isKnown := dates.Find(release); isKnown && cycle.IsOver(now.Add(warnBefore)) {
				cycles = append(cycles, cycle)
			}
		}
		for _, cycle := range lists.Distinct(cycles) {
			findings.add(use.finding(cycle, dates, now))
		}
	}
	return findings.list, gaps, nil
}

func (e *Evaluator) supportedIn(inventory dep.Inventory, settings dep.Settings) (uses []supported, gaps []report.Gap) {
	for i := range inventory.Pins {
		pin := &inventory.Pins[i]
		if pin.Type != ecosystem.DockerImage {
			continue
		}
		releases := lifecycle.OfImage(pin.Name, cmp.Or(pin.Resolved, pin.Spec))
		// An image that was read names its system, whatever its tag leaves out.
		contents := e.Images.Read[pin.Image()].Contents
		if system, isKnown := lifecycle.OfName(contents.System, contents.Version); isKnown {
			releases = append(releases, system)
		}
		if len(releases) > 0 {
			uses = append(uses, supported{artifactOf(pin.Reference), pin.At(inventory.Repository), pin.FindingScope, releases})
		}
	}
	for _, runtime := range inventory.Runtimes {
		release, isKnown := lifecycle.OfName(runtime.Name, runtime.Version)
		at := dep.Reference{File: runtime.File, Span: runtime.Span}.At(inventory.Repository)
		scope := settings.ScopeOfPath(runtime.File)
		if runtime.InMatrix {
			scope = report.Test
		}
		switch {
		case !isKnown:
		case runtime.Version == "":
			const reason = "an expression decides the version of a runtime, so its end of life is not checked"
			gaps = append(gaps, report.Gap{At: at, Kind: report.GapUnresolved, Types: report.NoType, Reason: reason})
		default:
			artifact := report.Artifact{Type: runtimeType, Name: runtime.Name, Spec: runtime.Version}
			uses = append(uses, supported{artifact, at, scope, []lifecycle.Release{release}})
		}
	}
	return uses, gaps
}

func (s supported) finding(cycle lifecycle.Cycle, dates lifecycle.Calendar, now time.Time) report.Finding {
	severity := report.Low
	if cycle.IsOver(now) {
		severity = report.Medium
	}
	successor, isFound := dates.Successor(cycle, now.Add(warnBefore))
	if !isFound {
		successor, _ = dates.Successor(cycle, now)
	}
	return report.Finding{
		Rule: report.RuleEndOfLife, Subject: report.Subject(s.artifact.Type, s.artifact.Name, cycle.Product+"@"+cycle.Name, s.at.File),
		Severity: severity, Certainty: report.Affected, Scope: s.scope, At: s.at, Reach: []report.Impact{{At: s.at, Spec: s.artifact.Spec}},
		Detail: report.EndOfLife{
			Artifact: s.artifact, Product: cycle.Product, Cycle: cycle.Name, Ends: cycle.Ends, Successor: successor.Name, SuccessorCodename: successor.Codename,
		},
	}
}
