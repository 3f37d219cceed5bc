// Package lockfile builds the graph of a lockfile, for the reader of each kind.
package lockfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
)

// Builder collects the graph of one lockfile.
type Builder struct {
	dep.Source
	// Facts takes the gaps, and gets the finished Lock.
	Facts *dep.Facts
	Lock  dep.Lock
	known map[identity]int32
	// folderNeeds are the dependencies of local folders that are not workspaces.
	folderNeeds []dep.Need
	// missing counts the requests that no entry answers, of which the first is at missingLine.
	missing, missingLine int
}

// NewBuilder starts an empty graph.
func NewBuilder(kind ecosystem.Type) *Builder {
	return &Builder{Lock: dep.Lock{Type: kind}, known: map[identity]int32{}}
}

// identity is what makes two entries one package, wherever each is installed.
type identity struct {
	name, version string
	origin        dep.Origin
}

// Add records a package, given the tokens in which its name and version are written, and returns its index.
// A package that is added again keeps its first place, and is for production if either entry is.
func (b *Builder) Add(name, version tree.Token, locked dep.Package) int32 {
	locked.Span = b.Facts.Locator.Columns(name, version)
	return b.AddPlaced(locked)
}

// AddPlaced is Add for a package that has its span already.
func (b *Builder) AddPlaced(locked dep.Package) int32 {
	id := identity{locked.Name, locked.Version, locked.Origin}
	index, known := b.known[id]
	if !known {
		index = int32(len(b.Lock.Packages))
		b.known[id] = index
		b.Lock.Packages = append(b.Lock.Packages, locked)
	} else if locked.Scope == dep.Production {
		b.Lock.Packages[index].Scope = dep.Production
	}
	return index
}

// Reserve makes room for the entries that a reader is about to add.
func (b *Builder) Reserve(entries int) {
	if len(b.known) == 0 {
		b.known = make(map[identity]int32, entries)
	}
	b.Lock.Packages = slices.Grow(b.Lock.Packages, entries)
}

// Connect records an edge. Either end may be dep.Local.
func (b *Builder) Connect(from, to int32) {
	switch {
	case to == dep.Local || from == to:
	case from == dep.Local:
		b.folderNeeds = append(b.folderNeeds, dep.Need{Package: to})
	default:
		b.Lock.Packages[from].Needs = append(b.Lock.Packages[from].Needs, to)
	}
}

// Need returns a request under this name and range that a package meets.
func (b *Builder) Need(name, spec string, to int32, scope dep.Scope) dep.Need {
	if to != dep.Local && b.Lock.Packages[to].Name == name {
		name = ""
	}
	return dep.Need{Name: name, Spec: spec, Package: to, Scope: scope}
}

// Offer records a package that any project may ask for.
func (b *Builder) Offer(name, spec string, to int32) {
	b.Lock.Offers = append(b.Lock.Offers, b.Need(name, spec, to, dep.Production))
}

// Missing notes a request that no entry answers. That is often the only sign of a truncated file, so it becomes a gap.
func (b *Builder) Missing(line int) {
	b.missing++
	if b.missing == 1 {
		b.missingLine = line
	}
}

// CheckVersion returns the major number of the lockfile's version. One above newest is a gap, and reading goes on.
func (b *Builder) CheckVersion(version *tree.Node, newest int) int {
	if version == nil {
		return 0
	}
	text, _, _ := strings.Cut(version.Text(), ".")
	major, err := strconv.Atoi(text)
	if err != nil || major > newest {
		b.Facts.Unreadable(version.Line, "lockfile version %.12q is unknown (the newest known is %d), so packages may be missed: upgrade blastradius",
			version.Text(), newest)
	}
	return major
}

func (b *Builder) finish() {
	if b.missing > 0 {
		b.Facts.Unreadable(b.missingLine, "an entry is incomplete or absent (%d in all): the file is truncated or badly merged, so generate it again", b.missing)
	}
	if len(b.folderNeeds) > 0 {
		b.Lock.Importers = append(b.Lock.Importers, dep.Importer{Needs: b.folderNeeds})
	}
	for i := range b.Lock.Packages {
		locked := &b.Lock.Packages[i]
		slices.Sort(locked.Needs)
		locked.Needs = slices.Compact(locked.Needs)
	}
	if len(b.Lock.Packages)+len(b.Lock.Importers)+len(b.Lock.Offers) > 0 {
		b.Facts.Lock = detached(b.Lock)
	}
}

// detached copies a lock's strings. They are parts of the file's text, and would keep all of it in memory.
func detached(lock dep.Lock) *dep.Lock {
	detachNeeds := func(needs []dep.Need) {
		for i := range needs {
			detach(&needs[i].Name, &needs[i].Spec)
		}
	}
	for i := range lock.Packages {
		detach(&lock.Packages[i].Name, &lock.Packages[i].Version)
	}
	for i := range lock.Importers {
		detach(&lock.Importers[i].Dir, &lock.Importers[i].Name)
		detachNeeds(lock.Importers[i].Needs)
	}
	detachNeeds(lock.Offers)
	return &lock
}

func detach(texts ...*string) {
	for _, text := range texts {
		*text = strings.Clone(*text)
	}
}

// ScopeOf turns a lockfile's flag into a scope.
func ScopeOf(development bool) dep.Scope {
	if development {
		return dep.Development
	}
	return dep.Production
}
