package pipeline

import (
	"context"
	"fmt"
	"iter"
	"log/slog"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
	"github.com/blastradius/blastradius/stages/deps/fetch"
	"github.com/blastradius/blastradius/stages/rank"
)

// DependencyRequest says what to check.
type DependencyRequest struct {
	// Paths are read from disk. With none, the whole index is checked and its alerts are recorded.
	Paths []string
	// Base is a git revision whose own findings are left out; empty for none.
	Base string
	// BesideIndex also holds the trees against the indexed repositories, for drift and for rank.
	BesideIndex bool
	// Refresh asks OSV again, however recent its last answer.
	Refresh bool
	// AdvisoriesOnly leaves the rules about pinning out of a check of the index.
	AdvisoriesOnly bool
	// Memory lets a repeated check of the index evaluate only what has changed; nil for none. It needs AdvisoriesOnly.
	Memory *Memory
}

// Dependencies is the main job: load, resolve lockfiles, fetch OSV, evaluate pins, rank. Gate gives the verdict.
func Dependencies(ctx context.Context, env Env, request DependencyRequest) (report.Report, error) {
	if len(request.Paths) == 0 {
		return checkIndex(ctx, env, request)
	}
	if request.Base != "" {
		return checkChange(ctx, env, request)
	}
	subjects, err := env.loadTrees(ctx, request.Paths)
	if err != nil {
		return report.Report{}, err
	}
	check, err := env.newTreeCheck(ctx, subjects, request)
	if err != nil {
		return report.Report{}, err
	}
	return check.report(ctx, subjects, check.findings(subjects))
}

// treeCheck evaluates repositories that were read from disk.
type treeCheck struct {
	Env
	evaluator *evaluate.Evaluator
	known     fetch.Result
	// others is the zero value unless besideIndex.
	others      neighbours
	besideIndex bool
}

// newTreeCheck fetches the advisories of all that the subjects pin.
func (e Env) newTreeCheck(ctx context.Context, subjects []subject, request DependencyRequest) (treeCheck, error) {
	evaluator, known, err := e.evaluator(ctx, subjects, allPins(subjects), request.Refresh)
	check := treeCheck{Env: e, evaluator: evaluator, known: known, besideIndex: request.BesideIndex}
	if err != nil || !request.BesideIndex {
		return check, err
	}
	check.others, err = e.neighboursOf(ctx, subjects)
	return check, err
}

func (c treeCheck) findings(subjects []subject) []report.Finding {
	return findingsOf(c.evaluator, subjects, c.others.uses)
}

// report ranks the findings, and sets aside those that the subjects ignore.
func (c treeCheck) report(ctx context.Context, subjects []subject, findings []report.Finding) (result report.Report, err error) {
	usage := usageOf(subjects)
	if c.besideIndex {
		usage, err = c.indexUsage(ctx, findings)
	}
	rank.Findings(findings, usage)
	result = report.Report{Findings: findings, Scope: scopeOf(subjects, c.known)}
	result.Gaps = slices.Concat(c.known.Gaps, gapsOf(subjects), c.others.stale)
	result.Scope.IndexedAt = c.others.asOf
	c.applyIgnores(&result, subjects)
	c.narrate(result.Findings)
	return result, err
}

func (e Env) narrate(findings []report.Finding) {
	for i := 0; i < len(findings) && e.Log.Enabled(context.Background(), slog.LevelDebug); i++ {
		e.Log.Debug("finding", "key", findings[i].Key)
	}
}

func findingsOf(evaluator *evaluate.Evaluator, subjects []subject, others []dep.Use) []report.Finding {
	var findings []report.Finding
	for _, s := range subjects {
		findings = append(findings, evaluator.Advisories(s.Inventory)...)
		findings = append(findings, evaluate.Unpinned(s.Inventory)...)
	}
	return append(findings, driftOf(subjects, others)...)
}

func usageOf(subjects []subject) rank.Usage {
	usage := rank.Usage{}
	for _, s := range consumers(subjects) {
		usage.Add(s.Inventory)
	}
	return usage
}

func allPins(subjects []subject) iter.Seq[dep.Reference] {
	lists := make([][]dep.Pin, len(subjects))
	for i, s := range subjects {
		lists[i] = s.Pins
	}
	return pinned(lists...)
}

func scopeOf(subjects []subject, known fetch.Result) report.Scope {
	scope := report.Scope{Advisories: known.Records, AsOf: known.AsOf, Parts: map[string][]string{}}
	for _, s := range subjects {
		scope.Repositories = append(scope.Repositories, s.Repository)
		scope.Parts[s.Repository] = s.tree.Within
		scope.Pins += len(s.Pins)
	}
	return scope
}

func gapsOf(subjects []subject) []report.Gap {
	counts := map[ecosystem.Type]int{}
	for ref := range allPins(subjects) {
		counts[ref.Type]++
	}
	gaps := coverageGaps(counts)
	for _, s := range subjects {
		gaps = append(gaps, s.Gaps...)
	}
	return gaps
}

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
	return []report.Gap{{Kind: report.GapAdvisories, Reason: "not covered by OSV, and so checked for pinning only: " + strings.Join(uncovered, ", ")}}
}
