// Package formats is the one table of dependency files. Each folder below it reads the manifests and lockfiles of one family.
package formats

import (
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/stages/deps/formats/actions"
	"github.com/blastradius/blastradius/stages/deps/formats/cargo"
	"github.com/blastradius/blastradius/stages/deps/formats/composer"
	"github.com/blastradius/blastradius/stages/deps/formats/golang"
	"github.com/blastradius/blastradius/stages/deps/formats/gradle"
	"github.com/blastradius/blastradius/stages/deps/formats/hex"
	"github.com/blastradius/blastradius/stages/deps/formats/images"
	"github.com/blastradius/blastradius/stages/deps/formats/kubernetes"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
	"github.com/blastradius/blastradius/stages/deps/formats/maven"
	"github.com/blastradius/blastradius/stages/deps/formats/npm"
	"github.com/blastradius/blastradius/stages/deps/formats/nuget"
	"github.com/blastradius/blastradius/stages/deps/formats/pub"
	"github.com/blastradius/blastradius/stages/deps/formats/python"
	"github.com/blastradius/blastradius/stages/deps/formats/ruby"
	"github.com/blastradius/blastradius/stages/deps/formats/sbom"
	"github.com/blastradius/blastradius/stages/deps/formats/swift"
	"github.com/blastradius/blastradius/stages/deps/formats/terraform"
)

// Generation rises whenever a format is added, removed or given another version. A team's index uses it to tell
// which of two readings of one commit is the newer. Version 0.1.0 stored a number below 1000.
const Generation = 1013

// All lists every format. The first that matches a path reads it.
func All() []dep.Format {
	formats := slices.Concat(
		npm.Formats(), python.Formats(), golang.Formats(), cargo.Formats(), maven.Formats(), gradle.Formats(),
		nuget.Formats(), ruby.Formats(), composer.Formats(), pub.Formats(), hex.Formats(), swift.Formats(),
		sbom.Formats(), actions.Formats(parseYAMLManifest), images.Formats(), terraform.Formats(), kubernetes.Formats(parseYAMLManifest),
		[]dep.Format{codeownersFormat(), versionFileFormat(), yamlFormat()},
	)
	var templates []dep.Format
	for i, format := range formats {
		if !format.Lockfile {
			formats[i].Parse = manifest.WithinLines(manifest.MaxLines, format.Parse)
			templates = append(templates, jinjaFormat(formats[i]))
		}
	}
	return slices.Concat([]dep.Format{unsupportedFormat()}, formats, templates)
}
