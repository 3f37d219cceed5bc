package query

import (
	"cmp"
	"context"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/parallel"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// List gives the references in the trees at the paths, and with all also their lockfile-only packages.
func List(ctx context.Context, loader load.Loader, work parallel.Options, paths []string, all bool) (report.References, error) {
	trees, err := loader.DiscoverAll(ctx, paths)
	if err != nil {
		return report.References{}, err
	}
	labels := load.Labels(trees)
	parts, err := parallel.Map(ctx, work, trees, load.Tree.Name, func(tree load.Tree) (report.References, error) {
		change, err := loader.Tree(tree, nil)
		return listing(pipeline.NewSubject(dep.Repository{Name: labels[tree.Dir], Files: change.Read}, tree), all), err
	})
	return joined(report.References{}, parts), err
}

// ListIndex is List over every indexed repository.
func ListIndex(ctx context.Context, indexed index.Index, all bool) (report.References, error) {
	covered, indexErr := indexed.Coverage(ctx)
	repos, err := indexed.Store.Repositories(ctx)
	if err := cmp.Or(indexErr, err); err != nil {
		return report.References{}, err
	}
	parts, err := parallel.Map(ctx, indexed.Work, repos, index.Label, func(repo store.Repository) (report.References, error) {
		s, err := pipeline.LoadIndexed(ctx, indexed, repo)
		return listing(s, all), err
	})
	return joined(report.References{Gaps: covered.Stale, IndexedAt: covered.AsOf}, parts), err
}

func joined(result report.References, parts []report.References) report.References {
	for _, part := range parts {
		result.References = append(result.References, part.References...)
		result.Gaps = append(result.Gaps, part.Gaps...)
	}
	return result
}

func listing(s pipeline.Subject, all bool) report.References {
	result := report.References{Gaps: report.ForInventory(s.Gaps)}
	for _, ref := range s.References {
		result.References = append(result.References, ref.Row(s.Repository))
	}
	for _, pin := range s.Pins {
		if all && len(pin.Users) == 0 {
			result.References = append(result.References, pin.LockedRow(s.Repository))
		}
	}
	return result
}
