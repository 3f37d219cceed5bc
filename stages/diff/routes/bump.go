package routes

import (
	"cmp"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// Bump is a package whose code a change moves.
type Bump struct {
	Name string
	// Through is the package below it that moved; empty when it moved itself.
	Through string
}

// Bumps compares two versions of a manifest or lockfile. Those that moved themselves come first.
func Bumps(before, after dep.Facts) (bumps []Bump) {
	was, now := pinsOf(before), pinsOf(after)
	moved := map[string]string{}
	for _, sides := range [][2]map[pin]bool{{was, now}, {now, was}} {
		for p := range sides[0] {
			if !sides[1][p] {
				moved[p.name] = ""
			}
		}
	}
	if after.Lock != nil {
		addDependents(after.Lock.Packages, moved)
	}
	// An excluded package has no name.
	delete(moved, "")
	for name, through := range moved {
		bumps = append(bumps, Bump{name, through})
	}
	slices.SortFunc(bumps, func(a, b Bump) int { return cmp.Or(cmp.Compare(a.Through, b.Through), cmp.Compare(a.Name, b.Name)) })
	return bumps
}

// pin is a version of a package, and who has it: two versions that are both locked can change places.
type pin struct{ name, version, holder string }

func pinsOf(facts dep.Facts) map[pin]bool {
	pins := map[pin]bool{}
	for _, ref := range facts.References {
		if ref.Type == ecosystem.NPMPackage {
			pins[pin{name: cmp.Or(ref.Alias, ref.Name), version: ref.Name + "@" + ref.Spec}] = true
		}
	}
	if facts.Lock == nil || facts.Lock.Type != ecosystem.NPMPackage {
		return pins
	}
	packages := facts.Lock.Packages
	for _, p := range packages {
		pins[pin{name: p.Name, version: p.Version}] = true
	}
	for _, importer := range facts.Lock.Importers {
		for _, need := range importer.Needs {
			if need.Package != dep.Local {
				pins[pin{cmp.Or(need.Name, packages[need.Package].Name), packages[need.Package].Version, importer.Dir}] = true
			}
		}
	}
	return pins
}

// addDependents adds every package that needs a moved one, however far down.
func addDependents(packages []dep.Package, moved map[string]string) {
	for grew := true; grew; {
		grew = false
		for _, p := range packages {
			for _, need := range p.Needs {
				through, needsMoved := moved[packages[need].Name]
				if _, known := moved[p.Name]; needsMoved && !known {
					moved[p.Name], grew = cmp.Or(through, packages[need].Name), true
				}
			}
		}
	}
}
