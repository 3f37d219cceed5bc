package ecosystem

import (
	"strings"

	"github.com/blastradius/blastradius/internal/version"
)

// SwiftPackage is named by its repository's URL, without the scheme and ".git".
const SwiftPackage Type = "swift_package"

func swift() *Ecosystem {
	return &Ecosystem{
		Type: SwiftPackage, OSV: "SwiftURL", PURL: "swift", Versions: version.Swift(), Canonical: normalizeSwift, CanName: IsPathName,
		Installers:  []string{"swift package resolve"},
		InstalledIn: []string{"SourcePackages"},
		Link: LinkRules{
			Manifests: []string{"Package.swift", "project.pbxproj"}, InvitesPrereleases: " >=0.0.0-0",
			IsVariant: func(name string) bool {
				return strings.HasPrefix(name, "Package@swift-") && strings.HasSuffix(name, ".swift")
			},
		},
	}
}

// normalizeSwift also takes a whole URL, as people and a few of OSV's records give it.
func normalizeSwift(name string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(name), "https://"), ".git")
}
