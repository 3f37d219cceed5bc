package extract

import (
	"cmp"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tomldoc"
	"github.com/blastradius/blastradius/internal/tree"
)

// parseCargoManifest gives an inherited range one row: in the workspace's table, where it is written.
func parseCargoManifest(source dep.Source, facts *dep.Facts) error {
	root, err := tomldoc.Parse(source.Text)
	if err != nil {
		return err
	}
	own := dep.Artifact{Type: ecosystem.CargoCrate, Name: root.Get("package", "name").Text()}
	declareProject(facts, own, root.Get("package", "version").Text(), false)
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
	for _, table := range []dependencyTable{
		{"dependencies", dep.Production}, {"build-dependencies", dep.Production}, {"build_dependencies", dep.Production},
		{"dev-dependencies", dep.Development}, {"dev_dependencies", dep.Development},
	} {
		expectTable(facts, holder.Get(table.key))
		for _, field := range holder.Get(table.key).Entries() {
			if field.Value.Get("workspace").Text() == "true" {
				inherited[table.scope] = append(inherited[table.scope], field.Key)
			} else {
				addCrate(facts, field, dep.Reference{Scope: table.scope})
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
		ref.Origin, ref.Spec = dep.Git, cmp.Or(ref.Spec, gitTableSpec(value))
	case registry != nil && registry.Text() != "crates-io":
		ref.Origin = dep.PrivateRegistry
	}
	facts.Add(field.Line, ref)
}
