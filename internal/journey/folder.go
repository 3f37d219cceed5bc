// Package journey holds the nouns of plain-English browser tests, and reads their files.
package journey

import (
	"os"
	"path"
	"path/filepath"
	"slices"
)

// The folder's name, and the name of blastproof's, which is read as it is.
const (
	FolderName       = ".blastradius"
	LegacyFolderName = ".blastproof"
)

// What the folder holds.
const (
	ConfigFile    = "config.yaml"
	TestsFolder   = "tests"
	ReplayFolder  = "replay"
	ReportsFolder = "reports"
	ObservedFile  = "observed.json"
	SessionFile   = ".auth-state.json"
)

// Folder is where a project keeps its journeys.
type Folder struct {
	// Project is the absolute path of the folder that holds this one.
	Project string
	Name    string
}

// FindFolder looks in an absolute folder and above it, as far as the top of its repository.
func FindFolder(dir string) (Folder, bool) {
	for {
		for _, name := range []string{FolderName, LegacyFolderName} {
			if folder := (Folder{dir, name}); exists(folder.Path(ConfigFile)) {
				return folder, true
			}
		}
		if exists(filepath.Join(dir, ".git")) || filepath.Dir(dir) == dir {
			return Folder{}, false
		}
		dir = filepath.Dir(dir)
	}
}

// Path is the absolute path of something in the folder.
func (f Folder) Path(parts ...string) string {
	return filepath.Join(f.Project, filepath.FromSlash(f.File(parts...)))
}

// File is the path from the project of something in the folder, with "/".
func (f Folder) File(parts ...string) string {
	return path.Join(slices.Concat([]string{f.Name}, parts)...)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
