package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/rank"
)

// ConsumerRequest names an artifact.
type ConsumerRequest struct {
	Name string
	// Type is empty for every type that has this name.
	Type dep.Type
	// All adds the repositories that carry it only in a lockfile.
	All bool
	// Except names a repository to leave out; empty for none.
	Except string
	// To is a version to hold each direct reference against; empty for none.
	To string
}

func (r ConsumerRequest) artifacts() []dep.Artifact {
	var artifacts []dep.Artifact
	for _, kind := range dep.Types() {
		if r.Type == "" || r.Type == kind {
			artifacts = append(artifacts, dep.Artifact{Type: kind, Name: address.Name(kind, r.Name)}.Canonical())
		}
	}
	return artifacts
}

// Consumers says who uses an artifact, keeping apart the types that share its name.
func Consumers(ctx context.Context, env Env, request ConsumerRequest) (report.References, error) {
	gaps, err := env.indexGaps(ctx)
	if err != nil {
		return report.References{}, err
	}
	uses, usesErr := env.Store.Uses(ctx, request.artifacts())
	carriers, err := env.Store.Carriers(ctx, request.artifacts())
	if err := errors.Join(usesErr, err); err != nil {
		return report.References{}, err
	}
	if i := slices.IndexFunc(carriers, func(repo store.Repository) bool { return request.Except != "" && isCalled(repo, request.Except) }); i >= 0 {
		uses = slices.DeleteFunc(uses, func(use dep.Use) bool { return use.Repository == carriers[i].Label })
		if carriers = slices.Delete(carriers, i, i+1); len(carriers) == 0 {
			return report.References{Gaps: gaps, Notes: []string{fmt.Sprintf("No other indexed repository uses %q.", request.Name)}}, nil
		}
	}
	result := report.References{Gaps: gaps}
	for _, use := range uses {
		result.References = append(result.References, listed(use.Repository, use.Reference))
	}
	if request.To != "" && len(uses) > 0 {
		if err := env.addMoves(ctx, &result, uses, request.To); err != nil {
			return result, err
		}
	}
	switch {
	case len(carriers) == 0:
		result.Notes, err = env.nearMatches(ctx, request.Name)
	case request.All:
		var locked []report.Reference
		locked, err = env.lockedUses(ctx, carriers, request.artifacts())
		result.References = append(result.References, locked...)
	default:
		result.Notes = append(result.Notes, indirectNote(carriers, uses)...)
	}
	rank.References(result.References)
	return result, err
}

// indexGaps refuses an empty index, where every answer would be a false "nobody".
func (e Env) indexGaps(ctx context.Context) ([]report.Gap, error) {
	if empty, err := e.Store.IsEmpty(ctx); err != nil || empty {
		return nil, cmp.Or(err, ErrEmptyIndex)
	}
	return e.Store.Unreadable(ctx)
}

func (e Env) nearMatches(ctx context.Context, name string) ([]string, error) {
	const most = 5
	similar, err := e.Store.Similar(ctx, name)
	note := fmt.Sprintf("No indexed repository uses %q.", name)
	var names []string
	for _, artifact := range rank.Nearest(similar, name, most) {
		names = append(names, fmt.Sprintf("%s (%s)", artifact.Name, artifact.Type))
	}
	if len(names) > 0 {
		note += " Near matches: " + strings.Join(names, ", ") + "."
	}
	return []string{note}, err
}

func indirectNote(carriers []store.Repository, uses []dep.Use) []string {
	direct := map[string]bool{}
	for _, use := range uses {
		direct[use.Repository] = true
	}
	if len(carriers) == len(direct) {
		return nil
	}
	return []string{report.Count(len(carriers)-len(direct), "other repository has", "other repositories have") +
		" it only in a lockfile or as a workspace: --all lists the locked versions."}
}

func (e Env) lockedUses(ctx context.Context, carriers []store.Repository, artifacts []dep.Artifact) ([]report.Reference, error) {
	found, err := eachRepository(ctx, e, carriers, repositoryLabel, func(repo store.Repository) (rows []report.Reference, err error) {
		s, err := e.loadOne(ctx, repo)
		for _, pin := range s.Pins {
			if len(pin.Users) == 0 && slices.Contains(artifacts, pin.Canonical()) {
				row := listedLocked(s.Repository, pin)
				if pin.Paths != nil {
					row.Paths = pin.Paths()
				}
				rows = append(rows, row)
			}
		}
		return rows, err
	})
	return slices.Concat(found...), err
}

// Hygiene lists the artifacts that at least so many repositories share. An empty kind means every type.
func Hygiene(ctx context.Context, env Env, kind dep.Type, repositories int) (report.Hygiene, error) {
	gaps, err := env.indexGaps(ctx)
	if err != nil {
		return report.Hygiene{}, err
	}
	uses, err := env.Store.SharedUses(ctx, repositories)
	uses = slices.DeleteFunc(uses, func(use dep.Use) bool { return kind != "" && use.Type != kind })
	return report.Hygiene{Artifacts: rank.Hygiene(uses, repositories), Gaps: gaps}, err
}
