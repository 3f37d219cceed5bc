package ecosystem

import "github.com/blastradius/blastradius/internal/version"

// The packages of an image's operating system, named by their source package.
const (
	DebPackage Type = "deb_package"
	APKPackage Type = "apk_package"
)

func debian() *Ecosystem {
	return &Ecosystem{Type: DebPackage, OSV: "Debian", PURL: "deb", Distribution: "debian", Versions: version.Debian(), CanName: IsPlainName}
}

func alpine() *Ecosystem {
	return &Ecosystem{Type: APKPackage, OSV: "Alpine", PURL: "apk", Distribution: "alpine", Versions: version.Alpine(), CanName: IsPlainName}
}

// IsOfImages reports whether the type's packages are found in images, and in no repository's files.
func (t Type) IsOfImages() bool { return Of(t).Distribution != "" }
