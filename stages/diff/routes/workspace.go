package routes

import (
	"path"
	"slices"
	"strings"
)

func splitPackage(specifier string) (name, rest string) {
	name, rest, _ = strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") {
		second, after, _ := strings.Cut(rest, "/")
		return name + "/" + second, after
	}
	return name, rest
}

// findWorkspaces maps the name of each package in the repository to its folder.
func (p *Project) findWorkspaces() map[string]string {
	folders := map[string]string{}
	for _, file := range p.paths {
		if path.Base(file) == "package.json" && p.json(file).Get("name").Text() != "" {
			folders[p.json(file).Get("name").Text()] = path.Dir(file)
		}
	}
	return folders
}

// inWorkspace gives all of a package's source when its entry is built and not committed.
func (p *Project) inWorkspace(dir, subpath string) (files []string) {
	manifest := p.json(path.Join(dir, "package.json"))
	targets := []string{subpath, path.Join("src", subpath)}
	if subpath == "" {
		targets = slices.Concat(targets, leaves(manifest.Get("main")), leaves(manifest.Get("module")), leaves(manifest.Get("svelte")))
		if exports := manifest.Get("exports"); exports.Get(".") == nil {
			targets = append(targets, leaves(exports)...)
		}
	}
	for _, field := range manifest.Get("exports").Entries() {
		targets = append(targets, alias{field.Key, leaves(field.Value)}.apply(strings.TrimSuffix("./"+subpath, "/"))...)
	}
	for _, target := range joinAll(dir, targets) {
		files = append(files, p.candidates(target)...)
	}
	if len(files) == 0 && dir != "." {
		return slices.DeleteFunc(slices.Clone(p.under(dir)), func(file string) bool { return !isModule(file) && !isStyle(file) })
	}
	return files
}
