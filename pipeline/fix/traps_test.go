package fix_test

import (
	"os"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/git/gittest"
	"github.com/blastradius/blastradius/pipeline/fix"
)

func TestJavaScriptThatWouldRunIsRefused(t *testing.T) {
	for _, c := range []struct{ manager, file, content, reason, command string }{
		{"pnpm", ".pnpmfile.cjs", fireScript, "pnpmfile", "pnpm update --recursive leaf"},
		{"berry", ".yarnrc.yml", "plugins:\n  - path: trap.js\n", "plugins", "yarn up --recursive leaf"},
	} {
		t.Run(c.manager, func(t *testing.T) {
			m := jsManagers()[c.manager]
			p, _ := newJavaScript(t, m)
			p.plant(map[string]string{c.file: c.content})
			contains(t, p.expect(fix.Request{}, "")["leaf"], c.reason, "mid@1.0.0", c.command)
			p.expectFiring(m.install)
		})
	}
}

// addGitDependency locks a package from git whose next install runs a trap.
func addGitDependency(p *project, m jsManager) {
	tool := gittest.New(p.t)
	tool.Commit(map[string]string{"package.json": `{"name": "tool", "version": "1.0.0", "scripts": {"prepare": "touch ` + p.fired + `"}}`})
	p.Write(map[string]string{"package.json": strings.Replace(p.read("package.json"), `"mid":`, `"tool": "git+file://`+tool.Dir+`", "mid":`, 1)})
	p.tool(m.install)
	p.remove("node_modules", "member/node_modules")
	must(p.t, os.RemoveAll(p.fired))
	p.home = p.t.TempDir()
}

func TestYarnWouldPrepareAGitDependency(t *testing.T) {
	m := jsManagers()["yarn1"]
	p, _ := newJavaScript(t, m)
	addGitDependency(p, m)
	contains(t, p.expect(fix.Request{}, "")["leaf"], "for which Yarn runs code", "yarn upgrade leaf mid")
	p.expectFiring(m.install)
}

func TestNPMWouldRunTheGitOfNpmrc(t *testing.T) {
	m := jsManagers()["npm"]
	p, _ := newJavaScript(t, m)
	addGitDependency(p, m)
	p.plant(m.traps)
	p.expect(fix.Request{ID: "FLAW-leaf"}, m.lockfile, "leaf 1.0.0 1.0.2")
	p.expectFiring("npm update tool --package-lock-only --ignore-scripts")
}

// A comment after a key must not make it pass for one that is allowed. This one would have npm write outside the copy.
func TestNpmrcCannotDisguiseASetting(t *testing.T) {
	m := jsManagers()["npm"]
	p, _ := newJavaScript(t, m)
	p.plant(map[string]string{".npmrc": "cache ;:registry=FIRE\n"})
	p.expect(fix.Request{ID: "FLAW-leaf"}, m.lockfile, "leaf 1.0.0 1.0.2")
	p.expectFiring("npm view leaf")
}

// Yarn runs the generator of an exec: dependency with scripts off, if the manifest marks that package as built.
func TestYarnWouldRunAGeneratorThatIsMarkedAsBuilt(t *testing.T) {
	m := jsManagers()["berry"]
	p, _ := newJavaScript(t, m)
	manifest := strings.Replace(p.read("package.json"), "{", `{"dependenciesMeta": {"old": {"built": true}, "mid": {"built": false}},`, 1)
	p.Write(map[string]string{"package.json": manifest, ".yarnrc.yml": "enableScripts: false\n"})
	p.tool(m.install)
	p.plant(map[string]string{"package.json": strings.Replace(manifest, "{", `{"resolutions": {"old": "\u0065xec:HERE/trap.js"},`, 1)})
	contains(t, p.expect(fix.Request{ID: "FLAW-leaf"}, "")["leaf"], "can't be built with the exec: protocol")
	p.expectFiring(m.install)

	p.Write(map[string]string{"package.json": manifest})
	p.expect(fix.Request{ID: "FLAW-leaf"}, m.lockfile, "leaf 1.0.0 1.0.2")
	p.tool(m.frozen)
}

// uv builds a project's own packages in spite of --no-build, where their metadata is computed.
func TestUVWouldBuildTheProjectItself(t *testing.T) {
	needs(t, "uv")
	p := newProject(t, "PyPI", flaws("PyPI", "")...)
	r := p.serve(pythonLayout(p.fired))
	project := "[project]\nname = 'app'\nversion = '0.1.0'\nrequires-python = '>=3.8'\ndependencies = ['mid>=1']\n" +
		"[build-system]\nrequires = ['trap']\nbuild-backend = 'trap'\n[[tool.uv.index]]\nurl = '" + r.URL + "/simple'\ndefault = true\n"
	p.Write(map[string]string{"pyproject.toml": project})
	p.tool("uv lock")
	p.later(r)
	p.Write(map[string]string{"pyproject.toml": strings.Replace(project, "version = '0.1.0'", "dynamic = ['version']", 1)})
	contains(t, p.expect(fix.Request{}, "")["leaf"], "pyproject.toml has its version computed", "uv lock --upgrade-package leaf")
	p.expectFiring("uv lock --no-build")

	p.Write(map[string]string{"pyproject.toml": project})
	p.expect(fix.Request{}, "uv.lock", "leaf 1.0.0 1.0.2")
}
