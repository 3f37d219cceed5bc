package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/rank"
)

// neighbours are the other indexed repositories' uses of what some trees use.
type neighbours struct {
	coverage
	uses []dep.Use
}

func (e Env) neighboursOf(ctx context.Context, subjects []subject) (neighbours, error) {
	index, err := e.coverage(ctx)
	if errors.Is(err, ErrEmptyIndex) {
		return neighbours{}, nil
	}
	for i := range index.stale {
		// The other repositories bear on drift and rank, and never on whether these trees are affected.
		index.stale[i].Decisive = false
	}
	var artifacts []dep.Artifact
	own := map[int64]bool{}
	for _, s := range subjects {
		rows, rowsErr := e.Store.RepositoriesAt(ctx, s.tree.Identity.Key, "")
		if err = errors.Join(err, rowsErr); len(rows) > 0 {
			own[rows[0].ID] = true
		}
		for _, ref := range s.References {
			artifacts = append(artifacts, ref.Artifact)
		}
	}
	uses, usesErr := e.Store.Uses(ctx, artifacts)
	return neighbours{index, slices.DeleteFunc(uses, func(use dep.Use) bool { return own[use.Indexed] })}, errors.Join(err, usesErr)
}

// driftOf finds where the subjects lag behind each other, or behind the others.
func driftOf(subjects []subject, others []dep.Use) []report.Finding {
	if len(subjects) < 2 && len(others) == 0 {
		return nil
	}
	var uses []dep.Use
	examined := map[string]bool{}
	for _, s := range consumers(subjects) {
		examined[s.Repository] = true
		for _, ref := range s.References {
			uses = append(uses, dep.Use{Repository: s.Repository, Reference: ref})
		}
	}
	return slices.DeleteFunc(rank.Drift(append(uses, others...)), func(f report.Finding) bool { return !examined[f.At.Repository] })
}
