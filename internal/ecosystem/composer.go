package ecosystem

import (
	"strings"

	"github.com/blastradius/blastradius/internal/version"
)

// ComposerPackage is a PHP package, named VENDOR/NAME.
const ComposerPackage Type = "composer_package"

func composer() *Ecosystem {
	return &Ecosystem{
		Type: ComposerPackage, OSV: "Packagist", PURL: "composer", Versions: version.Composer(), MinorOfZeroBreaks: true, Canonical: strings.ToLower,
		CanName:    func(name string) bool { return IsPathName(name) && strings.Count(name, "/") == 1 },
		Installers: []string{"composer install"},
		Link:       LinkRules{Manifests: []string{"composer.json"}, ProjectsByName: true, InvitesPrereleases: " >=0-dev"},
	}
}
