package index

import (
	"context"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/parallel"
)

// EachShared judges the uses of each artifact that at least so many repositories share. An empty kind means every type.
// It holds the uses of a few artifacts at a time, since all of them together outgrow memory.
func EachShared[T any](ctx context.Context, x Index, kind ecosystem.Type, repositories int, judge func([]dep.Use) []T) ([]T, error) {
	shared, err := x.Store.Shared(ctx, repositories)
	if err != nil {
		return nil, err
	}
	shared = slices.DeleteFunc(shared, func(artifact dep.Artifact) bool { return kind != "" && artifact.Type != kind })
	judged, err := parallel.Map(ctx, x.Work, shared, func(a dep.Artifact) string { return a.Name }, func(artifact dep.Artifact) ([]T, error) {
		uses, err := x.Store.Uses(ctx, []dep.Artifact{artifact})
		return judge(uses), err
	})
	return slices.Concat(judged...), err
}
