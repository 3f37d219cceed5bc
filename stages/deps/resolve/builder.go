package resolve

import (
	"slices"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
)

// builder collects the graph of one lockfile.
type builder struct {
	dep.Source
	facts *dep.Facts
	lock  dep.Lock
	known map[identity]int32
	// folderNeeds are the dependencies of local folders that are not workspaces.
	folderNeeds []dep.Need
	// missing counts the requests that no entry answers, of which the first is at missingLine.
	missing, missingLine int
}

// identity is what makes two entries one package, wherever each is installed.
type identity struct {
	name, version string
	origin        dep.Origin
}

// add returns the package's index. One that comes again keeps its first line, and is production if either is.
func (b *builder) add(line int, locked dep.Package) int32 {
	id := identity{locked.Name, locked.Version, locked.Origin}
	index, known := b.known[id]
	if !known {
		index, locked.Span.Line = int32(len(b.lock.Packages)), line
		b.known[id], b.lock.Packages = index, append(b.lock.Packages, locked)
	} else if locked.Scope == dep.Production {
		b.lock.Packages[index].Scope = dep.Production
	}
	return index
}

// reserve makes room for the entries that a reader is about to add.
func (b *builder) reserve(entries int) {
	if len(b.known) == 0 {
		b.known = make(map[identity]int32, entries)
	}
	b.lock.Packages = slices.Grow(b.lock.Packages, entries)
}

// connect records an edge. Either end may be dep.Local.
func (b *builder) connect(from, to int32) {
	switch {
	case to == dep.Local || from == to:
	case from == dep.Local:
		b.folderNeeds = append(b.folderNeeds, dep.Need{Package: to})
	default:
		b.lock.Packages[from].Needs = append(b.lock.Packages[from].Needs, to)
	}
}

// need records that a request under this name and range is met by a package.
func (b *builder) need(name, spec string, to int32, scope dep.Scope) dep.Need {
	if to != dep.Local && b.lock.Packages[to].Name == name {
		name = ""
	}
	return dep.Need{Name: name, Spec: spec, Package: to, Scope: scope}
}

// offer records a package that any project may ask for.
func (b *builder) offer(name, spec string, to int32) {
	b.lock.Offers = append(b.lock.Offers, b.need(name, spec, to, dep.Production))
}

// miss notes a request that no entry answers, which is how a file that was cut between two lines shows.
func (b *builder) miss(line int) {
	if b.missing++; b.missing == 1 {
		b.missingLine = line
	}
}

// checkVersion makes a gap of a format newer than we know, and returns its major number. Reading goes on.
func (b *builder) checkVersion(version *tree.Node, newest int) int {
	if version == nil {
		return 0
	}
	text, _, _ := strings.Cut(version.Text(), ".")
	major, err := strconv.Atoi(text)
	if err != nil || major > newest {
		b.facts.Unreadable(version.Line, "lockfile version %.12q is unknown (the newest known is %d), so packages may be missed: upgrade blastradius",
			version.Text(), newest)
	}
	return major
}

func (b *builder) finish() {
	if b.missing > 0 {
		b.facts.Unreadable(b.missingLine, "an entry is incomplete or absent (%d in all): the file is truncated or badly merged, so generate it again", b.missing)
	}
	if len(b.folderNeeds) > 0 {
		b.lock.Importers = append(b.lock.Importers, dep.Importer{Needs: b.folderNeeds})
	}
	for i := range b.lock.Packages {
		locked := &b.lock.Packages[i]
		slices.Sort(locked.Needs)
		locked.Needs = slices.Compact(locked.Needs)
	}
	if len(b.lock.Packages)+len(b.lock.Importers)+len(b.lock.Offers) > 0 {
		b.facts.Lock = &b.lock
	}
}

// scopeOf turns a lockfile's flag into a scope.
func scopeOf(development bool) dep.Scope {
	if development {
		return dep.Development
	}
	return dep.Production
}
