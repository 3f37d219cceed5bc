// Package pipeline is the main job: load, link, fetch, evaluate, rank, and the gate.
// The packages below it are the other jobs. Every front end calls these, and only renders.
package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/openvex"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/deps/imports"
	"github.com/blastradius/blastradius/stages/ignore"
	"github.com/blastradius/blastradius/stages/rank"
)

// Checker finds what is wrong with the pins of repositories.
type Checker struct {
	Index      index.Index
	Advisories Advisories
	// GoCode is where the source of Go's modules is.
	GoCode imports.GoCode
	// Images is nil unless they may be downloaded.
	Images *Downloads
}

// Request says what to check.
type Request struct {
	// Paths are read from disk. With none, the whole index is checked and its alerts are recorded.
	Paths []string
	// Base is a git revision whose own findings are left out; empty for none.
	Base string
	// BesideIndex also holds the folders against the indexed repositories, for drift and for rank.
	BesideIndex bool
	// Refresh asks OSV again, however recent its last answer.
	Refresh bool
	// VEX sets findings aside in this answer. It does not change which alerts are recorded.
	VEX []openvex.Statement
	// Filter narrows this answer, and likewise changes nothing that is recorded.
	Filter Filter
}

// Check reports on folders or on the whole index. Gate gives the verdict.
func (c Checker) Check(ctx context.Context, request Request) (report.Report, error) {
	result, err := c.checkRequested(ctx, request)
	if err != nil {
		return result, err
	}
	ignore.ApplyVEX(&result, request.VEX)
	return result, request.Filter.apply(&result)
}

func (c Checker) checkRequested(ctx context.Context, request Request) (report.Report, error) {
	if len(request.Paths) == 0 {
		return c.checkIndex(ctx, selection{refresh: request.Refresh})
	}
	selected, err := c.selectPaths(ctx, request)
	if err != nil {
		return report.Report{}, err
	}
	return c.run(ctx, selected)
}

// selection is the repositories of one check, from folders or from the index, and how to check them.
type selection struct {
	candidates []candidate
	wanted     Wanted
	coverage   index.Coverage
	// drift compares the repositories with each other. It also counts the findings that the base has too.
	drift func() (findings []report.Finding, existing int, err error)
	// usage says how widely the artifacts of some findings are used.
	usage func([]report.Finding) (rank.Usage, error)

	base    string
	refresh bool
	// advisoriesOnly leaves out the rules about pinning.
	advisoriesOnly bool
	// memory lets a repeated check evaluate only what has changed; nil for none.
	memory *Memory
}

// run fetches for all the names at once, and then links, evaluates and drops one repository at a time.
func (c Checker) run(ctx context.Context, selected selection) (report.Report, error) {
	unread, err := c.downloadImages(ctx, &selected.wanted.images)
	if err != nil {
		return report.Report{}, err
	}
	evaluator, known, err := c.Advisories.Fetch(ctx, selected.wanted, selected.refresh)
	if err != nil {
		return report.Report{}, err
	}
	outcomes, err := c.evaluateAll(ctx, selected, evaluator, known)
	// Drift comes last. Evaluating makes much garbage, and each collection would have to mark drift's findings too.
	var drift outcome
	if err == nil && !selected.advisoriesOnly {
		drift.findings, drift.existing, err = selected.drift()
	}
	if err != nil {
		return report.Report{}, err
	}
	result, err := c.gather(selected, outcomes, drift)
	result.Scope.Advisories, result.Scope.AsOf = known.Records, known.AsOf
	result.Gaps = lists.Distinct(slices.Concat(known.Gaps, result.Gaps, unread))
	return result, err
}

// gather ranks the findings of all the outcomes, and applies each repository's ignores.
func (c Checker) gather(selected selection, outcomes []outcome, drift outcome) (report.Report, error) {
	result := report.Report{Scope: report.Scope{
		Base: selected.base, Existing: drift.existing, IndexedAt: selected.coverage.AsOf, Parts: map[string][]string{}, Projects: map[string][]string{},
		PinsIn: map[string]int{},
	}}
	ignores, earlierIgnores := ignore.New(c.Index.Now), ignore.New(c.Index.Now)
	pins := map[ecosystem.Type]int{}
	var excluded []report.Ignored
	accountedImages := 0
	for i, o := range outcomes {
		name := selected.candidates[i].name
		result.Scope.Repositories = append(result.Scope.Repositories, name)
		result.Scope.Parts[name] = selected.candidates[i].within
		result.Scope.Projects[name] = o.projects
		result.Scope.Existing += o.existing
		result.Gaps = append(result.Gaps, o.gaps...)
		result.Changes, result.Cleared = append(result.Changes, o.changes...), append(result.Cleared, o.cleared...)
		excluded = append(excluded, o.excluded...)
		ignores.Add(name, o.settings)
		earlierIgnores.Add(name, o.baseSettings)
		accountedImages += o.accountedImages
		for kind, count := range o.pins {
			pins[kind] += count
			result.Scope.Pins += count
			result.Scope.PinsIn[name] += count
		}
	}
	result.Findings = takeFindings(drift.findings, outcomes)
	result.Scope.Owners = place(selected.candidates, outcomes, result.Findings, result.Cleared)
	if accountedImages > 0 {
		pins[ecosystem.DockerImage] -= accountedImages
	}
	uncovered := coverageGaps(pins)
	for i := range uncovered {
		uncovered[i].Untouched = selected.base != "" && !slices.ContainsFunc(result.Changes, isUncovered)
	}
	result.Gaps = slices.Concat(uncovered, result.Gaps, selected.coverage.Stale)
	usage, err := selected.usage(result.Findings)
	rank.Findings(result.Findings, usage)
	rank.Findings(result.Cleared, usage)
	ignores.Apply(&result)
	if selected.base != "" {
		earlierIgnores.MarkNew(&result)
		result.Ignored = append(result.Ignored, excluded...)
	}
	report.Narrate(c.Index.Log, result.Findings)
	return result, err
}

// takeFindings joins the lists, and lets go of each as it is copied.
func takeFindings(first []report.Finding, outcomes []outcome) []report.Finding {
	total := len(first)
	for _, o := range outcomes {
		total += len(o.findings)
	}
	findings := append(make([]report.Finding, 0, total), first...)
	for i := range outcomes {
		findings = append(findings, outcomes[i].findings...)
		outcomes[i].findings = nil
	}
	return findings
}

func isUncovered(change report.PinChange) bool { return ecosystem.Type(change.Type).OSV() == "" }

// coverageGaps says, from the number of pins of each type, what no advisory source covers.
func coverageGaps(counts map[ecosystem.Type]int) []report.Gap {
	if len(counts) == 0 {
		return []report.Gap{{Reason: "no dependency was found: docs/formats.md lists the files that are read"}}
	}
	var uncovered []string
	for _, kind := range ecosystem.Types() {
		if counts[kind] > 0 && kind.OSV() == "" {
			uncovered = append(uncovered, fmt.Sprintf("%d %s", counts[kind], kind))
		}
	}
	if len(uncovered) == 0 {
		return nil
	}
	reason := "not covered by OSV, and so checked for pinning only: " + strings.Join(uncovered, ", ")
	if counts[ecosystem.DockerImage] > 0 {
		reason += " (--download reads the packages of images)"
	}
	return []report.Gap{{Kind: report.GapAdvisories, Reason: reason}}
}
