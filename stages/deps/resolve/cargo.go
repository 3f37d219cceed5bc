package resolve

import (
	"errors"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tomldoc"
	"github.com/blastradius/blastradius/internal/tree"
)

// readCargo reads versions 1 to 4. A workspace's members have no source, and are known by name alone.
func readCargo(b *builder) error {
	root, err := tomldoc.Parse(b.Text)
	if err != nil {
		return err
	}
	b.checkVersion(root.Get("version"), 4)
	crates := newListing(b, slices.Concat(root.Get("root").OneOrMany(), root.Get("package").Elements()), cargoSource)
	for _, crate := range crates.entries {
		if targets := cargoDependencies(crates, crate); crate.index == dep.Local {
			b.lock.Importers = append(b.lock.Importers, dep.Importer{Name: crate.name, Needs: crates.needAll(targets, dep.Production)})
			b.add(crate.Line, dep.Package{Name: crate.name, Version: crate.Get("version").Text(), Origin: dep.Folder})
		} else {
			crates.connectAll(crate, targets)
		}
	}
	if len(b.lock.Importers) == 0 {
		crates.offerAll()
		return errors.New("it does not list the project's own crate: the file is truncated, so generate it again")
	}
	return nil
}

// cargoSource needs no care for mirrors: Cargo records crates.io even where one replaces it.
func cargoSource(crate *tree.Node) (dep.Origin, bool) {
	switch source := crate.Get("source").Text(); {
	case strings.HasPrefix(source, "git+"):
		return dep.Git, false
	case source == "" || strings.HasPrefix(source, "path+"):
		return dep.Registry, true
	case strings.Contains(source, ecosystem.CargoCrate.OSV()):
		return dep.Registry, false
	default:
		return dep.PrivateRegistry, false
	}
}

// cargoDependencies reads "name version (source)", of which Cargo writes as much as tells entries apart.
func cargoDependencies(crates listing, crate listed) []listed {
	var targets []listed
	for _, item := range crate.Get("dependencies").Elements() {
		name, rest, _ := strings.Cut(item.Text(), " ")
		version, source, _ := strings.Cut(rest, " ")
		found := crates.require(name, version, item.Line)
		if len(found) > 1 {
			source, _, _ = strings.Cut(strings.Trim(source, "()"), "#")
			found = slices.DeleteFunc(found, func(other listed) bool {
				own, _, _ := strings.Cut(other.Get("source").Text(), "#")
				return own != source
			})
		}
		targets = append(targets, found...)
	}
	return targets
}
