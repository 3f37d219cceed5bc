package npm

import (
	"errors"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/npmspec"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func parsePackageJSON(source dep.Source, facts *dep.Facts) error {
	root, err := jsondoc.Parse(source.Text)
	if err != nil {
		return err
	}
	if !root.Is(tree.Map) {
		return errors.New("it is not a JSON object")
	}
	own := dep.Artifact{Type: ecosystem.NPMPackage, Name: root.Get("name").Text()}
	manifest.DeclareProject(facts, own, root.Get("version").Text(), root.Get("private").Text() == "true")
	facts.Project.Members = append(root.Get("workspaces").Texts(), root.Get("workspaces", "packages").Texts()...)
	for _, table := range []manifest.DependencyTable{
		{Key: "dependencies", Scope: dep.Production}, {Key: "optionalDependencies", Scope: dep.Production},
		{Key: "devDependencies", Scope: dep.Development}, {Key: "peerDependencies", Scope: dep.Peer},
	} {
		addNPMDependencies(facts, root.Get(table.Key), dep.Reference{Scope: table.Scope})
		addNPMFolders(source, facts, root.Get(table.Key))
	}
	for _, field := range root.Get("devDependencies").Entries() {
		if _, inherits := npmspec.Catalog(field.Value.Text()); inherits && root.Get("dependencies", field.Key) == nil {
			facts.Project.DevInherits = append(facts.Project.DevInherits, field.Key)
		}
	}
	addNPMCatalogs(facts, root)
	addNPMCatalogs(facts, root.Get("workspaces"))
	addNPMOverrides(facts, root.Get("overrides"), dep.Narrows)
	addYarnResolutions(facts, root.Get("resolutions"))
	addPNPMOverrides(facts, root.Get("pnpm", "overrides"))
	return nil
}

// addNPMFolders records the folders that are installed as packages. What an archive on this disk needs shows only in a lockfile.
func addNPMFolders(source dep.Source, facts *dep.Facts, table *tree.Node) {
	for _, field := range table.Entries() {
		spec := npmspec.Parse(field.Key, field.Value.Text())
		folder := strings.TrimPrefix(strings.TrimPrefix(spec.Range, "file:"), "portal:")
		switch {
		case !spec.Local:
		case spec.Origin == dep.URL:
			facts.Unlocked(field.Line, "a package is an archive on this disk, which is not opened: add a lockfile")
		case !strings.Contains(folder, ":"):
			facts.Project.Folders = append(facts.Project.Folders, manifest.Beside(source.Path, folder))
		}
	}
}

// addNPMCatalogs reads the keys that pnpm, Yarn and Bun share.
func addNPMCatalogs(facts *dep.Facts, holder *tree.Node) {
	addNPMDependencies(facts, holder.Get("catalog"), dep.Reference{Catalog: true})
	for _, catalog := range holder.Get("catalogs").Entries() {
		addNPMDependencies(facts, catalog.Value, dep.Reference{Catalog: true})
	}
}

func addNPMDependencies(facts *dep.Facts, table *tree.Node, like dep.Reference) {
	manifest.ExpectTable(facts, table)
	for _, field := range table.Entries() {
		spec := npmspec.Parse(field.Key, field.Value.Text())
		_, inherits := npmspec.Catalog(field.Value.Text())
		switch {
		case spec.Local || inherits || isNPMComment(field.Key):
		case !field.Value.Is(tree.Scalar):
			facts.Unreadable(field.Line, "this version is not a string")
		default:
			ref := like
			ref.Type, ref.Name, ref.Spec, ref.Origin = ecosystem.NPMPackage, spec.Name, spec.Range, spec.Origin
			if spec.Name != field.Key {
				ref.Alias = field.Key
			}
			facts.Add(field.KeyToken(), field.Value.Token().Suffix(ref.Spec), ref)
		}
	}
}

// isNPMComment knows the keys, such as "//", that people use because JSON has no comments.
func isNPMComment(key string) bool { return key == "" || key[0] == '/' || key[0] == '#' }
