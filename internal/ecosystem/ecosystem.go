// Package ecosystem holds what is particular to each type of artifact, as one value in one file.
// Its readers are in stages/deps/formats.
package ecosystem

import (
	"cmp"
	"path"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/version"
)

// Ecosystem is all that the rest of the program needs to know about one type of artifact.
type Ecosystem struct {
	Type Type
	// OSV is OSV's name for it; empty when OSV does not cover it.
	OSV string
	// PURL is its type in a package URL; empty when it has none.
	PURL string
	// Distribution is the ID in os-release of the system that has these packages; empty for what a repository declares.
	Distribution string
	// Separator stands in a name where a package URL has the slash before the last part; empty for the slash itself.
	Separator string
	Versions  *version.Scheme
	// MinorOfZeroBreaks says that 0.4 is a new major after 0.3, as the ecosystem's usual range has it.
	MinorOfZeroBreaks bool
	// Canonical gives the spelling under which all ways to write a name meet; nil where there is only one.
	Canonical func(name string) string
	// CanName reports whether a name has a shape that the ecosystem allows.
	CanName func(name string) bool
	// Installers has a command line for each of its package managers. A test checks that the hook knows each for an install.
	Installers []string
	// InstalledIn are the names of the folders in which its tools keep other people's code.
	InstalledIn []string
	Link        LinkRules
}

// LinkRules say how manifests are joined to lockfiles. The zero value is for a type that has no lockfile.
type LinkRules struct {
	// Manifests are the files that lockfiles are made from: names, or endings as "*.ext".
	Manifests []string
	// IsVariant knows the other names that people give a manifest; nil for none.
	IsVariant func(name string) bool
	// TakesLowest says that the tool installs the lowest version in range, so that a lockfile answers only the range that it recorded.
	TakesLowest bool
	// Superseded maps a lockfile's name to the one that is read in its place when both are there.
	Superseded map[string]string
	// KeepsAliases says that a lockfile records a request under the name that the manifest gives it.
	KeepsAliases bool
	// ProjectsByName says that a lockfile knows the repository's own projects by name, and not by folder.
	ProjectsByName bool
	// RootIsNoSibling says that the members of a workspace cannot depend on its root.
	RootIsNoSibling bool
	// SiblingAtAnyVersion says that another member of the workspace meets a request, whatever its range.
	SiblingAtAnyVersion bool
	// InvitesPrereleases is a clause that makes a range admit prereleases, where installers keep a locked one.
	InvitesPrereleases string
}

// All lists the ecosystems, in the order in which they are shown.
var All = sync.OnceValue(func() []*Ecosystem {
	return []*Ecosystem{
		images(), actions(), gitLabIncludes(), terraformModules(), terraformProviders(), helm(),
		npm(), python(), golang(), cargo(), maven(), nuget(), ruby(), composer(), pub(), hex(), swift(),
		debian(), alpine(),
	}
})

var byType = sync.OnceValue(func() map[Type]*Ecosystem {
	index := map[Type]*Ecosystem{"": {Versions: version.GitRefs(), CanName: IsPlainName}}
	for _, e := range All() {
		index[e.Type] = e
	}
	return index
})

// Of gives a type's ecosystem. One that is not known, as in rows from a newer program, has no advisories and no lockfile.
func Of(t Type) *Ecosystem {
	if e := byType()[t]; e != nil {
		return e
	}
	return byType()[""]
}

var manifests = sync.OnceValue(func() map[string]Type {
	index := map[string]Type{}
	for _, e := range All() {
		for _, name := range e.Link.Manifests {
			index[name] = e.Type
		}
	}
	return index
})

// OfManifest gives the type of a file that lockfiles are made from.
func OfManifest(file string) (Type, bool) {
	name := path.Base(file)
	if t := cmp.Or(manifests()[name], manifests()["*"+path.Ext(name)]); t != "" {
		return t, true
	}
	for _, e := range All() {
		if e.Link.IsVariant != nil && e.Link.IsVariant(name) {
			return e.Type, true
		}
	}
	return "", false
}

// IsPlainName reports whether a name has no scope, path or group.
func IsPlainName(name string) bool { return !strings.ContainsAny(name, "@/:") }

// IsPathName reports whether a name has the form OWNER/NAME, with any number of further parts.
func IsPathName(name string) bool { return isUnscoped(name) && strings.Contains(name, "/") }

func isUnscoped(name string) bool { return !strings.HasPrefix(name, "@") }
