package load

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
)

// setCopiesAside takes out the files that seem to belong to copies of other people's code, and gives a gap for each.
// They lie in the sub-folders of a folder called vendor that no tool has marked as its own.
// A manifest in that folder itself, or a lockfile further down, shows a project of the repository's own.
func (l Loader) setCopiesAside(paths []string) (own []string, copies []dep.File) {
	projects := map[string]bool{}
	for _, file := range paths {
		folder := path.Dir(file)
		if isVendor(folder) || vendorAbove(file) != "" && l.IsLockfile(file) {
			projects[folder] = true
		}
	}
	var aside Tree
	for _, file := range paths {
		if !isCopy(file, projects) {
			own = append(own, file)
			continue
		}
		format, _ := l.format(file)
		const reason = "is taken for a copy of other people's code, as it lies under vendor with no lockfile: name its folder to examine it"
		aside.skip(file, dep.Gap{Kind: report.GapSkipped, Types: format.Types, Reason: reason})
	}
	return own, aside.Skipped
}

// vendorAbove gives the nearest folder called vendor that holds the file; empty for none.
func vendorAbove(file string) string {
	at := strings.LastIndex("/"+file, "/vendor/")
	if at < 0 {
		return ""
	}
	return file[:at] + "vendor"
}

func isCopy(file string, projects map[string]bool) bool {
	vendor := vendorAbove(file)
	if vendor == "" {
		return false
	}
	for folder := path.Dir(file); len(folder) >= len(vendor); folder = path.Dir(folder) {
		if projects[folder] {
			return false
		}
	}
	return true
}
