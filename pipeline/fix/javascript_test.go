package fix_test

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/pipeline/fix"
)

const (
	fireScript = "#!/usr/bin/env node\nrequire('fs').writeFileSync('FIRE', '');\n"
	// The workspace's member has the pin, and every script that an install may run is a trap.
	rootManifest = `{
	"name": "app",
	"private": true,
	"workspaces": ["member"],
	"scripts": {"preinstall": "touch FIRE", "install": "touch FIRE", "prepare": "touch FIRE", "pnpm:devPreinstall": "touch FIRE"},
	"dependencies": {"bystander": "^1.0.0", "mid": "^1.0.0", "old": "^1.0.0", "pinner": "^1.0.0"}
}
`
	memberManifest = `{"name": "member", "version": "1.0.0", "scripts": {"postinstall": "touch FIRE"}, "dependencies": {"direct": "1.0.0"}}`
)

// jsManager is how a test drives one manager.
type jsManager struct {
	program, installed, lockfile string
	install, frozen              string
	// traps are settings with which the manager would run the repository's code, even with scripts off.
	traps map[string]string
	// firing is a command that sets them off. npm's need a git dependency, and have a test of their own.
	firing string
}

func jsManagers() map[string]jsManager {
	return map[string]jsManager{
		"npm": {
			program: "npm", lockfile: "package-lock.json", install: "npm install --package-lock-only --ignore-scripts", frozen: "npm ci --ignore-scripts",
			traps: map[string]string{".npmrc": "git=HERE/trap.js\nscript-shell=HERE/trap.js\nnode-options=--require HERE/trap.js\n"},
		},
		"pnpm": {
			program: "pnpm", installed: "pnpm/bin/pnpm.cjs", lockfile: "pnpm-lock.yaml",
			install: "pnpm install --lockfile-only --ignore-scripts", frozen: "pnpm install --frozen-lockfile --ignore-scripts",
			traps: map[string]string{".npmrc": "pnpmfile=HERE/trap.js\nglobal-pnpmfile=HERE/trap.js\n"}, firing: "pnpm install --lockfile-only --ignore-scripts",
		},
		"yarn1": {
			program: "yarn", installed: "yarn/bin/yarn.js", lockfile: "yarn.lock",
			install: "yarn install --ignore-scripts", frozen: "yarn install --frozen-lockfile --ignore-scripts",
			traps: map[string]string{".yarnrc": "yarn-path \"HERE/trap.js\"\n", ".yarnrc.yml": "yarnPath: HERE/trap.js\n"}, firing: "yarn install --ignore-scripts",
		},
		"berry": {
			program: "yarn", installed: "@yarnpkg/cli-dist/bin/yarn.js", lockfile: "yarn.lock",
			install: "yarn install --mode=update-lockfile", frozen: "yarn install --immutable --mode=skip-build",
			traps: map[string]string{".yarnrc.yml": "yarnPath: HERE/trap.js\n"}, firing: "yarn install --mode=update-lockfile",
		},
		"bun": {
			program: "bun", installed: ".bin/bun", lockfile: "bun.lock",
			install: "bun install --lockfile-only --ignore-scripts", frozen: "bun install --frozen-lockfile --ignore-scripts",
			traps: map[string]string{"bunfig.toml": "preload = [\"HERE/trap.js\"]\n[install.security]\nscanner = \"HERE/trap.js\"\n"}, firing: "bun update leaf --ignore-scripts",
		},
	}
}

// newJavaScript has the manager lock the first releases, and then publishes the later ones.
func newJavaScript(t *testing.T, m jsManager, more ...string) (*project, *registry) {
	modules := os.Getenv("BLASTRADIUS_TEST_MANAGERS")
	if modules == "" {
		t.Skip("BLASTRADIUS_TEST_MANAGERS is not set: source .ci/tools.sh")
	}
	p := newProject(t, "npm", append(flaws("npm", ""), more...)...)
	if m.installed != "" {
		p.programs[m.program] = filepath.Join(modules, m.installed)
	}
	r := p.serve(npmLayout)
	p.variables = []string{"npm_config_registry=" + r.URL, "BUN_CONFIG_REGISTRY=" + r.URL, "npm_config_audit=false", "npm_config_update_notifier=false"}
	if strings.Contains(m.installed, "cli-dist") {
		p.variables = append(p.variables, "YARN_NPM_REGISTRY_SERVER="+r.URL, "YARN_UNSAFE_HTTP_WHITELIST=127.0.0.1", "YARN_ENABLE_IMMUTABLE_INSTALLS=0", "YARN_ENABLE_TELEMETRY=0")
	} else {
		p.variables = append(p.variables, "YARN_REGISTRY="+r.URL, "YARN_DISABLE_SELF_UPDATE_CHECK=true")
	}
	p.plant(map[string]string{"package.json": rootManifest, "member/package.json": memberManifest, "trap.js": fireScript})
	if m.program == "pnpm" {
		p.Write(map[string]string{"pnpm-workspace.yaml": "packages: [member]\n"})
	}
	p.tool(m.install)
	p.plant(map[string]string{"member/package.json": memberManifest}) // Yarn lays it out anew.
	p.remove("node_modules", "member/node_modules", ".yarn")
	p.later(r)
	return p, r
}

func TestJavaScriptManagers(t *testing.T) {
	for name, m := range jsManagers() {
		t.Run(name, func(t *testing.T) {
			p, _ := newJavaScript(t, m)
			p.plant(m.traps)
			changed := []string{m.lockfile, "member/package.json"}
			slices.Sort(changed)
			left := p.expect(fix.Request{}, strings.Join(changed, " "), "direct 1.0.0 1.0.1", "leaf 1.0.0 1.0.2", "pinner 1.0.0 1.1.0")
			contains(t, left["old"], "old 2.0.0, a new major: pass --major")
			contains(t, p.read("member/package.json"), `"dependencies": {"direct": "1.0.1"}}`)
			for _, unwanted := range []string{"1.5.0", "1.4.0", "seed", "overrides"} {
				if strings.Contains(p.read(m.lockfile), unwanted) {
					t.Errorf("the lockfile has %s:\n%s", unwanted, p.read(m.lockfile))
				}
			}
			if m.firing != "" {
				p.expectFiring(m.firing)
			}
			p.remove(slices.Collect(maps.Keys(m.traps))...)
			p.tool(m.frozen)
		})
	}
}

func TestAManagerThatIsMissingOrOfAnotherMajorChangesNothing(t *testing.T) {
	p, _ := newJavaScript(t, jsManagers()["pnpm"])
	p.remove("member", "pnpm-workspace.yaml")
	p.Write(map[string]string{
		"package.json": `{"dependencies": {"direct": "1.0.0"}}`,
		"pnpm-lock.yaml": "lockfileVersion: '6.0'\n\ndependencies:\n  direct:\n    specifier: 1.0.0\n    version: 1.0.0\n\n" +
			"packages:\n\n  /direct@1.0.0:\n    resolution: {integrity: sha512-AAAA}\n    dev: false\n",
	})
	contains(t, p.expect(fix.Request{}, "")["direct"], "a lockfile of version 6.0 needs pnpm 8")
	p.programs["pnpm"] = "no-such-program"
	contains(t, p.expect(fix.Request{}, "")["direct"], "pnpm is not on PATH", "pnpm update --recursive direct")
}

func TestAManifestWithTwoLockfilesChangesWithBothOrNotAtAll(t *testing.T) {
	yarn := jsManagers()["yarn1"]
	p, r := newJavaScript(t, yarn)
	r.publish(firstReleases())
	locked := p.read("yarn.lock")
	p.tool(jsManagers()["npm"].install)
	p.Write(map[string]string{"yarn.lock": locked}) // npm rewrites it.
	p.later(r)
	installed := p.programs["yarn"]
	p.programs["yarn"] = "no-such-program"
	request := fix.Request{ID: "FLAW-direct"}
	contains(t, p.expect(request, "")["direct"], "yarn is not on PATH")
	p.programs["yarn"] = installed
	p.expect(request, "member/package.json package-lock.json yarn.lock", "direct 1.0.0 1.0.1")
	contains(t, p.read("yarn.lock"), "direct@1.0.1:")
}

func TestAManagerThatFailsWhateverMovesIsNotRunForEachMove(t *testing.T) {
	m := jsManagers()["yarn1"]
	p, r := newJavaScript(t, m)
	r.publish(slices.DeleteFunc(laterReleases(), func(r release) bool { return r.name == "bystander" }))
	installs := 0
	p.fixer.Run = func(ctx context.Context, dir string, variables []string, program string, args ...string) ([]byte, error) {
		if args[0] == "install" {
			installs++
		}
		return p.run(ctx, dir, variables, program, args...)
	}
	left := p.expect(fix.Request{}, "")
	contains(t, left["leaf"], "bystander", "404")
	// Yarn is run twice for the moves, and twice without them.
	if installs != 4 {
		t.Errorf("Yarn installed %d times", installs)
	}
}

// The lockfile names a registry that the user does not, and the user's settings would drop its addresses.
func TestNPMKeepsTheLockfileAsItWasSaved(t *testing.T) {
	p, r := newJavaScript(t, jsManagers()["npm"])
	p.variables = append(p.variables, "npm_config_omit_lockfile_registry_resolved=true", "npm_config_lockfile_version=2")
	p.Write(map[string]string{"package-lock.json": strings.NewReplacer(r.URL, "https://npm.example.test/mirror", "\n", "\r\n").Replace(p.read("package-lock.json"))})
	p.expect(fix.Request{ID: "flaw-old", Major: true}, "package-lock.json package.json", "old 1.0.0 2.0.0")
	contains(t, p.read("package.json"), `"old": "^2.0.0"`)
	contains(t, p.read("package-lock.json"), "\r\n\t\"lockfileVersion\": 3,\r\n", "https://npm.example.test/mirror/old/-/old-2.0.0.tgz", "/mirror/leaf/-/leaf-1.0.0.tgz")
}

// One package comes from a host of its own, and is the last in the lockfile.
func TestANewEntryGetsTheRegistryOfItsPackageOrOfMost(t *testing.T) {
	p, r := newJavaScript(t, jsManagers()["npm"])
	hosts := strings.NewReplacer(r.URL+"/pinner/", "https://vendor.example.test/pinner/", r.URL, "https://npm.example.test")
	p.Write(map[string]string{"package-lock.json": hosts.Replace(p.read("package-lock.json"))})
	p.fix(fix.Request{Write: true})
	contains(t, p.read("package-lock.json"), "npm.example.test/leaf/-/leaf-1.0.2", "npm.example.test/fresh/", "vendor.example.test/pinner/-/pinner-1.1.0")
}

func TestNPMKeepsTheFirstFormat(t *testing.T) {
	m := jsManagers()["npm"]
	p, _ := newJavaScript(t, m, flawBetween("FLAW-fresh", "CRITICAL", "npm", "fresh", "0", "9.0.0"))
	p.remove("member")
	p.Write(map[string]string{"package.json": `{"dependencies": {"bystander": "^1.0.0", "direct": "1.0.0", "mid": "^1.0.0", "pinner": "^1.0.0"}}`})
	p.tool(m.install + " --lockfile-version=1")
	p.expect(fix.Request{}, m.lockfile, "leaf 1.0.0 1.0.2", "pinner 1.0.0 1.1.0")
	lock := p.read(m.lockfile)
	if strings.Contains(lock, `"packages"`) || strings.Contains(lock, "fresh") || !strings.Contains(lock, `"lockfileVersion": 1`) {
		t.Errorf("the lockfile is:\n%s", lock)
	}
	p.tool(m.frozen)
}

// An override of the old version also catches a range that admits it, though that range had a later one.
func TestNoParentIsGivenAnEarlierVersion(t *testing.T) {
	for _, name := range []string{"npm", "pnpm"} {
		t.Run(name, func(t *testing.T) {
			m := jsManagers()[name]
			p, r := newJavaScript(t, m)
			second := []release{
				{name: "leaf", version: "2.0.0"}, {name: "current", version: "1.0.0", needs: "leaf", from: "2.0.0"},
				{name: "either", version: "1.0.0", needs: "leaf", from: "1.0.0 || ^2.0.0"},
			}
			r.publish(append(firstReleases(), second...))
			p.remove("member", "pnpm-workspace.yaml", m.lockfile)
			p.Write(map[string]string{"package.json": `{"dependencies": {"current": "1.0.0", "either": "1.0.0", "mid": "1.0.0"}}`})
			p.tool(m.install)
			r.publish(append(laterReleases(), second...))
			p.home = t.TempDir()
			if result := p.fix(fix.Request{Write: true}); result.LeavesAny() {
				t.Fatalf("%+v", result)
			}
			p.tool(m.frozen)
			p.tool(`node -e assert.equal(require(require.resolve("leaf/package.json",{paths:[fs.realpathSync("node_modules/either")]})).version,"2.0.0")`)
		})
	}
}

func TestAStepThatBringsAWorseFindingIsDropped(t *testing.T) {
	p, _ := newJavaScript(t, jsManagers()["npm"], flawBetween("FLAW-fresh", "CRITICAL", "npm", "fresh", "0", "9.0.0"))
	left := p.expect(fix.Request{}, "package-lock.json", "leaf 1.0.0 1.0.2", "pinner 1.0.0 1.1.0")
	contains(t, left["direct"], "it would bring FLAW-fresh, in fresh 1.0.0")
}
