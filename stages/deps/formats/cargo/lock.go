package cargo

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tomldoc"
	"github.com/blastradius/blastradius/internal/tree"
)

// readCargo reads versions 1 to 4. A workspace's members have no source, and are known by name alone.
func readCargo(b *lockfile.Builder) error {
	root, err := tomldoc.Parse(b.Text)
	if err != nil {
		return err
	}
	b.CheckVersion(root.Get("version"), 4)
	crates := lockfile.NewListing(b, slices.Concat(root.Get("root").OneOrMany(), root.Get("package").Elements()), cargoSource)
	for _, crate := range crates.Entries {
		if targets := cargoDependencies(crates, crate); crate.Index == dep.Local {
			b.Lock.Importers = append(b.Lock.Importers, dep.Importer{Name: crate.Name, Needs: crates.NeedAll(targets, dep.Production)})
			b.Add(tree.Token{Line: crate.Line}, tree.Token{}, dep.Package{Name: crate.Name, Version: crate.Get("version").Text(), Origin: dep.Folder})
		} else {
			crates.ConnectAll(crate, targets)
			if b.Details {
				b.Describe(crate.Index, "", "sha256:"+cargoChecksum(root, crate))
			}
		}
	}
	if len(b.Lock.Importers) == 0 {
		crates.OfferAll()
		return errors.New("it does not list the project's own crate: the file is truncated, so generate it again")
	}
	return nil
}

// cargoChecksum also looks in the metadata table, where version 1 keeps them.
func cargoChecksum(root *tree.Node, crate lockfile.Listed) string {
	key := fmt.Sprintf("checksum %s %s (%s)", crate.Get("name").Text(), crate.Get("version").Text(), crate.Get("source").Text())
	return cmp.Or(crate.Get("checksum"), root.Get("metadata", key)).Text()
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
func cargoDependencies(crates lockfile.Listing, crate lockfile.Listed) []lockfile.Listed {
	var targets []lockfile.Listed
	for _, item := range crate.Get("dependencies").Elements() {
		name, rest, _ := strings.Cut(item.Text(), " ")
		version, source, _ := strings.Cut(rest, " ")
		found := crates.Require(name, version, item.Line)
		if len(found) > 1 {
			source, _, _ = strings.Cut(strings.Trim(source, "()"), "#")
			found = slices.DeleteFunc(found, func(other lockfile.Listed) bool {
				own, _, _ := strings.Cut(other.Get("source").Text(), "#")
				return own != source
			})
		}
		targets = append(targets, found...)
	}
	return targets
}
