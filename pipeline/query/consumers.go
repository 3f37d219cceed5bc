// Package query answers questions about what is used where: who the consumers are, what is shared, what a folder has.
package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/parallel"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/internal/version"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/rank"
)

// ConsumerRequest names artifacts.
type ConsumerRequest struct {
	Names []Asked
	// Type is empty for every type that has these names.
	Type ecosystem.Type
	// All adds the repositories that carry one only in a lockfile.
	All bool
	// Except names a repository to leave out; empty for none.
	Except string
	// Version is a range for the names that have none of their own; empty for all versions.
	Version string
	// To is a version to hold each direct reference against; empty for none.
	To string

	// artifacts are those that the names stand for, in canonical spelling, and ranges what is asked of each. An empty range is any.
	artifacts []dep.Artifact
	ranges    map[dep.Artifact][]string
}

// Consumers says who uses some artifacts, keeping apart the types that share a name.
func Consumers(ctx context.Context, indexed index.Index, advisories pipeline.Advisories, request ConsumerRequest) (report.References, error) {
	if len(request.Names) == 0 {
		return report.References{}, errors.New("no name was given")
	}
	var types []ecosystem.Type
	for _, asked := range request.Names {
		types = append(types, asked.possibleTypes(request.Type)...)
	}
	covered, err := indexed.Coverage(ctx, lists.Distinct(types)...)
	if err != nil {
		return report.References{}, err
	}
	if err := request.resolve(ctx, indexed); err != nil {
		return report.References{}, err
	}
	carried, err := indexed.Store.Carried(ctx, request.artifacts)
	if err != nil {
		return report.References{}, err
	}
	result := report.References{Gaps: request.weigh(covered.Gaps(), carried), IndexedAt: covered.AsOf}
	if len(carried) == 0 && len(request.Names) == 1 {
		result.Notes, err = nearMatches(ctx, indexed, request.Names[0].Name)
		return result, err
	}
	carriers, err := carriersFor(ctx, indexed, request, carried)
	if err != nil {
		return result, err
	}
	uses, err := usesFor(ctx, indexed, request, carriers)
	for _, use := range uses {
		result.References = append(result.References, use.Row(use.Repository))
	}
	if request.To != "" && len(uses) > 0 && err == nil {
		err = addMoves(ctx, advisories, &result, uses, request.To)
	}
	if request.listsLocked() && err == nil {
		var locked []report.Reference
		locked, err = lockedUses(ctx, indexed, carriers, request)
		result.References = append(result.References, locked...)
	}
	result.Notes = append(result.Notes, request.notes(len(carriers), uses, result.References)...)
	rank.References(result.References)
	return result, err
}

// carriersFor gives the ids of the repositories that have a wanted pin.
func carriersFor(ctx context.Context, indexed index.Index, request ConsumerRequest, carried []store.Carried) ([]int64, error) {
	var wanted []store.Carried
	for _, pin := range carried {
		if request.Version != "" && !pin.Type.Versions().IsRange(request.Version) {
			return nil, fmt.Errorf("%q is not a version or range of a %s: correct it, or choose another --type", request.Version, pin.Type)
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

func (r ConsumerRequest) asksByVersion() bool {
	return r.Version != "" || slices.ContainsFunc(r.Names, func(asked Asked) bool { return len(asked.Ranges) > 0 })
}

// listsLocked is true for versions and for lists of names: those are incidents, which a lockfile alone can bring.
func (r ConsumerRequest) listsLocked() bool { return r.All || r.asksByVersion() || len(r.Names) > 1 }

// admits keeps a pin that cannot be compared, since it may be the one sought.
func (r ConsumerRequest) admits(ref dep.Reference) bool {
	return slices.ContainsFunc(r.ranges[ref.Canonical()], func(text string) bool { return text == "" || ref.Within(text) != version.No })
}

func usesFor(ctx context.Context, indexed index.Index, request ConsumerRequest, carriers []int64) ([]dep.Use, error) {
	if request.asksByVersion() {
		uses, err := indexed.Store.UsesIn(ctx, request.artifacts, carriers)
		return slices.DeleteFunc(uses, func(use dep.Use) bool { return !request.admits(use.Reference) }), err
	}
	uses, err := indexed.Store.Uses(ctx, request.artifacts)
	return slices.DeleteFunc(uses, func(use dep.Use) bool {
		_, found := slices.BinarySearch(carriers, use.Indexed)
		return !found
	}), err
}

func (r ConsumerRequest) notes(carriers int, uses []dep.Use, rows []report.Reference) []string {
	direct := map[int64]bool{}
	for _, use := range uses {
		direct[use.Indexed] = true
	}
	var notes []string
	first := r.Names[0]
	switch {
	case len(r.Names) > 1:
		found := len(lists.DistinctBy(rows, func(row report.Reference) [2]string { return [2]string{row.Type, row.Name} }))
		notes = append(notes, fmt.Sprintf("Asked about %d names, and found %s.", len(r.Names), report.Count(found, "artifact", "artifacts")))
	case carriers == 0 && r.asksByVersion():
		return []string{fmt.Sprintf("No indexed repository has %q within %s.", first.Name, cmp.Or(strings.Join(first.Ranges, " or "), r.Version))}
	case carriers == 0:
		return []string{fmt.Sprintf("No other indexed repository uses %q.", first.Name)}
	}
	if carriers > len(direct) && !r.listsLocked() {
		notes = append(notes, report.Count(carriers-len(direct), "other repository has", "other repositories have")+" it only in a lockfile: --all lists the locked versions.")
	}
	return notes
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
			if len(pin.Users) == 0 && request.admits(pin.Reference) {
				row := pin.LockedRow(s.Repository)
				if pin.Paths != nil {
					row.Paths = pin.Paths(len(carriers) > pipeline.FewRepositories)
				}
				rows = append(rows, row)
			}
		}
		return rows, err
	})
	return slices.Concat(found...), err
}
