package contract

import (
	"slices"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
)

// Kind holds all that is particular to the contract of one type of artifact. Every field but Type may be left out.
// The zero value describes a package whose interface is not compared.
type Kind struct {
	Type ecosystem.Type

	// What a repository publishes.

	// ownNames gives the names that a repository publishes just by existing. Identity is host/owner/name.
	ownNames func(identity, name string, files []dep.File) []dep.Artifact
	// HasParts says that a reference may name a subpath.
	HasParts bool
	// HasAliases says that publications from one folder are one thing under several names.
	HasAliases bool
	// NamedByManifest says that a folder stops being this artifact when its manifest gives another name.
	NamedByManifest bool
	// OwnVersions says that the repository's git tags are not this artifact's versions.
	OwnVersions bool
	// AnyFileIsPart says that any file may be included, so a changed file alone does not show that an interface changed.
	AnyFileIsPart bool

	// Which files make a unit.

	// defines reports whether a file holds a part of the unit's interface. It is nil for a type without one.
	defines func(u Unit, file string) bool
	// mayDefine is defines for when the unit is not known.
	mayDefine func(file string) bool
	// madeFrom reports whether another file changes what consumers get. The default is Unit.contains.
	madeFrom func(u Unit, file string) bool
	// isRecipe reports whether an edit of the file is worth listing all consumers, though no interface changed.
	isRecipe func(file string) bool
	// carries reports whether consumers get what a reference names. By default they get those of the manifest.
	carries func(u Unit, ref dep.Reference) bool
	// evident gives the unit that a file shows to be meant for others. The default is the whole publication.
	evident func(p dep.Publication, file string) (Unit, bool)

	// How two interfaces differ.

	// HasExports says that the interface is what the package's code exports.
	HasExports bool
	foldsCase  bool
	// nouns are the platform's words for members, where they are not the usual ones.
	nouns map[dep.MemberKind]string
	// isRemoved decides about a member that the new interface does not list. By default it is removed.
	isRemoved func(key memberKey, before, after Interface) bool
	// isRetyped decides about an input whose type seems to have changed. By default it has.
	isRetyped func(key memberKey, before, after Interface) bool
	// inherits turns a member of a local part into one of the unit that calls it, where that is passed on.
	inherits func(member dep.Member, call dep.Call) (dep.Member, bool)

	// What a change does to a caller.

	// mayRead reports whether another file of a consumer can take part in a call.
	mayRead func(file, caller string) bool
	// readsAre is the kind of member that such files mention.
	readsAre dep.MemberKind
	// listsParts says that one reference may name several subpaths, each with a call of its own.
	listsParts bool
	// nested says that names are dotted paths, so that a use of a.b is a use of a.
	nested bool
	// breaks judges a change at a site. The default is Site.breaksByName.
	breaks func(s Site, change Change) (version.Answer, []dep.Mention)
	// ignoresUnknown reports whether a site may pass an input that does not exist, and still run.
	ignoresUnknown func(s Site) bool
	// arrives says when a release reaches a reference. The default is arrivesByPin.
	arrives func(ref dep.Reference, release string) report.Arrival
}

// kinds is the one list of contracts.
func kinds() []Kind {
	return []Kind{
		actionKind(),
		gitLabKind(),
		terraformKind(),
		helmKind(),
		imageKind(),
		exportsKind(ecosystem.NPMPackage), exportsKind(ecosystem.GoModule), exportsKind(ecosystem.PythonPackage),
	}
}

// kindsByType is built on first use, since a diff asks about every file for every unit.
// It is no sync.OnceValue because the kinds themselves call KindOf, which Go would take for an initialization cycle.
var kindsByType struct {
	once sync.Once
	all  map[ecosystem.Type]Kind
}

// KindOf gives the contract of a type.
func KindOf(t ecosystem.Type) Kind {
	kindsByType.once.Do(func() {
		kindsByType.all = map[ecosystem.Type]Kind{}
		for _, kind := range kinds() {
			kindsByType.all[kind.Type] = kind
		}
	})
	if kind, ok := kindsByType.all[t]; ok {
		return kind
	}
	return Kind{Type: t}
}

// HasInterface reports whether the type has an interface that can be compared.
func (k Kind) HasInterface() bool { return k.defines != nil }

// IsRecipe reports whether a file says how artifacts of the type are built, as a Dockerfile does.
func (k Kind) IsRecipe(file string) bool { return k.isRecipe != nil && k.isRecipe(file) }

// IsRecipe reports whether a file is a recipe for any type.
func IsRecipe(file string) bool {
	return slices.ContainsFunc(kinds(), func(k Kind) bool { return k.IsRecipe(file) })
}

// Definable lists the types to whose interface a file of this name could belong.
func Definable(file string) []ecosystem.Type {
	var types []ecosystem.Type
	for _, kind := range kinds() {
		if kind.mayDefine != nil && kind.mayDefine(file) {
			types = append(types, kind.Type)
		}
	}
	return types
}
