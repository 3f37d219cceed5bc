package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/deps/load"
	"github.com/blastradius/blastradius/stages/rank"
)

func usesOf(subject Subject) []dep.Use {
	uses := make([]dep.Use, len(subject.References))
	for i, ref := range subject.References {
		uses[i] = dep.Use{Repository: subject.Repository, Reference: ref}
	}
	return uses
}

// driftOf finds where the folders lag behind each other, or behind the others.
func driftOf(folders []folder, others []dep.Use, usesIn func(folder) []dep.Use) []report.Finding {
	if len(folders) < 2 && len(others) == 0 {
		return nil
	}
	examined := map[string]bool{}
	var lists [][]dep.Use
	for _, f := range folders {
		examined[f.name] = len(usesIn(f)) > 0
		lists = append(lists, usesIn(f))
	}
	findings := rank.Drift(append(lists, others)...)
	return slices.DeleteFunc(findings, func(f report.Finding) bool { return !examined[f.At.Repository] })
}

// neighbours gives the other indexed repositories' uses of what the folders use.
func (c Checker) neighbours(ctx context.Context, trees []load.Tree, folders []folder) ([]dep.Use, index.Coverage, error) {
	covered, err := c.Index.Coverage(ctx)
	if errors.Is(err, index.ErrEmpty) {
		return nil, index.Coverage{}, nil
	}
	for i := range covered.Stale {
		// The other repositories bear on drift and rank, and never on whether these folders are affected.
		covered.Stale[i].Decisive = false
	}
	var artifacts []dep.Artifact
	own := map[int64]bool{}
	for i, tree := range trees {
		rows, rowsErr := c.Index.Store.RepositoriesAt(ctx, tree.Identity.Key, "")
		err = errors.Join(err, rowsErr)
		if len(rows) > 0 {
			own[rows[0].ID] = true
		}
		for _, use := range folders[i].uses {
			artifacts = append(artifacts, use.Artifact)
		}
	}
	uses, usesErr := c.Index.Store.Uses(ctx, artifacts)
	return slices.DeleteFunc(uses, func(use dep.Use) bool { return own[use.Indexed] }), covered, errors.Join(err, usesErr)
}
