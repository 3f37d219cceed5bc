package routes

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/internal/text"
)

// node is a file, a package or a page.
type node struct {
	kind nodeKind
	name string
}

type nodeKind uint8

const (
	fileNode nodeKind = iota
	packageNode
	pageNode
)

// use is an edge, seen from what is used. How is the verb of the sentence "by HOW it".
type use struct {
	by  node
	how string
}

// graph holds what the pages reach, and who uses each part.
type graph struct {
	*Project
	users map[node][]use
	// waiting are the files that are reached and not yet read.
	waiting []string
	// handlers are the files that answer each route with data, handled those routes, sorted, and bases their usual starts.
	handlers       map[string][]string
	handled, bases []string
	auto           []autoImports
	// lost are the imports that lead nowhere, each of which is one gap.
	lost map[string]bool
	// routed are the imports of a route table that only its routes use. Following them would join every page to every other.
	routed map[importOf]bool
	gaps   []report.Gap
}

// importOf is one import of one file.
type importOf struct{ file, specifier string }

func (g *graph) link(by node, how string, used node) {
	if _, known := g.users[used]; !known && used.kind == fileNode {
		g.waiting = append(g.waiting, used.name)
	}
	if by != used {
		g.users[used] = append(g.users[used], use{by, how})
	}
}

func (g *graph) linkFiles(by node, how string, files []string) {
	for _, file := range files {
		g.link(by, how, node{fileNode, file})
	}
}

// expand reads the waiting files, and then those that they reach.
func (g *graph) expand() {
	for len(g.waiting) > 0 {
		wave := slices.DeleteFunc(g.waiting, func(file string) bool {
			return !source.IsScript(file) && !source.IsComponent(file) && !source.IsStyle(file) && !strings.Contains(file, "postcssrc")
		})
		g.waiting = nil
		slices.Sort(wave)
		for _, file := range slices.Compact(wave) {
			g.read(file)
		}
	}
}

func (g *graph) read(file string) {
	content, err := text.Read(g.FS, file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		g.gap(file, "its imports were not followed: "+err.Error())
	}
	imports, err := source.ImportsOf(file, content)
	g.addImports(file, lists.Map(imports, func(i source.Import) string { return i.Specifier }))
	// An Astro page may import in script tags too, and a component without a script only in its markup.
	isWhole := err == nil && (source.IsScript(file) || len(imports) > 0 && path.Ext(file) != ".astro")
	g.addMentions(file, content, isWhole)
}

func (g *graph) addImports(file string, specifiers []string) {
	for _, specifier := range specifiers {
		if !g.follow(file, specifier) && !g.isGenerated(specifier) && !strings.Contains(specifier, "*") && !g.lost[specifier] {
			g.lost[specifier] = true
			g.gap(file, fmt.Sprintf("the import %q leads to no file in the repository, so what that imports is unknown", specifier))
		}
	}
}

// isGenerated is true of what the frameworks write from files that are in the graph already.
func (g *graph) isGenerated(specifier string) bool {
	return strings.HasPrefix(specifier, "#") && len(g.auto) > 0 ||
		slices.ContainsFunc([]string{"$types", "+types", "./build/"}, func(part string) bool { return strings.Contains(specifier, part) })
}

func (g *graph) follow(file, specifier string) bool {
	if g.routed[importOf{file, specifier}] {
		return true
	}
	to, by := g.Resolve(file, specifier), node{fileNode, file}
	// Prisma's client is generated from the schema.
	if len(to.Files) == 0 && strings.Contains(specifier, "prisma") && (to.Package == "" || to.Package == "@prisma/client") {
		to.Files = g.Glob("**/*.prisma")
	}
	g.linkFiles(by, "imports", to.Files)
	if to.Package != "" {
		g.link(by, "imports", node{packageNode, to.Package})
	}
	return len(to.Files) > 0 || to.Package != ""
}

// addMentions adds what a file uses without an import statement. If it was not parsed, all that looks like one counts.
func (g *graph) addMentions(file, content string, parsed bool) {
	specifiers := mentions(file, content)
	if !parsed && !source.IsStyle(file) {
		specifiers = append(specifiers, captures(looseImport(), content)...)
	}
	for _, specifier := range specifiers {
		g.follow(file, specifier)
	}
	by := node{fileNode, file}
	for _, address := range addresses(content) {
		g.linkFiles(by, "calls", g.calledBy(address))
		g.linkFiles(by, "names", g.assets(file, address))
	}
	for _, auto := range g.auto {
		if within(auto.dir, file) && !source.IsStyle(file) {
			g.linkFiles(by, "names", auto.usedBy(content))
		}
	}
}

func (g *graph) gap(file, reason string) {
	g.gaps = append(g.gaps, report.Gap{At: report.Location{File: file}, Reason: reason})
}
