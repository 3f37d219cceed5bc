// Package gradle reads Gradle's lockfiles, its version catalogs, and the literal coordinates in its scripts. It runs nothing.
package gradle

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// Formats lists the lockfiles, catalogs and scripts.
func Formats() []dep.Format {
	types := dep.SetOf(ecosystem.MavenPackage)
	lock := lockfile.Format("gradle.lockfile", ecosystem.MavenPackage, readLock)
	lock.Match = isLockfile
	return []dep.Format{
		lock,
		lockfile.Format("dependencies.lock", ecosystem.MavenPackage, readNebulaLock),
		{Name: "gradle catalog", Version: 1, Types: types, Match: isCatalog, Parse: manifest.WithinBytes(manifest.MaxManifest, parseCatalog)},
		{Name: "gradle script", Version: 3, Types: types, Match: isScript, Parse: manifest.WithinBytes(manifest.MaxManifest, parseScript)},
	}
}

func isLockfile(file string) bool {
	return strings.HasSuffix(file, "gradle.lockfile") || strings.HasSuffix(file, ".lockfile") && path.Base(path.Dir(file)) == "dependency-locks"
}

func isCatalog(file string) bool { return strings.HasSuffix(file, ".versions.toml") }

func isScript(file string) bool {
	return strings.HasSuffix(file, ".gradle") || strings.HasSuffix(file, ".gradle.kts")
}

// request is a dependency as a script or a catalog gives it.
type request struct {
	dep.Coordinates
	// name and version are where those are written.
	name, version tree.Token
}

// parseNotation reads GROUP:ARTIFACT:VERSION:CLASSIFIER@EXTENSION, of which the first two are needed.
func parseNotation(notation tree.Token) request {
	notation, _, _ = notation.Cut("@")
	group, rest, _ := notation.Cut(":")
	artifact, rest, _ := rest.Cut(":")
	version, _, _ := rest.Cut(":")
	r := request{Coordinates: dep.Coordinates{Group: group.Text, Artifact: artifact.Text, Version: version.Text}, version: version}
	r.name = notation.Prefix(r.Name())
	return r
}

func (r request) add(facts *dep.Facts, ref dep.Reference) {
	ref.Artifact, ref.Spec = r.Package(), r.Version
	if ref.Spec == "" || strings.Contains(ref.Spec, "$") {
		ref.Spec = dep.UnknownVersion
	}
	facts.Add(r.name, r.version, ref)
}

// chosenVersion reads a rich version. Within a range, Gradle takes the preferred one.
func chosenVersion(part func(name string) tree.Token) tree.Token {
	required := part("strictly")
	if required.Text == "" {
		required = part("require")
	}
	isOpen := required.Text == "" || strings.ContainsAny(required.Text, "[]()+")
	if preferred := part("prefer"); isOpen && preferred.Text != "" {
		return preferred
	}
	return required
}

// scopeOf takes a configuration for production unless its name shows that it serves tests or the build's own tools.
func scopeOf(configuration string) dep.Scope {
	const prefixes = "test classpath annotationProcessor kapt ksp checkstyle pmd spotbugs jacoco errorprone detekt ktlint lint jmh developmentOnly"
	for prefix := range strings.FieldsSeq(prefixes) {
		if strings.HasPrefix(configuration, prefix) {
			return dep.Development
		}
	}
	return lockfile.ScopeOf(strings.Contains(configuration, "Test"))
}
