package index

import (
	"cmp"
	"context"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/parallel"
	"github.com/blastradius/blastradius/internal/store"
)

// EachShared judges the uses of each artifact that at least so many repositories share. An empty kind means every type.
// It holds the uses of a few artifacts at a time, since all of them together outgrow memory.
func EachShared[T any](ctx context.Context, x Index, kind ecosystem.Type, repositories int, judge func([]dep.Use) []T) ([]T, error) {
	shared, sharedErr := x.Store.Shared(ctx, repositories)
	repos, err := x.Store.Repositories(ctx)
	if err := cmp.Or(sharedErr, err); err != nil {
		return nil, err
	}
	labels := make(map[int64]string, len(repos))
	for _, repo := range repos {
		labels[repo.ID] = repo.Label
	}
	shared = slices.DeleteFunc(shared, func(artifact store.SharedArtifact) bool { return kind != "" && artifact.Type != kind })
	name := func(artifact store.SharedArtifact) string { return artifact.Name }
	judged, err := parallel.Map(ctx, x.Work, shared, name, func(artifact store.SharedArtifact) ([]T, error) {
		uses, err := x.Store.SharedUses(ctx, artifact, labels)
		return judge(uses), err
	})
	return slices.Concat(judged...), err
}
