package ecosystem

import (
	"strings"

	"github.com/blastradius/blastradius/internal/version"
)

// MavenPackage is a library for the JVM, named GROUP:ARTIFACT, whether Maven or Gradle fetches it.
const MavenPackage Type = "maven_package"

func maven() *Ecosystem {
	return &Ecosystem{
		Type: MavenPackage, OSV: "Maven", PURL: "maven", Separator: ":", Versions: version.Maven(),
		CanName:    func(name string) bool { return !strings.ContainsAny(name, "@/") },
		Installers: []string{"mvn install", "./mvnw verify", "gradle build", "./gradlew test"},
		Link:       LinkRules{Manifests: []string{"pom.xml", "build.gradle", "build.gradle.kts", "libs.versions.toml"}},
	}
}
