// Package swift reads Package.swift, Package.resolved and the packages of Xcode projects.
package swift

import (
	"cmp"
	"errors"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// Formats lists the lockfile and the manifests.
func Formats() []dep.Format {
	swift := manifest.Format("Package.swift", 2, ecosystem.SwiftPackage, parsePackage)
	swift.Match = func(file string) bool {
		kind, _ := ecosystem.OfManifest(file)
		return kind == ecosystem.SwiftPackage && strings.HasSuffix(file, ".swift")
	}
	return []dep.Format{
		lockfile.Format("Package.resolved", ecosystem.SwiftPackage, readResolved),
		dep.Named("project.pbxproj", 1, ecosystem.SwiftPackage, parseXcodeProject),
		swift,
	}
}

// nameOf takes a repository that is reached over SSH for a private one. It is not ok for a folder on this machine.
func nameOf(address string) (name string, origin dep.Origin, ok bool) {
	host, repository, ok := git.SplitRemote(address)
	if !strings.HasPrefix(address, "http") {
		origin = dep.PrivateRegistry
	}
	return strings.TrimPrefix(host, "www.") + "/" + repository, origin, ok
}

// readResolved reads versions 1 to 3. It gives no edges, since the lockfile has none.
func readResolved(b *lockfile.Builder) error {
	root, err := jsondoc.Parse(b.Text)
	if err != nil {
		return err
	}
	b.CheckVersion(root.Get("version"), 3)
	pins := cmp.Or(root.Get("pins"), root.Get("object", "pins"))
	if !pins.Is(tree.List) {
		return errors.New("it has no list of pins: run `swift package resolve`")
	}
	for _, pin := range pins.Elements() {
		address, version := manifest.FirstText(pin, "location", "repositoryURL"), pin.Get("state", "version")
		name, origin, isRemote := nameOf(address.Text())
		if !version.Is(tree.Scalar) {
			version, origin = pin.Get("state", "revision"), dep.Git
		}
		switch {
		case pin.Get("kind").Text() == "registry":
			b.Facts.Unreadable(pin.Line, "a package from a registry is not examined, since advisories name repositories")
		case address == nil || version.Text() == "":
			b.Missing(pin.Line)
		case isRemote:
			b.Offer(name, "", b.Add(address.Token(), version.Token(), dep.Package{Name: name, Version: version.Text(), Origin: origin}))
		}
	}
	return nil
}
