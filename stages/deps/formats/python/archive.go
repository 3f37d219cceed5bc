package python

import (
	"net/url"
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// cutArchiveEnding takes the ending off the name of a wheel or source archive.
func cutArchiveEnding(file string) (stem string, isArchive bool) {
	for _, ending := range []string{".whl", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".zip"} {
		stem, isArchive = strings.CutSuffix(file, ending)
		if isArchive {
			break
		}
	}
	return stem, isArchive
}

// archiveRelease reads NAME-VERSION-TAGS.whl and NAME-VERSION.tar.gz at the end of an address or path.
func archiveRelease(address string) (name, release string, ok bool) {
	address, _, _ = strings.Cut(address, "#")
	file, _ := url.PathUnescape(path.Base(strings.ReplaceAll(strings.TrimPrefix(address, "file:"), `\`, "/")))
	stem, isArchive := cutArchiveEnding(file)
	if strings.HasSuffix(file, ".whl") {
		name, release, _ = strings.Cut(stem, "-")
		release, _, _ = strings.Cut(release, "-")
	} else if dash := strings.LastIndexByte(stem, '-'); dash > 0 {
		name, release = stem[:dash], stem[dash+1:]
	}
	_, isVersion := ecosystem.PythonPackage.Versions().Parse(release)
	return name, release, isArchive && isVersion && name != ""
}

// withRelease gives a package that is installed from an archive the version in the archive's name.
func withRelease(ref dep.Reference, address string) dep.Reference {
	name, release, ok := archiveRelease(address)
	if !ok || ref.Origin != dep.URL || pythonReference(name, ref.Scope).Name != ref.Name {
		return ref
	}
	if dep.IsPyPIFile(address) {
		ref.Origin, ref.Spec = dep.Registry, "=="+release
	} else {
		ref.Resolved = release
	}
	return ref
}
