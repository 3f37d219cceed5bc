package ecosystem

import "github.com/blastradius/blastradius/internal/version"

// PubPackage is a Dart or Flutter package.
const PubPackage Type = "pub_package"

func pub() *Ecosystem {
	return &Ecosystem{
		Type: PubPackage, OSV: "Pub", PURL: "pub", Versions: version.Pub(), MinorOfZeroBreaks: true, CanName: IsPlainName,
		Installers:  []string{"dart pub get", "flutter pub get"},
		InstalledIn: []string{".dart_tool", ".pub-cache"},
		Link:        LinkRules{Manifests: []string{"pubspec.yaml", "pubspec_overrides.yaml"}, SiblingAtAnyVersion: true, InvitesPrereleases: " >=0.0.0-0"},
	}
}
