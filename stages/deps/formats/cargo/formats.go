// Package cargo reads Cargo.toml and Cargo.lock.
package cargo

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// Formats lists the lockfiles and manifests.
func Formats() []dep.Format {
	return []dep.Format{
		lockfile.Format("Cargo.lock", ecosystem.CargoCrate, readCargo),
		manifest.Format("Cargo.toml", 3, ecosystem.CargoCrate, parseCargoManifest),
	}
}
