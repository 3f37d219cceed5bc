package load

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
)

// isInstalled knows, by its path alone, a folder in which a tool keeps other people's code.
func isInstalled(folder string) bool {
	parent, name := path.Split(folder)
	switch name {
	case ".git":
		return true
	case "github.com", "golang.org", "gopkg.in", "bundle", "cache":
		return isVendor(parent)
	default:
		return slices.ContainsFunc(ecosystem.All(), func(e *ecosystem.Ecosystem) bool { return slices.Contains(e.InstalledIn, name) })
	}
}

func isVendor(folder string) bool { return path.Base(folder) == "vendor" }

// markedAsInstalled gives the folder, ending in "/", that a file shows to be filled by a tool; empty for none.
func markedAsInstalled(folder, name string) string {
	switch {
	case (name == "modules.txt" || name == "autoload.php") && isVendor(folder):
		return folder
	case name == ".cargo-checksum.json" && isVendor(path.Join(folder, "..")):
		return folder
	case name == "pyvenv.cfg":
		// A project may be its own virtual environment. Packages put manifests only here and in site-packages.
		return folder + "share/"
	default:
		return ""
	}
}

// Select keeps the paths that a format reads and that lie in no installed folder.
func (l Loader) Select(paths []string) []string {
	marked := map[string]bool{}
	for _, file := range paths {
		marked[markedAsInstalled(path.Split(file))] = true
	}
	return slices.DeleteFunc(paths, func(file string) bool { return !l.Reads(file) || liesInInstalled(file, marked) })
}

func liesInInstalled(file string, marked map[string]bool) bool {
	for end := strings.LastIndexByte(file, '/'); end > 0; end = strings.LastIndexByte(file[:end], '/') {
		if marked[file[:end+1]] || isInstalled(file[:end]) {
			return true
		}
	}
	return false
}
