package query

import (
	"context"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/rank"
)

// Hygiene lists the artifacts that at least so many repositories share. An empty kind means every type.
func Hygiene(ctx context.Context, indexed index.Index, kind ecosystem.Type, repositories int) (report.Hygiene, error) {
	types := ecosystem.Types()
	if kind != "" {
		types = []ecosystem.Type{kind}
	}
	covered, err := indexed.Coverage(ctx, types...)
	if err != nil {
		return report.Hygiene{}, err
	}
	artifacts, err := index.EachShared(ctx, indexed, kind, repositories, func(uses []dep.Use) []report.SharedArtifact {
		if shared, ok := rank.Describe(uses); ok && shared.Repositories >= repositories {
			return []report.SharedArtifact{shared}
		}
		return nil
	})
	rank.Hygiene(artifacts)
	return report.Hygiene{Artifacts: artifacts, Gaps: report.ForInventory(covered.Gaps()), IndexedAt: covered.AsOf}, err
}
