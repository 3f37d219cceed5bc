package golang

import (
	"context"
	goversion "go/version"
	"path"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// companions lists the files that the go command refuses to build with once they are behind a go.mod.
func companions(c *relock.Copy) []string {
	names := []string{"go.sum"}
	for _, dependent := range dependentsOf(c) {
		names = append(names, c.Relative(dependent.Lockfile), c.Relative(dependent.InRepository("go.sum")))
	}
	if name, workspace := workspaceOf(c); workspace != nil {
		names = append(names, name)
	}
	return names
}

// dependentsOf gives the repository's modules that take this one from its folder, at first hand or not, each as a view of the same copy.
// A vendored one does not read that folder.
func dependentsOf(c *relock.Copy) (dependents []*relock.Copy) {
	takenBy := map[string][]string{}
	for _, file := range c.Facts {
		if path.Base(file.Path) != "go.mod" || isVendored(c, c.Relative(path.Dir(file.Path))) {
			continue
		}
		parsed, err := parseModule(c.Source(c.Relative(file.Path)))
		if err != nil {
			continue // The loader reports it.
		}
		for _, replace := range parsed.Replace {
			isRequired := slices.ContainsFunc(parsed.Require, func(r *modfile.Require) bool { return r.Mod.Path == replace.Old.Path })
			if taken := manifest.Beside(file.Path, replace.New.Path+"/go.mod"); replace.New.Version == "" && isRequired {
				takenBy[taken] = append(takenBy[taken], file.Path)
			}
		}
	}
	reached := []string{c.Lockfile}
	for i := 0; i < len(reached); i++ {
		for _, file := range takenBy[reached[i]] {
			if !slices.Contains(reached, file) {
				view := *c
				view.Lockfile = file
				reached, dependents = append(reached, file), append(dependents, &view)
			}
		}
	}
	return dependents
}

// workspaceOf gives the nearest go.work that uses the module; nil for none.
func workspaceOf(c *relock.Copy) (name string, workspace *modfile.WorkFile) {
	for dir := range manifest.FoldersAbove(c.Lockfile) {
		name = c.Relative(path.Join(dir, "go.work"))
		workspace, err := modfile.ParseWork(name, []byte(c.Source(name)), keepGoVersion)
		if err == nil && slices.ContainsFunc(workspace.Use, func(use *modfile.Use) bool { return path.Join(dir, use.Path, "go.mod") == c.Lockfile }) {
			return name, workspace
		}
	}
	return "", nil
}

// raiseWorkspace keeps the go line of go.work from falling below the module's, if only from 1.23.0 to 1.23.
func raiseWorkspace(ctx context.Context, c *relock.Copy) error {
	name, workspace := workspaceOf(c)
	if workspace == nil {
		return nil
	}
	if err := c.Take(name); err != nil {
		return err
	}
	if needed := goLine(c); workspace.Go != nil && goversion.Compare("go"+workspace.Go.Version, "go"+needed) < 0 {
		return runGo(ctx, c, "work", "edit", "-go="+needed, c.OnDisk(name))
	}
	return nil
}
