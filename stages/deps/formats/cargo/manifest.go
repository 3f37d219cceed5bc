package cargo

import (
	"cmp"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tomldoc"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// parseCargoManifest gives an inherited range one row: in the workspace's table, where it is written.
func parseCargoManifest(source dep.Source, facts *dep.Facts) error {
	root, err := tomldoc.Parse(source.Text)
	if err != nil {
		return err
	}
	own := dep.Artifact{Type: ecosystem.CargoCrate, Name: root.Get("package", "name").Text()}
	manifest.DeclareProject(facts, own, root.Get("package", "version").Text(), false)
	if root.Get("workspace") != nil {
		facts.Project.Members = []string{"."} // The lockfile names the others.
	}
	for _, field := range root.Get("workspace", "dependencies").Entries() {
		addCrate(facts, field, dep.Reference{Catalog: true})
	}
	holders := []*tree.Node{root}
	for _, target := range root.Get("target").Entries() {
		holders = append(holders, target.Value)
	}
	inherited := map[dep.Scope][]string{}
	for _, holder := range holders {
		addCrateTables(facts, holder, inherited)
	}
	facts.Project.DevInherits = slices.DeleteFunc(inherited[dep.Development], func(name string) bool {
		return slices.Contains(inherited[dep.Production], name)
	})
	return nil
}

func addCrateTables(facts *dep.Facts, holder *tree.Node, inherited map[dep.Scope][]string) {
	for _, table := range []manifest.DependencyTable{
		{Key: "dependencies", Scope: dep.Production}, {Key: "build-dependencies", Scope: dep.Production}, {Key: "build_dependencies", Scope: dep.Production},
		{Key: "dev-dependencies", Scope: dep.Development}, {Key: "dev_dependencies", Scope: dep.Development},
	} {
		manifest.ExpectTable(facts, holder.Get(table.Key))
		for _, field := range holder.Get(table.Key).Entries() {
			if field.Value.Get("workspace").Text() == "true" {
				inherited[table.Scope] = append(inherited[table.Scope], field.Key)
			} else {
				addCrate(facts, field, dep.Reference{Scope: table.Scope})
			}
		}
	}
}

func addCrate(facts *dep.Facts, field tree.Field, ref dep.Reference) {
	value := field.Value
	if value.Get("path") != nil {
		return
	}
	ref.Type, ref.Name = ecosystem.CargoCrate, cmp.Or(value.Get("package").Text(), field.Key)
	if ref.Name != field.Key {
		ref.Alias = field.Key
	}
	ref.Spec = cmp.Or(value.Text(), value.Get("version").Text())
	switch registry := cmp.Or(value.Get("registry"), value.Get("registry-index")); {
	case value.Get("git") != nil:
		ref.Origin, ref.Spec = dep.Git, cmp.Or(ref.Spec, manifest.GitTableSpec(value))
	case registry != nil && registry.Text() != "crates-io":
		ref.Origin = dep.PrivateRegistry
	}
	facts.Add(field.KeyToken(), manifest.ScalarOrField(value, "version").Token(), ref)
}
