package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// linker holds a repository while its files are joined.
type linker struct {
	dep.Inventory
	workspaces
	// graphs are the lockfiles in path order, and graphsIn the same by type and folder.
	graphs   []*graph
	graphsIn map[site][]*graph
	files    map[string]*dep.File
	// pinnedBy holds the ranges that an exact requirement in another file decides.
	pinnedBy map[dep.Reference][]dep.Reference
	// unlocked are the manifests that no lockfile governs.
	unlocked []string
}

// Link joins each reference to the lockfiles that govern it. It leaves the repository as it is.
func Link(repo dep.Repository) dep.Inventory {
	l := linker{
		Inventory: dep.Inventory{Repository: repo.Name}, workspaces: findWorkspaces(repo.Files),
		graphsIn: map[site][]*graph{}, files: map[string]*dep.File{}, pinnedBy: map[dep.Reference][]dep.Reference{},
	}
	for _, file := range l.register(repo.Files) {
		l.linkFile(file)
	}
	l.joinPinned()
	l.reportUnlocked()
	for _, g := range l.graphs {
		l.Pins = g.appendPins(l.Pins)
	}
	return l.Inventory
}

// register indexes the files, and returns those that count.
func (l *linker) register(all []dep.File) (files []*dep.File) {
	for i := range all {
		l.files[all[i].Path] = &all[i]
	}
	for i := range all {
		file := &all[i]
		if l.files[successor(file.Path)] != nil {
			continue
		}
		if files = append(files, file); file.Lock != nil {
			g := newGraph(file)
			l.graphs, l.graphsIn[g.site] = append(l.graphs, g), append(l.graphsIn[g.site], g)
		}
	}
	return files
}

func (l *linker) linkFile(file *dep.File) {
	for _, gap := range file.Gaps {
		l.gap(file.Path, gap)
	}
	governors := l.governors(file)
	var stale []dep.Reference
	for _, ref := range file.References {
		switch l.decide(file, &ref, governors) {
		case ownPackage:
			continue
		case undecided:
			l.pinAlone(file, &ref)
			// A peer need not be installed, nor a catalog's entry used.
			if ref.Scope != dep.Peer && !ref.Catalog {
				stale = append(stale, ref)
			}
		}
		l.References = append(l.References, ref)
	}
	if _, lockable := manifestType(file.Path); len(stale) > 0 && len(governors) > 0 {
		l.reportOutOfDate(governors[0].path, stale)
	} else if len(stale) > 0 && lockable {
		l.unlocked = append(l.unlocked, file.Path)
	}
}

// decision is what becomes of a reference.
type decision uint8

const (
	undecided decision = iota
	decided
	ownPackage
)

// decide sets the reference's version, and makes it a user of the packages that answer it.
func (l *linker) decide(file *dep.File, ref *dep.Reference, governors []governor) decision {
	if ref.Type == dep.TerraformProvider {
		return l.decideProvider(file, *ref)
	}
	sibling := l.isSibling(file.Path, *ref)
	result := undecided
	for _, g := range governors {
		result = max(result, g.answer(ref, sibling))
	}
	if result == undecided && sibling {
		return ownPackage
	}
	return result
}

// decideProvider only finds the package, since a provider is resolved as its file is read.
func (l *linker) decideProvider(file *dep.File, ref dep.Reference) decision {
	for _, g := range l.graphsIn[site{ref.Type, path.Dir(file.Path)}] {
		if i := slices.IndexFunc(g.Packages, func(p dep.Package) bool { return strings.EqualFold(p.Name, ref.Name) }); i >= 0 && ref.Resolved != "" {
			g.users[int32(i)] = append(g.users[int32(i)], ref)
			return decided
		}
	}
	return undecided
}

// pinAlone makes the pin of a reference that no lockfile decides, unless another file's exact version does.
func (l *linker) pinAlone(file *dep.File, ref *dep.Reference) {
	exact := l.exactRequirements(file, ref)
	for _, other := range exact {
		l.pinnedBy[other] = append(l.pinnedBy[other], *ref)
	}
	if len(exact) == 0 {
		l.Pins = append(l.Pins, dep.Pin{Reference: *ref, Users: []dep.Reference{*ref}})
	}
}

func (l *linker) gap(file string, gap dep.Gap) {
	l.Gaps = append(l.Gaps, gap.In(l.Repository, file))
}
