package pipeline

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
	"github.com/blastradius/blastradius/stages/deps/load"
	"github.com/blastradius/blastradius/stages/rank"
)

// Recheck is a check of the whole index for advisories alone. It asks OSV again, and evaluates only what has changed since the last one.
func (c Checker) Recheck(ctx context.Context, memory *Memory) (report.Report, error) {
	result, err := c.checkIndex(ctx, selection{refresh: true, advisoriesOnly: true, memory: memory})
	result.Findings = slices.DeleteFunc(result.Findings, isOnlyCounted)
	return result, err
}

// checkIndex checks every indexed repository with the given options, and records the alerts.
func (c Checker) checkIndex(ctx context.Context, options selection) (report.Report, error) {
	selected, err := c.selectIndex(ctx, options)
	if err != nil {
		return report.Report{}, err
	}
	result, err := c.run(ctx, selected)
	if err != nil {
		return report.Report{}, err
	}
	err = c.recordAlerts(ctx, result, selected.ids())
	if store.IsReadOnly(err) {
		c.Index.Log.Debug("the index is read-only, so the dates of its alerts were not recorded")
		err = nil
	}
	if err == nil {
		result.Trend, err = c.Index.Store.Trend(ctx)
	}
	return result, err
}

// selectIndex fills in a selection with every indexed repository.
func (c Checker) selectIndex(ctx context.Context, selected selection) (selection, error) {
	covered, coverageErr := c.Index.Coverage(ctx)
	repos, reposErr := c.Index.Store.Repositories(ctx)
	names, err := c.Index.Store.CarriedNames(ctx)
	selected.candidates, selected.wanted, selected.coverage = c.indexedCandidates(ctx, repos), Wanted{Names: names}, covered
	images, imagesErr := c.indexedImages(ctx, names)
	selected.wanted.images.refs = imagesOf(images)
	selected.usage = func(findings []report.Finding) (rank.Usage, error) { return c.indexUsage(ctx, findings) }
	selected.drift = func() ([]report.Finding, int, error) {
		quiet := c.Index
		quiet.Work.Progress = nil
		findings, err := index.EachShared(ctx, quiet, "", 2, func(uses []dep.Use) []report.Finding { return rank.Drift(uses) })
		return findings, 0, err
	}
	return selected, cmp.Or(coverageErr, reposErr, err, imagesErr)
}

func (c Checker) indexedCandidates(ctx context.Context, repos []store.Repository) []candidate {
	candidates := make([]candidate, len(repos))
	for i, repo := range repos {
		read := func(wanted func(dep.Artifact) bool) (Subject, error) {
			stored, err := c.Index.Read(ctx, repo)
			return newSubject(stored, load.Tree{}, wanted), err
		}
		candidates[i] = candidate{name: repo.Label, indexed: repo, load: read, dir: repo.Folder}
	}
	return candidates
}

// ids gives the index's id of each repository, by label.
func (s selection) ids() map[string]int64 {
	ids := make(map[string]int64, len(s.candidates))
	for _, repo := range s.candidates {
		ids[repo.name] = repo.indexed.ID
	}
	return ids
}

// indexUsage says how widely the artifacts of the findings are used. Lockfiles count for advisories alone.
func (c Checker) indexUsage(ctx context.Context, findings []report.Finding) (rank.Usage, error) {
	hasAdvisory := map[dep.Artifact]bool{}
	for i := range findings {
		artifact := dep.DeclaredBy(findings[i])
		hasAdvisory[artifact] = hasAdvisory[artifact] || findings[i].Rule == report.RuleAdvisory
	}
	spreads, err := c.Index.Store.Spreads(ctx, slices.Collect(maps.Keys(hasAdvisory)), 0)
	if err != nil {
		return nil, err
	}
	usage := rank.Usage{}
	for artifact, spread := range spreads {
		if !hasAdvisory[artifact] {
			usage[artifact] = rank.Spread{Repositories: spread.Repositories, Differs: spread.First != spread.Last}
			continue
		}
		carried, err := c.Index.Store.Carried(ctx, []dep.Artifact{artifact})
		if err != nil {
			return nil, err
		}
		usage[artifact] = rank.Spread{Repositories: len(store.CarriersOf(carried)), Differs: len(carried) > 1}
	}
	return usage, nil
}

// exposed gives the repositories that carry one of the artifacts at a pin with a wanted flaw.
// Each distinct pin is evaluated once, and no repository is read.
func exposed(ctx context.Context, db *store.Store, artifacts []dep.Artifact, evaluator *evaluate.Evaluator, wanted func(*report.Flaw) bool) ([]int64, error) {
	carried, err := db.Carried(ctx, artifacts)
	return store.CarriersOf(slices.DeleteFunc(carried, func(pin store.Carried) bool {
		return !slices.ContainsFunc(evaluator.Flaws(pin.Reference), wanted)
	})), err
}
