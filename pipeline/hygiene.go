package pipeline

import (
	"context"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/rank"
)

// Hygiene lists the artifacts that at least so many repositories share. An empty kind means every type.
func Hygiene(ctx context.Context, env Env, kind ecosystem.Type, repositories int) (report.Hygiene, error) {
	types := ecosystem.Types()
	if kind != "" {
		types = []ecosystem.Type{kind}
	}
	index, err := env.coverage(ctx, types...)
	if err != nil {
		return report.Hygiene{}, err
	}
	artifacts, err := eachShared(ctx, env, kind, repositories, func(uses []dep.Use) []report.SharedArtifact {
		if shared, ok := rank.Describe(uses); ok && shared.Repositories >= repositories {
			return []report.SharedArtifact{shared}
		}
		return nil
	})
	rank.Hygiene(artifacts)
	return report.Hygiene{Artifacts: artifacts, Gaps: report.ForInventory(index.gaps()), IndexedAt: index.asOf}, err
}

// eachShared holds the uses of a few artifacts at a time, since all of them together outgrow memory.
func eachShared[T any](ctx context.Context, env Env, kind ecosystem.Type, repositories int, judge func([]dep.Use) []T) ([]T, error) {
	shared, err := env.Store.Shared(ctx, repositories)
	if err != nil {
		return nil, err
	}
	shared = slices.DeleteFunc(shared, func(artifact dep.Artifact) bool { return kind != "" && artifact.Type != kind })
	judged, err := eachRepository(ctx, env, shared, func(a dep.Artifact) string { return a.Name }, func(artifact dep.Artifact) ([]T, error) {
		uses, err := env.Store.Uses(ctx, []dep.Artifact{artifact})
		return judge(uses), err
	})
	return slices.Concat(judged...), err
}
