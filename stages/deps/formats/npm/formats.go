// Package npm reads the files of npm, pnpm, Yarn and Bun.
package npm

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// Formats lists the lockfiles and manifests.
func Formats() []dep.Format {
	return []dep.Format{
		lockfile.Format("package-lock.json", ecosystem.NPMPackage, readNPM),
		lockfile.Format("npm-shrinkwrap.json", ecosystem.NPMPackage, readNPM),
		lockfile.Format("yarn.lock", ecosystem.NPMPackage, readYarn),
		lockfile.Format("pnpm-lock.yaml", ecosystem.NPMPackage, readPNPM),
		lockfile.Format("bun.lock", ecosystem.NPMPackage, readBun),
		manifest.HandWritten("package.json", 3, ecosystem.NPMPackage, parsePackageJSON),
		manifest.HandWritten("pnpm-workspace.yaml", 3, ecosystem.NPMPackage, parsePNPMWorkspace),
		manifest.HandWritten(".yarnrc.yml", 3, ecosystem.NPMPackage, parseYarnrc),
		manifest.HandWritten(".npmrc", 3, ecosystem.NPMPackage, parseNpmrc),
		manifest.HandWritten(".yarnrc", 1, ecosystem.NPMPackage, parseClassicYarnrc),
		manifest.HandWritten("bunfig.toml", 1, ecosystem.NPMPackage, parseBunfig),
		manifest.HandWritten(".bunfig.toml", 1, ecosystem.NPMPackage, parseBunfig),
	}
}
