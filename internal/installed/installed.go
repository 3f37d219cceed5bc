// Package installed finds the copies of npm, Go and Python packages that are on this machine. It runs nothing.
package installed

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/text"
)

// Copy is one version of a package in a folder.
type Copy struct {
	Dir, Version string
	// record is the list of a Python distribution's files, which share Dir with those of others.
	record string
}

// Paths lists the package's files, relative to Dir.
func (c Copy) Paths() (paths []string, err error) {
	if c.record != "" {
		listed, err := text.Read(os.DirFS(c.Dir), c.record)
		for line := range strings.Lines(listed) {
			if file, _, _ := strings.Cut(line, ","); fs.ValidPath(file) {
				paths = append(paths, file)
			}
		}
		return paths, err
	}
	err = fs.WalkDir(os.DirFS(c.Dir), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "node_modules" {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() {
			paths = append(paths, file)
		}
		return err
	})
	return paths, err
}

// Place is where packages are looked for: in Dir and the folders above it as far as Top, and in Go's module cache.
type Place struct{ Top, Dir, GoCache string }

// Copies lists the copies of a package, nearest first. Folder is its name under node_modules, which an alias changes.
// Caches that hold many versions are asked only for the one given.
func (p Place) Copies(artifact dep.Artifact, folder, version string) (copies []Copy) {
	if !filepath.IsLocal(folder) || !filepath.IsLocal(artifact.Name) || strings.ContainsAny(version, `/\`) {
		return nil
	}
	for dir := p.Dir; ; dir = filepath.Dir(dir) {
		switch artifact.Type {
		case ecosystem.NPMPackage:
			copies = append(copies, nodeCopies(dir, artifact.Name, folder, version)...)
		case ecosystem.GoModule:
			copies = append(copies, vendoredCopies(dir, artifact.Name)...)
		case ecosystem.PythonPackage:
			copies = append(copies, pythonCopies(dir, artifact)...)
		}
		if below, err := filepath.Rel(p.Top, dir); err != nil || below == "." || !filepath.IsLocal(below) {
			break
		}
	}
	if artifact.Type == ecosystem.GoModule {
		// The cache has whole modules, and vendor only the packages that are used.
		return append(p.cachedModule(artifact.Name, version), copies...)
	}
	return copies
}

// nodeCopies also looks in pnpm's store, where an earlier version may still lie.
func nodeCopies(dir, name, folder, version string) (copies []Copy) {
	modules := filepath.Join(dir, "node_modules")
	candidates := []string{filepath.Join(modules, folder)}
	if version != "" {
		candidates = append(candidates, filepath.Join(modules, ".pnpm", strings.ReplaceAll(name, "/", "+")+"@"+version, "node_modules", name))
	}
	for _, candidate := range candidates {
		target, err := filepath.EvalSymlinks(candidate)
		if err != nil {
			continue
		}
		content, _ := text.Read(os.DirFS(target), "package.json")
		if manifest, _ := jsondoc.Parse(content); manifest.Get("name").Text() == name {
			copies = append(copies, Copy{Dir: target, Version: manifest.Get("version").Text()})
		}
	}
	return copies
}

func vendoredCopies(dir, name string) []Copy {
	listed, _ := text.Read(os.DirFS(dir), "vendor/modules.txt")
	for line := range strings.Lines(listed) {
		if fields := strings.Fields(line); len(fields) == 3 && fields[0] == "#" && fields[1] == name {
			return existing(Copy{Dir: filepath.Join(dir, "vendor", name), Version: fields[2]})
		}
	}
	return nil
}

func (p Place) cachedModule(name, version string) []Copy {
	escapedName, nameErr := module.EscapePath(name)
	escapedVersion, err := module.EscapeVersion(version)
	if p.GoCache == "" || nameErr != nil || err != nil {
		return nil
	}
	return existing(Copy{Dir: filepath.Join(p.GoCache, escapedName+"@"+escapedVersion), Version: version})
}

func existing(found Copy) []Copy {
	if _, err := os.Stat(found.Dir); err != nil {
		return nil
	}
	return []Copy{found}
}

// pythonCopies looks in the virtual environments that have a usual name.
func pythonCopies(dir string, artifact dep.Artifact) (copies []Copy) {
	var records []string
	for _, environment := range []string{".venv", "venv"} {
		posix, _ := fs.Glob(os.DirFS(dir), environment+"/lib/*/site-packages/*.dist-info")
		windows, _ := fs.Glob(os.DirFS(dir), environment+"/Lib/site-packages/*.dist-info")
		records = slices.Concat(records, posix, windows)
	}
	for _, info := range records {
		name, version, _ := strings.Cut(strings.TrimSuffix(filepath.Base(info), ".dist-info"), "-")
		if (dep.Artifact{Type: artifact.Type, Name: name}).Canonical() == artifact.Canonical() {
			copies = append(copies, Copy{Dir: filepath.Join(dir, filepath.Dir(info)), Version: version, record: filepath.Base(info) + "/RECORD"})
		}
	}
	return copies
}
