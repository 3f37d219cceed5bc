package dep

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/ecosystem"
)

// ImageRef names an image. Spec is "tag", "tag@digest" or "@digest".
// The cbor keys in this file are the stored form: add new ones, and never reuse one.
type ImageRef struct {
	Name string `cbor:"1,keyasint"`
	Spec string `cbor:"2,keyasint"`
}

// Image is the image that a reference of that type pulls.
func (r Reference) Image() ImageRef { return ImageRef{r.Name, cmp.Or(r.Spec, r.Resolved, "latest")} }

// LastStage stands for the stage that a build makes when it is given no target. No stage can have this name.
const LastStage = "."

// IsBaseOf reports whether a build of the reference's Dockerfile starts from it. An empty target is the last stage.
func (r Reference) IsBaseOf(target string) bool {
	return slices.Contains(strings.Fields(r.BaseOf), cmp.Or(target, LastStage))
}

// Parts splits the spec. Either part may be empty.
func (r ImageRef) Parts() (tag, digest string) {
	tag, digest, _ = strings.Cut(r.Spec, "@")
	return tag, digest
}

// Artifact is the image whatever its tag.
func (r ImageRef) Artifact() Artifact { return Artifact{Type: ecosystem.DockerImage, Name: r.Name} }

func (r ImageRef) String() string {
	if r.Spec == "" || strings.HasPrefix(r.Spec, "@") {
		return r.Name + r.Spec
	}
	return r.Name + ":" + r.Spec
}

// ImageReader is raised when reading an image gives other contents, so that the cached ones are read again.
const ImageReader = 1

// ImageContents is what one digest holds, and so never changes.
type ImageContents struct {
	// Digest is empty for an archive that has none.
	Digest string `cbor:"1,keyasint,omitempty"`
	Reader int    `cbor:"2,keyasint"`
	// Platform is the one that was read, such as linux/amd64.
	Platform string `cbor:"3,keyasint,omitempty"`
	// System and Version are ID and VERSION_ID of os-release.
	System  string `cbor:"4,keyasint,omitempty"`
	Version string `cbor:"5,keyasint,omitempty"`
	// Manager is "deb", "apk" or "rpm"; empty when no package database was found.
	Manager  string          `cbor:"6,keyasint,omitempty"`
	Packages []SourcePackage `cbor:"7,keyasint,omitempty"`
}

// SourcePackage is what installed packages were built from.
type SourcePackage struct {
	Name    string `cbor:"1,keyasint"`
	Version string `cbor:"2,keyasint"`
}

// Release gives the type of the packages, and the release as OSV's records name it. It is not ok for a system that is not matched.
func (c ImageContents) Release() (kind ecosystem.Type, release string, ok bool) {
	numbers := strings.Split(c.Version, ".")
	switch {
	case c.System == "debian" && c.Manager == "deb" && c.Version != "":
		return ecosystem.DebPackage, numbers[0], true
	case c.System == "alpine" && c.Manager == "apk" && len(numbers) > 1:
		return ecosystem.APKPackage, "v" + numbers[0] + "." + numbers[1], true
	default:
		return "", "", false
	}
}

// KnownImage is what a reference stood for at one time.
type KnownImage struct {
	Ref      ImageRef      `cbor:"1,keyasint"`
	Contents ImageContents `cbor:"2,keyasint"`
	// ResolvedAt is when the registry last named this digest; zero for an archive.
	ResolvedAt time.Time `cbor:"-"`
	// Newer are the later tags of its line that were read too, newest first.
	Newer []string `cbor:"3,keyasint,omitempty"`
}
