package extract

import (
	"cmp"
	"errors"
	"fmt"
	goversion "go/version"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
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
	declareProject(facts, dep.Artifact{Type: dep.GoModule, Name: file.Module.Mod.Path}, "", false)
	modules := goModules{facts: facts, index: map[module.Version]int32{}, replace: map[module.Version]*modfile.Replace{}}
	for _, replace := range file.Replace {
		modules.replace[replace.Old] = replace
	}
	facts.Lock = &dep.Lock{Type: dep.GoModule, Importers: []dep.Importer{{Dir: "."}}}
	for _, require := range file.Require {
		modules.add(require)
	}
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

type goModules struct {
	facts   *dep.Facts
	index   map[module.Version]int32
	replace map[module.Version]*modfile.Replace
}

func (g goModules) add(require *modfile.Require) {
	used, line := require.Mod, require.Syntax.Start.Line
	if replace := cmp.Or(g.replace[used], g.replace[module.Version{Path: used.Path}]); replace != nil {
		used, line = replace.New, replace.Syntax.Start.Line
	}
	if used.Version == "" {
		return // A folder replaces it.
	}
	lock := g.facts.Lock
	if _, known := g.index[used]; !known {
		g.index[used] = int32(len(lock.Packages))
		lock.Packages = append(lock.Packages, dep.Package{Name: used.Path, Version: used.Version, Span: dep.Span{Line: line}})
	}
	if require.Indirect {
		return
	}
	ref := dep.Reference{Artifact: dep.Artifact{Type: dep.GoModule, Name: used.Path}, Spec: used.Version, Resolved: used.Version}
	if used.Path == require.Mod.Path {
		ref.Spec, line = require.Mod.Version, require.Syntax.Start.Line
	} else {
		ref.Alias = require.Mod.Path
	}
	g.facts.Add(line, ref)
	lock.Importers[0].Needs = append(lock.Importers[0].Needs, dep.Need{Package: g.index[used], Forced: true})
}
