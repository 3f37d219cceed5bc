package source

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/glob"
)

// Resolution is where an import leads. With neither files nor a package, it leads to something that is not committed.
type Resolution struct {
	Files   []string
	Package string
}

// Resolve finds every file that an import could mean, with no node_modules and no generated config.
func (t *Tree) Resolve(importer, specifier string) Resolution {
	specifier, _, _ = strings.Cut(specifier, "?")
	dir := path.Dir(importer)
	if specifier == "" || strings.Contains(specifier, "//") || strings.HasPrefix(specifier, "data:") {
		return Resolution{Package: "an address"}
	}
	if _, installed, ok := strings.Cut(specifier, "node_modules/"); ok {
		name, _ := splitPackage(installed)
		return Resolution{Package: name}
	}
	if specifier[0] == '.' {
		return Resolution{Files: t.candidates(path.Join(dir, specifier))}
	}
	var files []string
	if !IsScript(importer) && specifier[0] != '/' && (IsStyle(importer) || path.Ext(specifier) != "") {
		files = t.candidates(path.Join(dir, specifier))
	}
	aliased := false
	for _, folder := range Upward(dir, ".") {
		if specifier[0] == '/' {
			files = slices.Concat(files, t.candidates(path.Join(folder, specifier)), t.candidates(path.Join(folder, "public", specifier)))
		}
		for _, a := range t.aliasesIn(folder) {
			for _, target := range a.Apply(specifier) {
				files = append(files, t.candidates(target)...)
				aliased = aliased || a.Pattern != "*"
			}
		}
	}
	name, rest := splitPackage(strings.TrimPrefix(specifier, "~"))
	switch workspace := t.workspaces()[name]; {
	case len(files) > 0:
		return Resolution{Files: files}
	case workspace != "":
		return Resolution{t.inWorkspace(workspace, rest), name}
	case name == "" || name[0] == '#' || strings.HasPrefix(specifier, "@/") || aliased && !strings.Contains(name, ":"):
		return Resolution{Files: t.guess(importer, specifier)}
	default:
		return Resolution{Package: name}
	}
}

func (t *Tree) aliasesIn(dir string) []Alias {
	aliases, done := t.aliases[dir]
	if !done {
		aliases = t.aliasesAt(dir)
		t.aliases[dir] = aliases
	}
	return aliases
}

// guess takes an alias that no config explains to stand for any folder of the importer's package.
func (t *Tree) guess(importer, specifier string) (files []string) {
	if _, rest, ok := strings.Cut(specifier, "/"); ok && specifier[0] != '/' {
		for _, folder := range Upward(path.Dir(importer), ".") {
			files = slices.Concat(files, t.candidates(path.Join(folder, rest)), t.candidates(path.Join(folder, "src", rest)))
		}
	}
	return files
}

// candidates adds the extensions and index files that bundlers try. A target may be a glob.
func (t *Tree) candidates(target string) (files []string) {
	if strings.Contains(target, "*") {
		return t.Glob(target)
	} else if t.Has(target) {
		return []string{target}
	}
	names := []string{target, path.Join(target, "index"), path.Join(path.Dir(target), "_"+path.Base(target)), path.Join(target, "_index")}
	if IsScript(target) {
		names = append(names, strings.TrimSuffix(target, path.Ext(target)))
	}
	for _, name := range names {
		for _, file := range t.WithPrefix(name + ".") {
			if rest := file[len(name):]; rest == path.Ext(file) && rest != ".md" && rest != ".html" || IsDeclaration(file) && rest == ".d"+path.Ext(file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// Glob lists the paths that match a pattern. Brackets are literal, as in the route folder [id].
func (t *Tree) Glob(pattern string) (files []string) {
	fixed := pattern
	if at := strings.IndexAny(pattern, "*{"); at >= 0 {
		fixed = pattern[:at]
	}
	for _, file := range t.WithPrefix(fixed) {
		if glob.MatchBracketed(pattern, file) {
			files = append(files, file)
		}
	}
	return files
}
