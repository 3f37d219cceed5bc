package golang

import (
	"cmp"
	"errors"
	"fmt"
	goversion "go/version"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// parseGoMod reads a file that is manifest and lockfile in one, and records no edges.
func parseGoMod(source dep.Source, facts *dep.Facts) error {
	file, err := modfile.Parse("go.mod", []byte(source.Text), keepGoVersion)
	if err != nil {
		return cmp.Or(tree.Conflict(source.Text), explainGoMod(err))
	}
	if file.Module == nil {
		// An empty go.mod is the usual way to keep a folder out of a module.
		if len(file.Require) == 0 {
			return nil
		}
		file.Module = &modfile.Module{}
	}
	manifest.DeclareProject(facts, dep.Artifact{Type: ecosystem.GoModule, Name: file.Module.Mod.Path}, "", false)
	facts.Lock = &dep.Lock{Type: ecosystem.GoModule, Importers: []dep.Importer{{Dir: "."}}}
	addGoRequirements(facts, file.Require)
	addGoReplacements(facts, file.Replace)
	if len(file.Require) > 0 && (file.Go == nil || goversion.Compare("go"+file.Go.Version, "go1.17") < 0) {
		facts.Unresolved(0, "before go 1.17 a go.mod leaves out most indirect modules: run `go mod tidy -go=1.17` to list them")
	}
	return nil
}

// keepGoVersion stops the library from rewriting or refusing a version, such as a branch's name.
func keepGoVersion(_, version string) (string, error) { return version, nil }

func explainGoMod(err error) error {
	if list, ok := errors.AsType[modfile.ErrorList](err); ok && len(list) > 0 {
		reason, _, _ := strings.Cut(list[0].Err.Error(), "\n")
		return fmt.Errorf("line %d: %s", list[0].Pos.Line, dep.WithoutCredentials(reason))
	}
	return err
}

func addGoRequirements(facts *dep.Facts, requirements []*modfile.Require) {
	lock, indexes := facts.Lock, map[module.Version]int32{}
	for _, require := range requirements {
		used, line := require.Mod, require.Syntax.Start.Line
		if _, known := indexes[used]; !known {
			indexes[used] = int32(len(lock.Packages))
			lock.Packages = append(lock.Packages, dep.Package{Name: used.Path, Version: used.Version, Span: dep.Span{Line: line}})
		}
		if !require.Indirect {
			facts.Add(line, dep.Reference{Artifact: dep.Artifact{Type: ecosystem.GoModule, Name: used.Path}, Spec: used.Version, Resolved: used.Version})
			lock.Importers[0].Needs = append(lock.Importers[0].Needs, dep.Need{Package: indexes[used], Forced: true})
		}
	}
}

// addGoReplacements leaves it to linking to apply them, since a workspace's modules share theirs.
func addGoReplacements(facts *dep.Facts, replacements []*modfile.Replace) {
	for _, replace := range replacements {
		with := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.GoModule, Name: replace.New.Path}, Spec: replace.New.Version}
		if with.Spec == "" {
			with.Name, with.Origin = "", dep.Folder
		}
		facts.AddOverride(replace.Syntax.Start.Line, dep.Override{Of: replace.Old.Path, Only: replace.Old.Version, With: with})
	}
}
