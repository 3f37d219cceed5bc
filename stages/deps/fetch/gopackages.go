package fetch

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/store"
)

// goPackageAdvisories finds the records that are filed under an import path inside one of the modules,
// and gives them as advisories of that module.
func goPackageAdvisories(ctx context.Context, db *store.Store, modules []string) ([]advisory.Advisory, error) {
	below, err := db.AdvisoriesBelow(ctx, ecosystem.GoModule, modules)
	if err != nil {
		return nil, err
	}
	var found []advisory.Advisory
	for _, name := range modules {
		for _, a := range below[name] {
			if !isInOtherModule(a, name, below[name]) {
				a.Package, a.Artifact.Name = a.Artifact.Name, name
				found = append(found, a)
			}
		}
	}
	return found, nil
}

// isInOtherModule looks for a sign that a record's path belongs to a module nested in the given one: a major version
// in the path, or a record of the Go vulnerability database, which names modules and never packages.
func isInOtherModule(a advisory.Advisory, outer string, below []advisory.Advisory) bool {
	if slices.ContainsFunc(a.Aliases, isGoDatabaseID) {
		return true // That record says which module has the flaw.
	}
	for path := a.Artifact.Name; path != outer; path = path[:strings.LastIndexByte(path, '/')] {
		_, major, _ := module.SplitPathVersion(path)
		namesModule := func(other advisory.Advisory) bool { return other.Artifact.Name == path && isGoDatabaseID(other.ID) }
		if major != "" || slices.ContainsFunc(below, namesModule) {
			return true
		}
	}
	return false
}

func isGoDatabaseID(id string) bool { return strings.HasPrefix(id, "GO-") }
