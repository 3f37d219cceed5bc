package source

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

// Workspace gives the folder of the repository's own package with a name; empty for none.
func (t *Tree) Workspace(name string) string { return t.workspaces()[name] }

// findWorkspaces maps the name of each package in the repository to its folder.
func (t *Tree) findWorkspaces() map[string]string {
	folders := map[string]string{}
	for _, file := range t.Paths {
		if path.Base(file) == "package.json" && t.JSON(file).Get("name").Text() != "" {
			folders[t.JSON(file).Get("name").Text()] = path.Dir(file)
		}
	}
	return folders
}

// inWorkspace gives all of a package's source when its entry is built and not committed.
func (t *Tree) inWorkspace(dir, subpath string) (files []string) {
	manifest := t.JSON(path.Join(dir, "package.json"))
	targets := []string{subpath, path.Join("src", subpath)}
	if subpath == "" {
		targets = slices.Concat(targets, Targets(manifest.Get("main")), Targets(manifest.Get("module")), Targets(manifest.Get("svelte")))
		if exports := manifest.Get("exports"); exports.Get(".") == nil {
			targets = append(targets, Targets(exports)...)
		}
	}
	for _, field := range manifest.Get("exports").Entries() {
		targets = append(targets, Alias{field.Key, Targets(field.Value)}.Apply(strings.TrimSuffix("./"+subpath, "/"))...)
	}
	for _, target := range joinAll(dir, targets) {
		files = append(files, t.candidates(target)...)
	}
	if len(files) == 0 && dir != "." {
		return slices.DeleteFunc(slices.Clone(t.Under(dir)), func(file string) bool { return !IsModule(file) && !IsStyle(file) })
	}
	return files
}
