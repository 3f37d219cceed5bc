// Package query answers questions about what is used where: who the consumers are, what is shared, what a folder has.
package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/parallel"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/internal/version"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/index"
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
func Consumers(ctx context.Context, indexed index.Index, advisories pipeline.Advisories, request ConsumerRequest) (report.References, error) {
	covered, err := indexed.Coverage(ctx, request.possibleTypes()...)
	if err != nil {
		return report.References{}, err
	}
	request.artifacts, err = artifactsNamed(ctx, indexed, request)
	if err != nil {
		return report.References{}, err
	}
	carried, err := indexed.Store.Carried(ctx, request.artifacts)
	if err != nil {
		return report.References{}, err
	}
	result := report.References{Gaps: request.weigh(covered.Gaps(), carried), IndexedAt: covered.AsOf}
	if len(carried) == 0 {
		result.Notes, err = nearMatches(ctx, indexed, request.Name)
		return result, err
	}
	carriers, err := carriersFor(ctx, indexed, request, carried)
	if err != nil {
		return result, err
	}
	uses, err := usesFor(ctx, indexed, request, carriers)
	for _, use := range uses {
		result.References = append(result.References, use.Reference.Row(use.Repository))
	}
	if request.To != "" && len(uses) > 0 && err == nil {
		err = addMoves(ctx, advisories, &result, uses, request.To)
	}
	if (request.All || request.Version != "") && err == nil {
		var locked []report.Reference
		locked, err = lockedUses(ctx, indexed, carriers, request)
		result.References = append(result.References, locked...)
	}
	result.Notes = append(result.Notes, request.notes(len(carriers), uses)...)
	rank.References(result.References)
	return result, err
}

// carriersFor gives the ids of the repositories that have a wanted pin.
func carriersFor(ctx context.Context, indexed index.Index, request ConsumerRequest, carried []store.Carried) ([]int64, error) {
	var wanted []store.Carried
	for _, pin := range carried {
		if request.Version != "" && !pin.Type.Versions().IsRange(request.Version) {
			return nil, fmt.Errorf("%q is no version or range of a %s: correct it, or choose another --type", request.Version, pin.Type)
		}
		if request.admits(pin.Reference) {
			wanted = append(wanted, pin)
		}
	}
	ids := store.CarriersOf(wanted)
	if request.Except != "" {
		// A name that is not indexed leaves nothing out.
		own, _ := indexed.Named(ctx, []string{request.Except})
		ids = slices.DeleteFunc(ids, func(id int64) bool { return len(own) > 0 && id == own[0].ID })
	}
	return ids, nil
}

// admits keeps a pin that cannot be compared, since it may be the one sought.
func (r ConsumerRequest) admits(ref dep.Reference) bool {
	return r.Version == "" || ref.Within(r.Version) != version.No
}

func usesFor(ctx context.Context, indexed index.Index, request ConsumerRequest, carriers []int64) ([]dep.Use, error) {
	if request.Version != "" {
		uses, err := indexed.Store.UsesIn(ctx, request.artifacts, carriers)
		return slices.DeleteFunc(uses, func(use dep.Use) bool { return !request.admits(use.Reference) }), err
	}
	uses, err := indexed.Store.Uses(ctx, request.artifacts)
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

func nearMatches(ctx context.Context, indexed index.Index, name string) ([]string, error) {
	const most = 5
	similar, err := indexed.Store.Similar(ctx, name)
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

func lockedUses(ctx context.Context, indexed index.Index, ids []int64, request ConsumerRequest) ([]report.Reference, error) {
	carriers, err := indexed.Store.RepositoriesByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	found, err := parallel.Map(ctx, indexed.Work, carriers, index.Label, func(repo store.Repository) (rows []report.Reference, err error) {
		s, err := pipeline.LoadIndexed(ctx, indexed, repo)
		for _, pin := range s.Pins {
			if len(pin.Users) == 0 && slices.Contains(request.artifacts, pin.Canonical()) && request.admits(pin.Reference) {
				row := pin.LockedRow(s.Repository)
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
