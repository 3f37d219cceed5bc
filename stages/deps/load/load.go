// Package load finds repositories and reads their files into facts, reading only what changed.
package load

import (
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// Loader reads trees with a list of formats, of which the first to match a path reads it.
type Loader struct {
	Formats []dep.Format
	Exclude config.Exclusions
	// Details asks for the hashes and licences of locked packages.
	Details bool
	// POMs finds the POMs outside a repository; nil for none.
	POMs dep.POMSource
	// TrustOutside does not look whether those have changed since a file was read, which a hook has no time for.
	TrustOutside bool
}

// WithoutLockfiles gives a loader that finds nothing in a lockfile, for a question that they cannot answer.
func (l Loader) WithoutLockfiles() Loader {
	l.Formats = slices.Clone(l.Formats)
	for i, format := range l.Formats {
		if format.Lockfile {
			l.Formats[i].Parse = noFormat().Parse
		}
	}
	return l
}

// Reads reports whether a format reads the path, and the user has not excluded it.
func (l Loader) Reads(path string) bool {
	_, ok := l.format(path)
	return ok && !l.Exclude.Paths.MatchPath(path)
}

// HoldsPackages reports whether a file is a manifest or a lockfile of a package manager.
func (l Loader) HoldsPackages(file string) bool {
	format, _ := l.format(file)
	isPackage := func(name string) bool {
		return name != string(ecosystem.GitHubAction) && ecosystem.Type(name).OSV() != ""
	}
	return slices.ContainsFunc(format.Types.Names(), isPackage)
}

// IsLockfile reports whether a package manager writes a file.
func (l Loader) IsLockfile(file string) bool {
	format, _ := l.format(file)
	return format.Lockfile
}

func (l Loader) format(path string) (dep.Format, bool) {
	for _, format := range l.Formats {
		if format.Match(path) {
			return format, true
		}
	}
	return noFormat(), false
}

// noFormat finds nothing. It stands for a file that is in the index only for what an agent recorded there.
func noFormat() dep.Format {
	return dep.Format{Name: "recorded", Version: 1, Parse: func(dep.Source, *dep.Facts) error { return nil }}
}

// Known gives what an earlier run made a file's facts from; the zero value for a new file.
type Known map[string]dep.Inputs

// Change is how a tree differs from what was known of it.
type Change struct {
	// Read are the files that are new or changed, sorted by path.
	Read []dep.File
	// Gone are the known paths that are no longer part of the tree.
	Gone []string
}

// Tree reads a folder. No link in it is followed to the outside.
func (l Loader) Tree(tree Tree, known Known) (Change, error) {
	root, err := os.OpenRoot(tree.Dir)
	if err != nil {
		return Change{}, err
	}
	defer root.Close()
	l = l.recognising(root.FS(), tree.Within)
	change := l.Files(root.FS(), tree.Paths, tree.Skipped, known)
	for i, file := range change.Read {
		if slices.Contains(tree.Within, file.Path) && l.isNotUnderstood(file) {
			change.Read[i].Gaps = []dep.Gap{unknownFile()}
		}
	}
	return change, nil
}

// Files reads the given paths, less those that the repository's own settings exclude.
// Skipped files are taken as they are.
func (l Loader) Files(files fs.FS, paths []string, skipped []dep.File, known Known) Change {
	var settings dep.Settings
	if slices.Contains(paths, dep.SettingsFile) {
		settings = dep.Repository{Files: []dep.File{l.File(files, dep.SettingsFile)}}.Settings()
	}
	paths, copies := l.setCopiesAside(paths)
	skipped = slices.Concat(skipped, copies)
	present := map[string]bool{}
	paths = slices.DeleteFunc(slices.Concat(paths, l.recorded(files, known)), settings.ExcludedPaths.MatchPath)
	for _, path := range paths {
		present[path] = true
	}
	change := Change{Read: l.changed(files, paths, known)}
	for _, file := range skipped {
		if settings.ExcludedPaths.MatchPath(file.Path) || l.Exclude.Paths.MatchPath(file.Path) {
			continue
		}
		present[file.Path] = true
		if known[file.Path].Format != file.Inputs.Format {
			change.Read = append(change.Read, file)
		}
	}
	for path := range known {
		if !present[path] {
			change.Gone = append(change.Gone, path)
		}
	}
	slices.SortFunc(change.Read, func(a, b dep.File) int { return strings.Compare(a.Path, b.Path) })
	return change
}

// recorded lists the known files that no format reads, and that are still there.
func (l Loader) recorded(files fs.FS, known Known) []string {
	var paths []string
	unread := formatMark(noFormat())
	for path, inputs := range known {
		if inputs.Format != unread || l.Reads(path) {
			continue
		}
		if _, err := fs.Stat(files, path); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

func (l Loader) changed(files fs.FS, paths []string, known Known) []dep.File {
	read := make([]dep.File, len(paths))
	var group sync.WaitGroup
	var shared sync.Map
	workers := min(runtime.GOMAXPROCS(0), len(paths))
	queue := make(chan int, len(paths))
	for i := range paths {
		queue <- i
	}
	close(queue)
	for range workers {
		group.Go(func() {
			for i := range queue {
				if !l.isFresh(files, paths[i], known[paths[i]]) {
					read[i] = l.file(files, paths[i], nil, &shared)
				}
			}
		})
	}
	group.Wait()
	return slices.DeleteFunc(read, func(file dep.File) bool { return file.Path == "" })
}
