// Package images reads Dockerfiles and Compose files, and records images for the other families.
package images

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// Formats lists the files that have names of their own.
func Formats() []dep.Format {
	types := dep.SetOf(ecosystem.DockerImage)
	return []dep.Format{
		{Name: "dockerfile", Version: 6, Types: types, Match: dep.IsDockerfile, Parse: manifest.WithinLines(manifest.MaxStatements, manifest.Distinct(parseDockerfile))},
		{Name: "devcontainer", Version: 3, Types: types, Match: isDevcontainer, Parse: parseDevcontainer},
	}
}

// ComposeDialect reads Compose files and stack files.
func ComposeDialect() manifest.Dialect {
	return manifest.Dialect{Claims: claimsCompose, Read: readCompose}
}

// OtherCIDialect names the images of CI services that have no reader.
func OtherCIDialect() manifest.Dialect {
	return manifest.Dialect{Claims: claimsOtherCI, Read: readOtherCI}
}
