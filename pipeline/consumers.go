package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/internal/version"
	"github.com/blastradius/blastradius/stages/rank"
)

// ConsumerRequest names an artifact.
type ConsumerRequest struct {
	// Name may be a glob.
	Name string
	// Type is empty for every type that has this name.
	Type ecosystem.Type
	// All adds the repositories that carry it only in a lockfile.
	All bool
	// Except names a repository to leave out; empty for none.
	Except string
	// Version keeps the pins that are, or may be, within this range, lockfile-only ones too; empty for all.
	Version string
	// To is a version to hold each direct reference against; empty for none.
	To string

	// artifacts are those that Name stands for, in canonical spelling.
	artifacts []dep.Artifact
}

// Consumers says who uses an artifact, keeping apart the types that share its name.
func Consumers(ctx context.Context, env Env, request ConsumerRequest) (report.References, error) {
	index, err := env.coverage(ctx, request.possibleTypes()...)
	if err != nil {
		return report.References{}, err
	}
	request.artifacts, err = env.artifactsNamed(ctx, request)
	if err != nil {
		return report.References{}, err
	}
	carried, err := env.Store.Carried(ctx, request.artifacts)
	if err != nil {
		return report.References{}, err
	}
	result := report.References{Gaps: request.weigh(index.gaps(), carried), IndexedAt: index.asOf}
	if len(carried) == 0 {
		result.Notes, err = env.nearMatches(ctx, request.Name)
		return result, err
	}
	carriers, err := env.carriersFor(ctx, request, carried)
	if err != nil {
		return result, err
	}
	uses, err := env.usesFor(ctx, request, carriers)
	for _, use := range uses {
		result.References = append(result.References, listed(use.Repository, use.Reference))
	}
	if request.To != "" && len(uses) > 0 && err == nil {
		err = env.addMoves(ctx, &result, uses, request.To)
	}
	if (request.All || request.Version != "") && err == nil {
		var locked []report.Reference
		locked, err = env.lockedUses(ctx, carriers, request)
		result.References = append(result.References, locked...)
	}
	result.Notes = append(result.Notes, request.notes(len(carriers), uses)...)
	rank.References(result.References)
	return result, err
}

// carriersFor gives the ids of the repositories that have a wanted pin.
func (e Env) carriersFor(ctx context.Context, request ConsumerRequest, carried []store.Carried) ([]int64, error) {
	var wanted []store.Carried
	for _, pin := range carried {
		if request.Version != "" && !pin.Type.Versions().IsRange(request.Version) {
			return nil, fmt.Errorf("%q is no version or range of a %s: correct it, or choose another --type", request.Version, pin.Type)
		}
		if request.admits(pin.Reference) {
			wanted = append(wanted, pin)
		}
	}
	ids := carriersOf(wanted)
	if request.Except != "" {
		// A name that is not indexed leaves nothing out.
		own, _ := e.named(ctx, []string{request.Except})
		ids = slices.DeleteFunc(ids, func(id int64) bool { return len(own) > 0 && id == own[0].ID })
	}
	return ids, nil
}

// admits keeps a pin that cannot be compared, since it may be the one sought.
func (r ConsumerRequest) admits(ref dep.Reference) bool {
	return r.Version == "" || ref.Within(r.Version) != version.No
}

func (e Env) usesFor(ctx context.Context, request ConsumerRequest, carriers []int64) ([]dep.Use, error) {
	if request.Version != "" {
		uses, err := e.Store.UsesIn(ctx, request.artifacts, carriers)
		return slices.DeleteFunc(uses, func(use dep.Use) bool { return !request.admits(use.Reference) }), err
	}
	uses, err := e.Store.Uses(ctx, request.artifacts)
	return slices.DeleteFunc(uses, func(use dep.Use) bool {
		_, found := slices.BinarySearch(carriers, use.Indexed)
		return !found
	}), err
}

func (r ConsumerRequest) notes(carriers int, uses []dep.Use) []string {
	direct := map[int64]bool{}
	for _, use := range uses {
		direct[use.Indexed] = true
	}
	switch {
	case carriers == 0 && r.Version != "":
		return []string{fmt.Sprintf("No indexed repository has %q within %s.", r.Name, r.Version)}
	case carriers == 0:
		return []string{fmt.Sprintf("No other indexed repository uses %q.", r.Name)}
	case carriers == len(direct) || r.All || r.Version != "":
		return nil
	default:
		return []string{report.Count(carriers-len(direct), "other repository has", "other repositories have") + " it only in a lockfile: --all lists the locked versions."}
	}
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

func (e Env) lockedUses(ctx context.Context, ids []int64, request ConsumerRequest) ([]report.Reference, error) {
	carriers, err := e.Store.RepositoriesByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	found, err := eachRepository(ctx, e, carriers, repositoryLabel, func(repo store.Repository) (rows []report.Reference, err error) {
		s, err := e.loadOne(ctx, repo)
		for _, pin := range s.Pins {
			if len(pin.Users) == 0 && slices.Contains(request.artifacts, pin.Canonical()) && request.admits(pin.Reference) {
				row := listedLocked(s.Repository, pin)
				if pin.Paths != nil {
					row.Paths = pin.Paths(false)
				}
				rows = append(rows, row)
			}
		}
		return rows, err
	})
	return slices.Concat(found...), err
}
