package agent

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/command/recognise"
	"github.com/blastradius/blastradius/stages/deps/link"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// Install is a command that fetches packages.
type Install = recognise.Install

// Installs lists what a shell line would fetch. It runs no part of the line.
func Installs(ctx context.Context, line, dir, userFolder string) []Install {
	return recognise.Installs(ctx, line, dir, userFolder)
}

// InstalledMalware is what an install that names no package would bring into the visited folder.
func (v *Visit) InstalledMalware(ctx context.Context, install Install) ([]report.Finding, error) {
	s, pins := v.subject(), []dep.Pin(nil)
	if install.Requirements == "" {
		pins = v.folderPins(install.Type)
	} else {
		files, err := v.requirementFiles(install.Requirements)
		if err != nil {
			return nil, err
		}
		pins = link.Repository(dep.Repository{Name: s.Repository, Files: files}).Pins
	}
	evaluator, _, err := v.Advisories.Fetch(ctx, s.Wanting(pins), false)
	if err != nil {
		return nil, err
	}
	return malwareIn(evaluator, s.Repository, pins), nil
}

// folderPins are those of the visited folder, of the folders above it, and of the members of their workspaces.
// A .NET solution takes in the projects below it.
func (v *Visit) folderPins(kind ecosystem.Type) []dep.Pin {
	roots := slices.DeleteFunc(slices.Clone(v.files), func(file dep.File) bool {
		return file.Project == nil || len(file.Project.Members) == 0 || !load.OnTheWay(file.Path, v.within)
	})
	return slices.DeleteFunc(slices.Clone(v.subject().Pins), func(pin dep.Pin) bool {
		file := cmp.Or(pin.Lockfile, pin.File)
		isMember := func(root dep.File) bool {
			below, isBelow := strings.CutPrefix(path.Dir(file), strings.TrimSuffix(root.Path, path.Base(root.Path)))
			return isBelow && link.ListsMember(root.Project.Members, below)
		}
		isInSolution := kind == ecosystem.NuGetPackage && load.OnTheWay(v.Path("solution"), path.Dir(file))
		return pin.Type != kind || !isInSolution && !load.OnTheWay(file, v.within) && !slices.ContainsFunc(roots, isMember)
	})
}

// requirementFiles reads a file of the visited folder as pip would, whatever it is called, with those that it includes.
func (v *Visit) requirementFiles(name string) ([]dep.File, error) {
	root, err := os.OpenRoot(v.Top)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	loader := v.Index.Loader
	command := loader.FileAs(root.FS(), v.Path("requirements of the command.txt"), "-r "+name)
	files := map[string]dep.File{}
	var add func(dep.File)
	add = func(file dep.File) {
		files[file.Path] = file
		if file.Project == nil {
			return
		}
		for _, included := range slices.Concat(file.Project.Includes, file.Project.PinnedBy) {
			if _, seen := files[included]; !seen {
				add(loader.File(root.FS(), included))
			}
		}
	}
	add(command)
	return slices.SortedFunc(maps.Values(files), func(a, b dep.File) int { return strings.Compare(a.Path, b.Path) }), nil
}
