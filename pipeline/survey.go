package pipeline

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
	"github.com/blastradius/blastradius/stages/rank"
)

// survey is a report on indexed repositories, and their ids by label.
type survey struct {
	report.Report
	ids map[string]int64
}

// outcome is what is kept of one repository once it has been evaluated. Its lockfiles are not, so memory goes by the findings.
type outcome struct {
	store.Repository
	findings []report.Finding
	gaps     []report.Gap
	pins     map[ecosystem.Type]int
	settings dep.Settings
}

// surveyIndex fetches for all the names in the index, and then takes the repositories one by one.
func (e Env) surveyIndex(ctx context.Context, request DependencyRequest) (survey, error) {
	index, indexErr := e.coverage(ctx)
	repos, reposErr := e.Store.Repositories(ctx)
	names, err := e.Store.CarriedNames(ctx)
	if err := cmp.Or(indexErr, reposErr, err); err != nil {
		return survey{}, err
	}
	evaluator, known, err := e.evaluator(ctx, nil, slices.Values(names), request.Refresh)
	if err != nil {
		return survey{}, err
	}
	evaluator.NearestPath = true
	// Drift waits mostly on SQLite and the evaluator takes one repository at a time, so together they keep the cores busy.
	var drift []report.Finding
	var beside errgroup.Group
	if quiet := e; !request.AdvisoriesOnly {
		quiet.Progress = nil
		beside.Go(func() (err error) {
			drift, err = eachShared(ctx, quiet, "", 2, rank.Drift)
			return err
		})
	}
	outcomes, err := request.Memory.outcomes(ctx, e, repos, evaluator, known, func(due []store.Repository) ([]outcome, error) {
		return e.evaluateEach(ctx, due, evaluator, !request.AdvisoriesOnly)
	})
	if err := cmp.Or(beside.Wait(), err); err != nil {
		return survey{}, err
	}
	s, err := e.gather(ctx, outcomes, drift)
	s.Scope.Advisories, s.Scope.AsOf, s.Scope.IndexedAt = known.Records, known.AsOf, index.asOf
	s.Gaps = slices.Concat(known.Gaps, s.Gaps, index.stale)
	return s, err
}

func (e Env) evaluateEach(ctx context.Context, repos []store.Repository, evaluator *evaluate.Evaluator, pinning bool) ([]outcome, error) {
	var turn sync.Mutex
	return eachRepository(ctx, e, repos, repositoryLabel, func(repo store.Repository) (outcome, error) {
		s, err := e.loadOne(ctx, repo)
		o := outcome{Repository: repo, gaps: s.Gaps, pins: map[ecosystem.Type]int{}, settings: s.settings}
		for i := range s.Pins {
			o.pins[s.Pins[i].Type]++
		}
		if pinning {
			o.findings = evaluate.Unpinned(s.Inventory)
		}
		turn.Lock()
		defer turn.Unlock()
		o.findings = slices.Concat(o.findings, evaluator.Advisories(s.Inventory))
		return o, err
	})
}

// gather ranks the findings of the outcomes, with some more, and applies each repository's ignores.
func (e Env) gather(ctx context.Context, outcomes []outcome, more []report.Finding) (survey, error) {
	s, counts := survey{ids: map[string]int64{}}, map[ecosystem.Type]int{}
	subjects, lists := make([]subject, len(outcomes)), [][]report.Finding{more}
	for i, o := range outcomes {
		s.ids[o.Label], s.Scope.Repositories, s.Gaps = o.ID, append(s.Scope.Repositories, o.Label), append(s.Gaps, o.gaps...)
		subjects[i], lists = subject{Inventory: dep.Inventory{Repository: o.Label}, settings: o.settings}, append(lists, o.findings)
		for kind, count := range o.pins {
			counts[kind], s.Scope.Pins = counts[kind]+count, s.Scope.Pins+count
		}
	}
	s.Findings, s.Gaps = slices.Concat(lists...), append(coverageGaps(counts), s.Gaps...)
	usage, err := e.indexUsage(ctx, s.Findings)
	rank.Findings(s.Findings, usage)
	e.applyIgnores(&s.Report, subjects)
	e.narrate(s.Findings)
	return s, err
}

// indexUsage says how widely the artifacts of the findings are used. Lockfiles count for advisories alone.
func (e Env) indexUsage(ctx context.Context, findings []report.Finding) (rank.Usage, error) {
	locked := map[dep.Artifact]bool{}
	for i := range findings {
		artifact := artifactOf(findings[i])
		locked[artifact] = locked[artifact] || findings[i].Rule == report.RuleAdvisory
	}
	spreads, err := e.Store.Spreads(ctx, slices.Collect(maps.Keys(locked)), 0)
	if err != nil {
		return nil, err
	}
	usage := rank.Usage{}
	for artifact, spread := range spreads {
		if usage[artifact] = (rank.Spread{Repositories: spread.Repositories, Differs: spread.First != spread.Last}); locked[artifact] {
			carried, err := e.Store.Carried(ctx, []dep.Artifact{artifact})
			if err != nil {
				return nil, err
			}
			usage[artifact] = rank.Spread{Repositories: len(carriersOf(carried)), Differs: len(carried) > 1}
		}
	}
	return usage, nil
}

func carriersOf(carried []store.Carried) []int64 {
	var ids []int64
	for _, pin := range carried {
		ids = append(ids, pin.Repositories...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// exposed gives the repositories that carry one of the artifacts at a pin that an advisory is wanted for.
// Each distinct pin is evaluated once, and no repository is read.
func (e Env) exposed(ctx context.Context, artifacts []dep.Artifact, evaluator *evaluate.Evaluator, wanted func(report.Vulnerability) bool) ([]int64, error) {
	carried, err := e.Store.Carried(ctx, artifacts)
	return carriersOf(slices.DeleteFunc(carried, func(pin store.Carried) bool {
		return !slices.ContainsFunc(flawsAt(evaluator, pin.Reference), wanted)
	})), err
}
