package ecosystem

import "github.com/blastradius/blastradius/internal/version"

// NPMPackage is a package of npm, pnpm, Yarn or Bun.
const NPMPackage Type = "npm_package"

func npm() *Ecosystem {
	return &Ecosystem{
		Type: NPMPackage, OSV: "npm", PURL: "npm", Versions: version.NPM(), MinorOfZeroBreaks: true,
		CanName:     func(name string) bool { return IsPlainName(name) || !isUnscoped(name) },
		Installers:  []string{"npm install", "pnpm install", "yarn install", "bun install"},
		InstalledIn: []string{"node_modules", "bower_components", "jspm_packages", ".yarn", ".pnpm-store"},
		Link: LinkRules{
			Manifests:    []string{"package.json", "pnpm-workspace.yaml", ".yarnrc.yml"},
			Superseded:   map[string]string{"package-lock.json": "npm-shrinkwrap.json", "bun.lockb": "bun.lock"},
			KeepsAliases: true, RootIsNoSibling: true,
		},
	}
}
