package golang

import (
	"errors"
	"fmt"
	goversion "go/version"
	"io/fs"
	"path"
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
		return explainGoMod(err)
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
	addGoRequirements(source, facts, file.Require)
	addGoReplacements(source, facts, file.Replace)
	implyRelease(source, facts, file.Go, file.Toolchain)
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

func addGoRequirements(source dep.Source, facts *dep.Facts, requirements []*modfile.Require) {
	lines := tree.Lines{Text: source.Text}
	lock, indexes := facts.Lock, map[module.Version]int32{}
	for _, require := range requirements {
		used := require.Mod
		name, version := lastModule(&lines, require.Syntax, used)
		if _, known := indexes[used]; !known {
			indexes[used] = int32(len(lock.Packages))
			lock.Packages = append(lock.Packages, dep.Package{Name: used.Path, Version: used.Version, Span: facts.Locator.Span(name, version)})
		}
		if !require.Indirect {
			facts.Add(name, version, dep.Reference{Artifact: dep.Artifact{Type: ecosystem.GoModule, Name: used.Path}, Spec: used.Version, Resolved: used.Version})
			lock.Importers[0].Needs = append(lock.Importers[0].Needs, dep.Need{Package: indexes[used], Forced: true})
		}
	}
}

// addGoReplacements leaves it to linking to apply them, since a workspace's modules share theirs.
func addGoReplacements(source dep.Source, facts *dep.Facts, replacements []*modfile.Replace) {
	lines := tree.Lines{Text: source.Text}
	for _, replace := range replacements {
		with := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.GoModule, Name: replace.New.Path}, Spec: replace.New.Version}
		if with.Spec == "" {
			with.Name, with.Origin = "", dep.Folder
			if folder := path.Join(path.Dir(source.Path), replace.New.Path); fs.ValidPath(folder) && !path.IsAbs(replace.New.Path) {
				with.Subpath = folder
			}
		}
		name, version := lastModule(&lines, replace.Syntax, replace.New)
		facts.AddOverride(name, version, dep.Override{Of: replace.Old.Path, Only: replace.Old.Version, With: with})
	}
}

// lastModule gives the tokens of the path and version that end a directive.
func lastModule(lines *tree.Lines, directive *modfile.Line, named module.Version) (name, version tree.Token) {
	const quotesAndSpace = "\"` \t"
	written := lines.Token(directive.Start.Byte, directive.End.Byte).Trim(quotesAndSpace)
	version = written.Suffix(named.Version)
	before := written.Slice(0, len(written.Text)-len(version.Text))
	return before.Trim(quotesAndSpace).Suffix(named.Path), version
}
