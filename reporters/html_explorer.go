package reporters

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

// explorer is the data from which html_explorer.js draws the advisories. Each flaw and place is written once, so that the page stays small.
type explorer struct {
	Packages []explorerPackage `json:"packages"`
}

// explorerPackage is one version of a package. They are ranked.
type explorerPackage struct {
	Name    string          `json:"name"`
	Upgrade string          `json:"upgrade"`
	Flaws   []explorerFlaw  `json:"flaws"`
	Places  []explorerPlace `json:"places"`
}

type explorerFlaw struct {
	ID       string `json:"id"`
	URL      string `json:"url"`
	Severity string `json:"severity"`
	Score    string `json:"score"`
	Summary  string `json:"summary"`
	Fix      string `json:"fix"`
	// Remarks are such as "exploited".
	Remarks string `json:"remarks"`
	Urgent  bool   `json:"urgent"`
}

type explorerPlace struct {
	Repository string   `json:"repository"`
	File       string   `json:"file"`
	Scope      string   `json:"scope"`
	Owners     []string `json:"owners,omitempty"`
	Parents    []string `json:"parents,omitempty"`
	Import     string   `json:"import,omitempty"`
	// These are positions in the package's flaws: those that fail the gate here, the others that need action, and the rest.
	Failing []int `json:"failing,omitempty"`
	Open    []int `json:"open,omitempty"`
	Quiet   []int `json:"quiet,omitempty"`
}

// explore is nil for a report without advisories.
func explore(result report.Report) *explorer {
	packages := eachPin(result.Findings, explorePin)
	if len(packages) == 0 {
		return nil
	}
	return &explorer{packages}
}

func explorePin(pin []report.Finding) explorerPackage {
	if !inImage(pin[0]) {
		return explorePackage(pin)
	}
	// Each place keeps the worst few. Where none has a fix, the first stands for the rest.
	entry := newImageEntry(pin)
	shown := mapped(append(entry.worst(worstFlaws), entry.flaws[0]), func(f report.Finding) string { return f.Vulnerability().ID })
	explored := explorePackage(slices.DeleteFunc(pin, func(f report.Finding) bool { return !slices.Contains(shown, f.Vulnerability().ID) }))
	explored.Name, explored.Upgrade = report.Plain(pinned(entry.Artifact)), report.Plain(join("; ", entry.counts(), entry.wayOut()))
	return explored
}

func explorePackage(pin []report.Finding) explorerPackage {
	flaws := firsts(pin, func(f report.Finding) string { return f.Vulnerability().ID })
	positions := map[string]int{}
	for i, finding := range flaws {
		positions[finding.Vulnerability().ID] = i
	}
	places := mapped(groupBy(pin, func(f report.Finding) report.Location { return f.At }), func(here []report.Finding) explorerPlace {
		first := here[0]
		parents := first.Vulnerability().Parents()
		place := explorerPlace{
			Repository: report.Plain(first.At.Repository), File: report.Plain(fileLine(first.At)), Scope: first.Scope.String(),
			Owners: mapped(first.Owners, report.Plain), Parents: mapped(parents[:min(len(parents), mostFlaws)], report.Plain),
			Import: report.Plain(cmp.Or(importOf(first.Vulnerability()), inheritance(first))),
		}
		for _, finding := range here {
			list := &place.Quiet
			if finding.Fails {
				list = &place.Failing
			} else if needsAction(finding) {
				list = &place.Open
			}
			*list = append(*list, positions[finding.Vulnerability().ID])
		}
		return place
	})
	return explorerPackage{report.Plain(pinned(pin[0].Artifact())), report.Plain(upgrade(pin).text), mapped(flaws, exploreFlaw), places}
}

func exploreFlaw(finding report.Finding) explorerFlaw {
	flaw := finding.Vulnerability()
	remarks := join(", ", when(inImage(finding), report.Plain("in "+pinned(flaw.Artifact))), marks(finding), when(flaw.EPSS >= 0.01, fmt.Sprintf("EPSS %.0f%%", 100*flaw.EPSS)))
	return explorerFlaw{
		ID: report.Plain(flaw.ID), URL: advisoryURL(flaw.ID), Severity: report.Plain(severityLabel(finding)), Score: score(flaw),
		Summary: report.Plain(flaw.Summary), Fix: report.Plain(fixOf(flaw)), Remarks: remarks, Urgent: flaw.Malware || flaw.Exploited,
	}
}

// trend is a line chart in a box of 300 by 60.
type trend struct{ Points, Caption string }

// drawTrend is nil until there are two days.
func drawTrend(counts []report.OpenAlerts) *trend {
	if len(counts) < 2 {
		return nil
	}
	first, last := counts[0], counts[len(counts)-1]
	most := max(slices.MaxFunc(counts, func(a, b report.OpenAlerts) int { return a.Count - b.Count }).Count, 1)
	points := mapped(counts, func(count report.OpenAlerts) string {
		x := 300 * count.Day.Sub(first.Day).Hours() / last.Day.Sub(first.Day).Hours()
		return fmt.Sprintf("%.1f,%.1f", x, 58-56*float64(count.Count)/float64(most))
	})
	return &trend{strings.Join(points, " "), fmt.Sprintf("Open alerts: %d on %s, %d on %s.", first.Count, day(first.Day), last.Count, day(last.Day))}
}
