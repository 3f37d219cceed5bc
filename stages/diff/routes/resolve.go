package routes

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/glob"
)

// resolution is where an import leads. With neither files nor a package, it leads to something that is not committed.
type resolution struct {
	files []string
	pkg   string
}

// resolve finds every file that an import could mean, with no node_modules and no generated config.
func (p *Project) resolve(importer, specifier string) resolution {
	specifier, _, _ = strings.Cut(specifier, "?")
	dir := path.Dir(importer)
	if specifier == "" || strings.Contains(specifier, "//") || strings.HasPrefix(specifier, "data:") {
		return resolution{pkg: "an address"}
	} else if _, installed, ok := strings.Cut(specifier, "node_modules/"); ok {
		name, _ := splitPackage(installed)
		return resolution{pkg: name}
	} else if specifier[0] == '.' {
		return resolution{files: p.candidates(path.Join(dir, specifier))}
	}
	var files []string
	if !isScript(importer) && specifier[0] != '/' && (isStyle(importer) || path.Ext(specifier) != "") {
		files = p.candidates(path.Join(dir, specifier))
	}
	aliased := false
	for _, folder := range upward(dir, ".") {
		if specifier[0] == '/' {
			files = slices.Concat(files, p.candidates(path.Join(folder, specifier)), p.candidates(path.Join(folder, "public", specifier)))
		}
		for _, a := range p.aliasesIn(folder) {
			for _, target := range a.apply(specifier) {
				files, aliased = append(files, p.candidates(target)...), aliased || a.pattern != "*"
			}
		}
	}
	name, rest := splitPackage(strings.TrimPrefix(specifier, "~"))
	switch workspace := p.workspaces()[name]; {
	case len(files) > 0:
		return resolution{files: files}
	case workspace != "":
		return resolution{p.inWorkspace(workspace, rest), name}
	case name == "" || name[0] == '#' || strings.HasPrefix(specifier, "@/") || aliased && !strings.Contains(name, ":"):
		return resolution{files: p.guess(importer, specifier)}
	default:
		return resolution{pkg: name}
	}
}

func (p *Project) aliasesIn(dir string) []alias {
	aliases, done := p.aliases[dir]
	if !done {
		aliases = p.aliasesAt(dir)
		p.aliases[dir] = aliases
	}
	return aliases
}

// guess takes an alias that no config explains to stand for any folder of the importer's package.
func (p *Project) guess(importer, specifier string) (files []string) {
	if _, rest, ok := strings.Cut(specifier, "/"); ok && specifier[0] != '/' {
		for _, folder := range upward(path.Dir(importer), ".") {
			files = slices.Concat(files, p.candidates(path.Join(folder, rest)), p.candidates(path.Join(folder, "src", rest)))
		}
	}
	return files
}

// candidates adds the extensions and index files that bundlers try. A target may be a glob.
func (p *Project) candidates(target string) (files []string) {
	if strings.Contains(target, "*") {
		return p.glob(target)
	} else if p.has(target) {
		return []string{target}
	}
	names := []string{target, path.Join(target, "index"), path.Join(path.Dir(target), "_"+path.Base(target)), path.Join(target, "_index")}
	if isScript(target) {
		names = append(names, strings.TrimSuffix(target, path.Ext(target)))
	}
	for _, name := range names {
		for _, file := range p.withPrefix(name + ".") {
			if rest := file[len(name):]; rest == path.Ext(file) && rest != ".md" && rest != ".html" || rest == ".d.ts" {
				files = append(files, file)
			}
		}
	}
	return files
}

// glob matches a pattern whose brackets are those of route folders.
func (p *Project) glob(pattern string) (files []string) {
	fixed := pattern
	if at := strings.IndexAny(pattern, "*{"); at >= 0 {
		fixed = pattern[:at]
	}
	for _, file := range p.withPrefix(fixed) {
		if glob.MatchBracketed(pattern, file) {
			files = append(files, file)
		}
	}
	return files
}
