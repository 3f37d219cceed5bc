package oci

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

const (
	osRelease      = "etc/os-release"
	usrOSRelease   = "usr/lib/os-release"
	alpineRelease  = "etc/alpine-release"
	debianVersion  = "etc/debian_version"
	dpkgStatus     = "var/lib/dpkg/status"
	apkInstalled   = "lib/apk/db/installed"
	usrAPKDatabase = "usr/lib/apk/db/installed"
	// distrolessStatus has a file for each package.
	distrolessStatus = "var/lib/dpkg/status.d/"
)

func isReleaseFile(name string) bool {
	return name == osRelease || name == usrOSRelease || name == alpineRelease || name == debianVersion
}

func isDpkgDatabase(name string) bool {
	return name == dpkgStatus || strings.HasPrefix(name, distrolessStatus) && !strings.HasSuffix(name, ".md5sums")
}

func isRPMDatabase(name string) bool {
	folder, base := path.Split(name)
	return (folder == "var/lib/rpm/" || folder == "usr/lib/sysimage/rpm/") && (base == "Packages" || base == "Packages.db" || base == "rpmdb.sqlite")
}

func isWanted(name string) bool {
	return isReleaseFile(name) || isDpkgDatabase(name) || name == apkInstalled || name == usrAPKDatabase || isRPMDatabase(name)
}

// leadsToWanted reports whether a wanted file could lie under a path.
func leadsToWanted(name string) bool {
	for _, file := range [...]string{osRelease, distrolessStatus, apkInstalled, usrAPKDatabase} {
		if rest, ok := strings.CutPrefix(file, name); ok && strings.HasPrefix(rest, "/") {
			return true
		}
	}
	return name == "."
}

// isComplete reports whether lower layers have nothing to add. A distroless image's packages are spread over all of them.
func isComplete(files map[string]string) bool {
	release := cmp.Or(files[osRelease], files[usrOSRelease])
	hasDatabase := cmp.Or(files[dpkgStatus], files[apkInstalled], files[usrAPKDatabase]) != ""
	for name := range files {
		if strings.HasPrefix(name, distrolessStatus) {
			return false
		}
	}
	return release != "" && !strings.Contains(release, "Distroless") && hasDatabase
}

func contentsOf(files map[string]string) (dep.ImageContents, error) {
	contents := dep.ImageContents{Reader: dep.ImageReader}
	contents.System, contents.Version = releaseOf(files)
	var debs []dep.SourcePackage
	hasRPM := false
	for _, name := range slices.Sorted(maps.Keys(files)) {
		hasRPM = hasRPM || isRPMDatabase(name)
		if !isDpkgDatabase(name) {
			continue
		}
		packages, err := parseDpkg(files[name])
		if err != nil {
			return contents, fmt.Errorf("%q: %w", name, err)
		}
		debs = append(debs, packages...)
	}
	apks, err := parseAPK(cmp.Or(files[apkInstalled], files[usrAPKDatabase]))
	switch {
	case len(debs) > 0 && (contents.System != "alpine" || len(apks) == 0):
		contents.Manager, contents.Packages = "deb", distinct(debs)
	case len(apks) > 0:
		contents.Manager, contents.Packages = "apk", distinct(apks)
	case hasRPM:
		contents.Manager = "rpm"
	}
	return contents, err
}

func distinct(packages []dep.SourcePackage) []dep.SourcePackage {
	slices.SortFunc(packages, func(a, b dep.SourcePackage) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Version, b.Version))
	})
	return slices.Compact(packages)
}

func releaseOf(files map[string]string) (system, version string) {
	for line := range strings.Lines(cmp.Or(files[osRelease], files[usrOSRelease])) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		switch value = strings.Trim(value, `"'`); key {
		case "ID":
			system = value
		case "VERSION_ID":
			version = value
		}
	}
	// Ubuntu, and Debian's testing, have a code name in debian_version.
	debian := strings.TrimSpace(files[debianVersion])
	switch {
	case system == "" && files[alpineRelease] != "":
		return "alpine", strings.TrimSpace(files[alpineRelease])
	case system == "" && debian != "" && strings.Trim(debian, "0123456789.") == "":
		return "debian", debian
	default:
		return system, version
	}
}

// stanzas yields the wanted fields of each block of lines. dpkg and apk both write KEY:VALUE, with an empty line after each package.
func stanzas(text string, wanted ...string) iter.Seq[map[string]string] {
	return func(yield func(map[string]string) bool) {
		fields, isOpen := map[string]string{}, false
		for line := range strings.Lines(text + "\n\n") {
			if strings.TrimRight(line, "\r\n") != "" {
				isOpen = true
				if key, value, _ := strings.Cut(line, ":"); slices.Contains(wanted, key) {
					fields[key] = strings.Clone(strings.TrimSpace(value))
				}
				continue
			}
			if isOpen && !yield(fields) {
				return
			}
			clear(fields)
			isOpen = false
		}
	}
}

var errDamaged = errors.New("a package in its database has no name or no version")

// parseDpkg reads `Source: NAME (VERSION)`, of which either part is left out where it is the binary package's.
func parseDpkg(text string) ([]dep.SourcePackage, error) {
	var packages []dep.SourcePackage
	for fields := range stanzas(text, "Package", "Version", "Source", "Status") {
		if status := fields["Status"]; strings.HasSuffix(status, " not-installed") || strings.HasSuffix(status, " config-files") {
			continue
		}
		if fields["Package"] == "" || fields["Version"] == "" {
			return nil, errDamaged
		}
		name, version, _ := strings.Cut(fields["Source"], "(")
		packages = append(packages, dep.SourcePackage{
			Name: cmp.Or(strings.TrimSpace(name), fields["Package"]), Version: cmp.Or(strings.Trim(version, " )"), fields["Version"]),
		})
	}
	return packages, nil
}

func parseAPK(text string) ([]dep.SourcePackage, error) {
	var packages []dep.SourcePackage
	for fields := range stanzas(text, "P", "V", "o") {
		if fields["P"] == "" || fields["V"] == "" {
			return nil, errDamaged
		}
		packages = append(packages, dep.SourcePackage{Name: cmp.Or(fields["o"], fields["P"]), Version: fields["V"]})
	}
	return packages, nil
}
