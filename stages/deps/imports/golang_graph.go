package imports

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
)

// goGraph is the packages that one module loads.
type goGraph struct {
	sources []dep.GoSource
	// reached says, by import path, which of the module's own lines first leads to a package.
	reached map[string]report.Import
	// byModule lists the reached packages of each module, under both its names if it replaces another.
	byModule map[string][]string
	// missing are the packages that production code imports and whose source is not at hand.
	missing []string
	hasCode bool
	// release is that of the standard library whose imports were followed; empty for none.
	release string
	failure error
}

func (g *goGraph) isWhole() bool { return g.hasCode && len(g.missing) == 0 }

// graphOf downloads what is missing if it may, and then looks again.
func (f Finder) graphOf(ctx context.Context, own *ownCode, sources []dep.GoSource) *goGraph {
	graph := f.walk(own, sources)
	if len(graph.missing) == 0 || f.code.Download == nil {
		return graph
	}
	absent := slices.DeleteFunc(slices.Clone(sources), func(s dep.GoSource) bool { return s.Module == "" || f.isCached(s) })
	if len(absent) == 0 {
		return graph
	}
	err := f.code.Download(ctx, absent)
	graph = f.walk(own, sources)
	graph.failure = err
	return graph
}

// walk follows production code first, so that what is left to tests and tools is theirs alone.
func (f Finder) walk(own *ownCode, sources []dep.GoSource) *goGraph {
	g := &goGraph{sources: sources, reached: map[string]report.Import{}, byModule: map[string][]string{}, release: f.goRoot().release}
	if len(sources) == 0 {
		return g
	}
	w := walker{Finder: f, graph: g, own: own, byPath: map[string]dep.GoSource{}, vendor: own.vendorOf(sources[0].Folder)}
	for _, s := range sources {
		w.byPath[s.Path] = s
	}
	var production, tests []ownImport
	for _, p := range own.packagesOf(sources[0].Folder) {
		g.hasCode = g.hasCode || p.hasCode
		production, tests = append(production, p.imports...), append(tests, p.testImports...)
	}
	w.visitOwn(production, report.Imported)
	w.visitOwn(tests, report.OnlyTestsImport)
	return g
}

type walker struct {
	Finder
	graph  *goGraph
	own    *ownCode
	byPath map[string]dep.GoSource
	// vendor is the folder of the vendored packages; empty for none.
	vendor string
}

// visitOwn notes each direct import before it follows any, and follows the module's own packages last.
// So a package is placed at the line that names it, or else at the line that leaves the module.
func (w walker) visitOwn(imports []ownImport, by report.Importer) {
	var others, own []ownImport
	for _, imported := range imports {
		if _, isReached := w.graph.reached[imported.path]; isReached {
			continue
		}
		w.graph.reached[imported.path] = report.Import{By: by, At: imported.at}
		if strings.HasPrefix(imported.path, w.graph.sources[0].Path) {
			own = append(own, imported)
		} else {
			others = append(others, imported)
		}
	}
	for _, imported := range slices.Concat(others, own) {
		w.follow(imported.path, report.Import{By: by, At: imported.at, Through: imported.path})
	}
}

func (w walker) follow(name string, origin report.Import) {
	imports, isFound := w.importsOf(name)
	if !isFound && origin.By == report.Imported {
		w.graph.missing = append(w.graph.missing, name)
	}
	for _, next := range imports {
		if _, isReached := w.graph.reached[next]; !isReached {
			w.graph.reached[next] = origin
			w.follow(next, origin)
		}
	}
}

// importsOf looks in each module whose path the package's starts with, longest first, as the go command does.
func (w walker) importsOf(name string) ([]string, bool) {
	hasModule := false
	for prefix := name; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		s, isModule := w.byPath[prefix]
		if !isModule {
			continue
		}
		hasModule = true
		if imports, isFound := w.importsIn(s, name); isFound {
			w.graph.byModule[s.Path] = append(w.graph.byModule[s.Path], name)
			if s.Module != s.Path {
				w.graph.byModule[s.Module] = append(w.graph.byModule[s.Module], name)
			}
			return imports, true
		}
	}
	if first, _, _ := strings.Cut(name, "/"); !hasModule && !strings.Contains(first, ".") {
		return w.standardImports(name), true
	}
	return nil, false
}

func (w walker) importsIn(s dep.GoSource, name string) ([]string, bool) {
	within := strings.TrimPrefix(strings.TrimPrefix(name, s.Path), "/")
	if s.Folder != "" {
		return w.own.importsIn(path.Join(s.Folder, within))
	}
	if w.vendor != "" {
		// A vendored package belongs to the module with the longest path, which is the first that is tried.
		if imports, isFound := w.own.vendored(path.Join(w.vendor, name)); isFound {
			return imports, true
		}
	}
	return w.cachedImports(s, within)
}
