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
		manifest.Format("importmap.rb", 1, ecosystem.NPMPackage, parseImportmap),
		lockfile.Format("package-lock.json", ecosystem.NPMPackage, readNPM),
		lockfile.Format("npm-shrinkwrap.json", ecosystem.NPMPackage, readNPM),
		lockfile.Format("yarn.lock", ecosystem.NPMPackage, readYarn),
		lockfile.Format("pnpm-lock.yaml", ecosystem.NPMPackage, readPNPM),
		lockfile.Format("bun.lock", ecosystem.NPMPackage, readBun),
		manifest.Format("package.json", 3, ecosystem.NPMPackage, parsePackageJSON),
		manifest.Format("pnpm-workspace.yaml", 3, ecosystem.NPMPackage, parsePNPMWorkspace),
		manifest.Format(".yarnrc.yml", 3, ecosystem.NPMPackage, parseYarnrc),
		manifest.Format(".npmrc", 3, ecosystem.NPMPackage, parseNpmrc),
		manifest.Format(".yarnrc", 1, ecosystem.NPMPackage, parseClassicYarnrc),
		manifest.Format("bunfig.toml", 1, ecosystem.NPMPackage, parseBunfig),
		manifest.Format(".bunfig.toml", 1, ecosystem.NPMPackage, parseBunfig),
	}
}
