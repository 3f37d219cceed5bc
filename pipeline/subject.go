package pipeline

import (
	"context"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/owners"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/deps/link"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// Subject is one repository, loaded and linked.
type Subject struct {
	dep.Inventory
	Settings dep.Settings
	// private are the packages and scopes that it keeps from the public.
	private []dep.Artifact
	// projects are the names of the packages that it defines.
	projects []string
	owners   *owners.Rules
}

// NewSubject links a repository, and keeps the part that the tree asks for. The tree is the zero value for all of it.
func NewSubject(repo dep.Repository, tree load.Tree) Subject {
	return newSubject(repo, tree, nil)
}

// newSubject may leave out the indirect packages that are not wanted.
func newSubject(repo dep.Repository, tree load.Tree, wanted func(dep.Artifact) bool) Subject {
	if len(tree.Within) > 0 {
		wanted = nil // What is only counted cannot be narrowed.
	}
	s := Subject{Inventory: link.Only(repo, wanted), Settings: repo.Settings(), private: repo.PrivateNames(), owners: owners.Of(repo.Files)}
	if len(tree.Within) > 0 {
		s.narrow(tree)
	}
	s.DropRepeats()
	for _, file := range repo.Files {
		if file.Project != nil && file.Project.Name != "" {
			s.projects = append(s.projects, strings.Clone(file.Project.Name))
		}
	}
	return s
}

// LoadIndexed links a repository from its rows.
func LoadIndexed(ctx context.Context, indexed index.Index, repo store.Repository) (Subject, error) {
	stored, err := indexed.Read(ctx, repo)
	return NewSubject(stored, load.Tree{}), err
}

// narrow keeps the part of the tree that was asked for, and the whole of each lockfile that governs it.
func (s *Subject) narrow(tree load.Tree) {
	covered := func(ref dep.Reference) bool { return tree.Covers(ref.File) }
	lockfiles := map[string]bool{}
	for _, pin := range s.Pins {
		if pin.Lockfile != "" && (tree.Covers(pin.Lockfile) || slices.ContainsFunc(pin.Users, covered)) {
			lockfiles[pin.Lockfile] = true
		}
	}
	s.References = slices.DeleteFunc(s.References, func(ref dep.Reference) bool { return !covered(ref) })
	s.Pins = slices.DeleteFunc(s.Pins, func(pin dep.Pin) bool { return !lockfiles[pin.Lockfile] && !covered(pin.Reference) })
	s.Runtimes = slices.DeleteFunc(s.Runtimes, func(runtime dep.Runtime) bool { return !tree.Covers(runtime.File) })
	s.Gaps = slices.DeleteFunc(s.Gaps, func(gap report.Gap) bool {
		governs := gap.Decisive && tree.Beneath(gap.At.File) && dep.BearsOn(gap, s.References)
		return !governs && !tree.Covers(gap.At.File)
	})
}

// Wanting asks for the advisories of some pins, with what the subject knows about private names.
func (s Subject) Wanting(lists ...[]dep.Pin) Wanted {
	wanted := Wanted{private: s.private}
	for _, pins := range lists {
		for i := range pins {
			wanted.Names = append(wanted.Names, pins[i].Reference)
		}
	}
	wanted.images.refs = imagesAmong(wanted.Names)
	wanted.isLocked = func(artifact dep.Artifact) bool {
		return slices.ContainsFunc(s.Pins, func(pin dep.Pin) bool { return pin.Artifact == artifact && isLockedAtRegistry(&pin) })
	}
	return wanted
}

func isLockedAtRegistry(pin *dep.Pin) bool { return pin.Lockfile != "" && pin.Origin == dep.Registry }
