package impact

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/mod/module"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/stages/deps/link"
	"github.com/blastradius/blastradius/stages/diff/contract"
)

// checkPackageUpgrades finds the lines of this repository that break at the versions to which the diff moves its packages.
func (d *diff) checkPackageUpgrades(ctx context.Context, packages Packages, dir string) error {
	changed := d.Loader.Select(slices.Clone(d.changed))
	if !slices.ContainsFunc(changed, d.Loader.HoldsPackages) {
		return nil
	}
	// The rest of the diff is read without lockfiles, where many upgrades alone show.
	lockfiles := slices.DeleteFunc(d.Loader.Select(slices.Clone(d.after.Paths)), func(file string) bool { return !d.Loader.IsLockfile(file) })
	excluded := d.after.repository().Settings().ExcludedPaths
	after := dep.Merge(d.after.facts, d.Loader.Files(d.after.Files, slices.DeleteFunc(lockfiles, excluded.MatchPath), nil, nil).Read, nil)
	earlier := slices.DeleteFunc(slices.Clone(changed), func(file string) bool {
		_, existed := slices.BinarySearch(d.before.Paths, file)
		return !existed || excluded.MatchPath(file)
	})
	before := dep.Merge(after, d.Loader.Files(d.before.Files, earlier, nil, nil).Read, changed)
	upgrades := UpgradesBetween(pinsOf(before), pinsOf(after))
	for _, upgrade := range upgrades {
		if upgrade.To.Spec != "" {
			d.upgraded = append(d.upgraded, upgrade.To.Artifact)
		}
	}
	result, err := OfUpgrades(ctx, d.Index, packages, Consumer{Name: d.identity.Name, Dir: dir, Files: d.after.Files, Facts: after}, upgrades)
	d.findings = append(d.findings, result.Findings...)
	d.ownBreaks = len(result.Findings)
	d.gaps = append(d.gaps, result.Gaps...)
	d.comparesCode = d.comparesCode || result.Compared
	return err
}

// pinsOf lists a repository's references, and the packages of which a lockfile alone has one version, since code can import those too.
func pinsOf(files []dep.File) []dep.Reference {
	inventory := link.Repository(dep.Repository{Files: files})
	pins := map[dep.Artifact]int{}
	for _, pin := range inventory.Pins {
		pins[pin.Canonical()]++
	}
	refs := inventory.References
	for _, pin := range inventory.Pins {
		if len(pin.Users) == 0 && pins[pin.Canonical()] == 1 {
			refs = append(refs, pin.Reference)
		}
	}
	return refs
}

// UpgradesBetween pairs each reference to a package with the one that it replaces, where the version differs.
func UpgradesBetween(before, after []dep.Reference) (upgrades []Upgrade) {
	type place struct {
		dep.Artifact
		file string
	}
	placeOf := func(ref dep.Reference) place {
		ref.Name = cmp.Or(aliasOf(ref), ref.Name)
		return place{withoutMajor(ref.Canonical()), ref.File}
	}
	earlier := map[place][]dep.Reference{}
	for _, ref := range before {
		earlier[placeOf(ref)] = append(earlier[placeOf(ref)], ref)
	}
	for _, to := range after {
		was := earlier[placeOf(to)]
		kind := contract.KindOf(to.Type)
		isKept := slices.ContainsFunc(was, func(from dep.Reference) bool {
			return from.Canonical() == to.Canonical() && versionOf(from) == versionOf(to)
		})
		if len(was) == 0 || isKept || !kind.HasExports && !kind.IsUncomparedPackage() || to.Name == "stdlib" {
			continue
		}
		namesake := slices.IndexFunc(was, func(from dep.Reference) bool { return from.Name == to.Name })
		upgrades = append(upgrades, Upgrade{From: was[max(namesake, 0)], To: to})
	}
	return lists.Distinct(upgrades)
}

// withoutMajor takes the "/v2" off a Go module's path.
func withoutMajor(artifact dep.Artifact) dep.Artifact {
	if prefix, _, ok := module.SplitPathVersion(artifact.Name); ok && artifact.Type == ecosystem.GoModule {
		artifact.Name = prefix
	}
	return artifact
}

func isOtherMajor(a, b dep.Artifact) bool { return a != b && withoutMajor(a) == withoutMajor(b) }
