package pipeline

import (
	"cmp"
	"context"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/internal/version"
)

// List gives the references in the trees at the paths, and with all also their lockfile-only packages.
func List(ctx context.Context, env Env, paths []string, all bool) (report.References, error) {
	subjects, err := env.loadTrees(ctx, paths)
	return listing(subjects, all), err
}

// ListIndex is List over every indexed repository.
func ListIndex(ctx context.Context, env Env, all bool) (report.References, error) {
	index, indexErr := env.coverage(ctx)
	repos, err := env.Store.Repositories(ctx)
	if err := cmp.Or(indexErr, err); err != nil {
		return report.References{}, err
	}
	parts, err := eachRepository(ctx, env, repos, repositoryLabel, func(repo store.Repository) (report.References, error) {
		s, err := env.loadOne(ctx, repo)
		return listing([]subject{s}, all), err
	})
	result := report.References{Gaps: index.stale, IndexedAt: index.asOf}
	for _, part := range parts {
		result.References, result.Gaps = append(result.References, part.References...), append(result.Gaps, part.Gaps...)
	}
	return result, err
}

func listing(subjects []subject, all bool) report.References {
	var result report.References
	for _, s := range subjects {
		for _, ref := range s.References {
			result.References = append(result.References, listed(s.Repository, ref))
		}
		for _, pin := range s.Pins {
			if all && len(pin.Users) == 0 {
				result.References = append(result.References, listedLocked(s.Repository, pin))
			}
		}
		result.Gaps = append(result.Gaps, report.ForInventory(s.Gaps)...)
	}
	return result
}

func listed(repository string, ref dep.Reference) report.Reference {
	return report.Reference{
		At:       ref.At(repository),
		Artifact: report.Artifact{Type: string(ref.Type), Name: ref.Name, Spec: ref.Spec, Version: ref.Resolved},
		Subpath:  ref.Subpath, Hint: ref.Hint, Pinning: ref.Pinning().String(), Direct: true, Dev: ref.Scope == dep.Development, Recorded: ref.Recorded,
	}
}

func listedLocked(repository string, pin dep.Pin) report.Reference {
	row := listed(repository, pin.Reference)
	row.Direct, row.Pinning = false, version.Exact.String()
	return row
}
