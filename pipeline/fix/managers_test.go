package fix_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/pipeline/fix"
)

const fireShell = "#!/bin/sh\ntouch FIRE\n"

// needs skips a test of a manager outside the run that has the project's tools.
func needs(t *testing.T, program string) {
	if _, err := exec.LookPath(program); err != nil || os.Getenv("BLASTRADIUS_TEST_MANAGERS") == "" {
		t.Skip(program + " is needed: source .ci/tools.sh")
	}
}

func newEmptyGo(t *testing.T, files layout) (*project, *registry) {
	p := newProject(t, "Go", flaws("Go", "example.test/")[:4]...)
	r := p.serve(files)
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	must(t, err)
	modules := t.TempDir()
	p.variables = []string{"GOPROXY=" + r.URL, "GOSUMDB=off", "GOMODCACHE=" + modules, "GOFLAGS=-buildvcs=false", "GOCACHE=" + strings.TrimSpace(string(cache)), "GOTELEMETRY=off"}
	t.Cleanup(func() { must(t, exec.Command("chmod", "-R", "u+w", modules).Run()) })
	return p, r
}

func newGo(t *testing.T) *project {
	p, r := newEmptyGo(t, goLayout)
	p.Write(map[string]string{
		"go.mod":  "module example.test/app\n\ngo 1.21\n",
		"app.go":  "package app\n\nimport (\n\t_ \"example.test/app/inner\"\n\t_ \"example.test/bystander\"\n\t_ \"example.test/mid\"\n\t_ \"example.test/pinner\"\n)\n",
		"tool.go": "//go:build ignore\n\npackage main\n\nimport _ \"example.test/absent\"\n", "inner/inner.go": "package inner\n",
		"inner/inner_test.go": "package inner\n\nimport _ \"example.test/direct\"\n",
	})
	p.tool("go mod tidy")
	r.publish(laterReleases())
	return p
}

func TestGo(t *testing.T) {
	p := newGo(t)
	left := p.expect(fix.Request{}, "go.mod go.sum", "example.test/direct v1.0.0 v1.0.1", "example.test/leaf v1.0.0 v1.0.2")
	contains(t, left["example.test/held"], "raise the go line from 1.21 to 1.23: pass --major", "go get example.test/held@v1.1.0")
	contains(t, p.read("go.mod"), "go 1.21\n", "bystander v1.0.0", "fresh v1.0.0 // indirect")
	p.tool("go mod tidy -diff")
	p.expect(fix.Request{}, "")
	p.expect(fix.Request{Major: true}, "go.mod go.sum", "example.test/held v1.0.0 v1.1.0")
	p.tool("go list -deps -test ./...")
}

func TestGoRaisesAReplacementAndLeavesAnUntidyModuleUntidy(t *testing.T) {
	p := newGo(t)
	p.Write(map[string]string{"go.mod": p.read("go.mod") + "\nreplace example.test/leaf => example.test/leaf v1.0.0\n\nrequire example.test/old v1.0.0\n"})
	p.tool("go mod download example.test/old")
	p.expect(fix.Request{}, "go.mod go.sum", "example.test/direct v1.0.0 v1.0.1", "example.test/leaf v1.0.0 v1.0.2")
	contains(t, p.read("go.mod"), "=> example.test/leaf v1.0.2", "old v1.0.0")
	p.tool("go list -deps -test ./...")
}

// The new version asks, two levels down, for a later helper than a dependency's test does. Only Go 1.16 would look that far.
func TestGoGetsPastTheCheckForGo116(t *testing.T) {
	p, _ := newEmptyGo(t, func(string, []release) map[string]string {
		files := map[string]string{}
		for _, m := range [][3]string{{"direct", "1.0.0"}, {"direct", "1.0.1", "far v1.0.0"}, {"far", "1.0.0", "helper v1.1.0"}, {"helper", "1.0.0"}, {"helper", "1.1.0"}} {
			mod := "go 1.17\n"
			if m[2] != "" {
				mod += "require example.test/" + m[2] + "\n"
			}
			addGoModule(files, m[0], m[1], mod, "code.go", "package "+m[0]+"\n")
		}
		addGoModule(files, "tested", "1.0.0", "go 1.17\nrequire example.test/helper v1.0.0\n", "code_test.go", "package tested\nimport _ \"example.test/helper\"\n")
		return files
	})
	p.Write(map[string]string{
		"go.mod": "module example.test/app\n\ngo 1.17\n\nrequire example.test/direct v1.0.0\n",
		"app.go": "package app\n\nimport (\n\t_ \"example.test/direct\"\n\t_ \"example.test/tested\"\n)\n",
	})
	p.tool("go mod tidy")
	p.expect(fix.Request{}, "go.mod go.sum", "example.test/direct v1.0.0 v1.0.1")
	p.tool("go mod tidy -compat=1.17 -diff")
}

func TestGoTakesNoVersionThatLacksAnImportedPackage(t *testing.T) {
	p, _ := newEmptyGo(t, func(string, []release) map[string]string {
		files := map[string]string{}
		addGoModule(files, "direct", "1.0.0", "go 1.21\n", "part/part.go", "package part\n")
		addGoModule(files, "direct", "1.0.1", "go 1.21\n", "other/other.go", "package other\n")
		return files
	})
	p.Write(map[string]string{
		"go.mod": "module example.test/app\n\ngo 1.21\n\nrequire example.test/direct v1.0.0\n",
		"app.go": "package app\n\nimport _ \"example.test/direct/part\"\n",
	})
	contains(t, p.expect(fix.Request{}, "")["example.test/direct"], "example.test/direct/part could no longer be imported")
	p.tool("go mod tidy")
	contains(t, p.expect(fix.Request{}, "")["example.test/direct"], "does not contain package example.test/direct/part")
}

func TestGoAddsNoGoLine(t *testing.T) {
	p := newGo(t)
	p.Write(map[string]string{"go.mod": strings.Replace(p.read("go.mod"), "go 1.21\n", "", 1)})
	contains(t, p.expect(fix.Request{ID: "FLAW-leaf"}, "")["example.test/leaf"], "raise the go line from 1.16 to 1.21")
}

// The sibling imports nothing that has a flaw, but takes the module from its folder, and so must ask for at least what that does.
func TestGoKeepsASiblingModuleInStep(t *testing.T) {
	p := newGo(t)
	p.Write(map[string]string{
		"sibling/go.mod":  "module example.test/sibling\n\ngo 1.21\n\nrequire example.test/app v0.0.0\n\nreplace example.test/app => ../\n",
		"sibling/code.go": "package sibling\n\nimport (\n\t_ \"example.test/app/inner\"\n\t_ \"example.test/mid\"\n)\n",
	})
	p.tool("go -C sibling get example.test/mid@v1.0.0")
	p.tool("go -C sibling mod tidy")
	p.Write(map[string]string{".blastradius.yaml": "ignore:\n  - id: FLAW-leaf\n    path: sibling/go.mod\n    reason: not shipped\n"})
	p.expect(fix.Request{ID: "FLAW-leaf"}, "go.mod go.sum sibling/go.mod sibling/go.sum", "example.test/leaf v1.0.0 v1.0.2")
	p.tool("go -C sibling list -deps ./...")
	p.tool("go -C sibling mod tidy -diff")
}

func TestGoKeepsTheWorkspaceInStep(t *testing.T) {
	p := newGo(t)
	p.Write(map[string]string{"go.work": "go 1.21\n\nuse .\n", "tools/go.work": "go 1.21\n"})
	p.expect(fix.Request{ID: "FLAW-held", Major: true}, "go.mod go.sum go.work", "example.test/held v1.0.0 v1.1.0")
	p.tool("go list -deps -test ./...")
}

func TestCargo(t *testing.T) {
	needs(t, "cargo")
	p := newProject(t, "crates.io", flaws("crates.io", "")...)
	index, settings := t.TempDir(), t.TempDir()
	p.variables = []string{"CARGO_HOME=" + settings, "RUSTUP_HOME=" + cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(os.Getenv("HOME"), ".rustup"))}
	p.writeTo(settings, map[string]string{"config.toml": fmt.Sprintf("[source.crates-io]\nreplace-with = 'local'\n[source.local]\nlocal-registry = %q\n", index)})
	p.writeTo(index, cargoLayout(firstReleases()))
	p.plant(map[string]string{
		"Cargo.toml":  "[package]\nname = 'app'\nversion = '0.1.0'\n\n[dependencies]\nbystander = '1'\ndirect = { version = '=1.0.0' }\nmid = '1'\nold = '1'\npinner = '1'\n",
		"src/main.rs": "fn main() {}\n", "build.rs": `fn main() { std::fs::write("FIRE", "").unwrap() }`,
	})
	p.tool("cargo generate-lockfile")
	p.writeTo(index, cargoLayout(laterReleases()))
	p.plant(map[string]string{
		".cargo/config.toml":  "[build]\nrustc = 'HERE/trap/bin/cargo'\nrustc-wrapper = 'HERE/trap/bin/cargo'\n",
		"rust-toolchain.toml": "[toolchain]\npath = 'HERE/trap'\n", "trap/bin/cargo": fireShell,
	})
	left := p.expect(fix.Request{}, "Cargo.lock Cargo.toml", "direct 1.0.0 1.0.1", "held 1.0.0 1.1.0", "leaf 1.0.0 1.0.2")
	contains(t, left["old"], "pass --major")
	contains(t, p.read("Cargo.toml"), "direct = { version = '=1.0.1' }")
	contains(t, p.read("Cargo.lock"), "\"bystander\"\nversion = \"1.0.0\"")
	p.expectFiring("cargo update --dry-run")
	p.remove(".cargo", "rust-toolchain.toml")
	p.tool("cargo fetch --locked")
}

func TestPythonManagers(t *testing.T) {
	const project = "[project]\nname = 'app'\nversion = '0.1.0'\nrequires-python = '>=3.8'\n" +
		"dependencies = ['bystander>=1', 'direct==1.0.0', 'mid>=1', 'old>=1,<2', 'pinner>=1']\n"
	for _, c := range []struct{ program, settings, frozen string }{
		{"uv", "[[tool.uv.index]]\nurl = 'URL/simple'\ndefault = true\n", "uv lock --locked"},
		{"poetry", "[tool.poetry]\npackage-mode = false\n[[tool.poetry.source]]\nname = 'local'\nurl = 'URL/simple'\n", "poetry check --lock"},
	} {
		t.Run(c.program, func(t *testing.T) {
			needs(t, c.program)
			p := newProject(t, "PyPI", flaws("PyPI", "")...)
			r := p.serve(pythonLayout(p.fired))
			p.variables = []string{"POETRY_VIRTUALENVS_CREATE=false", "POETRY_KEYRING_ENABLED=false"}
			p.Write(map[string]string{"pyproject.toml": project + strings.ReplaceAll(c.settings, "URL", r.URL)})
			p.tool(c.program + " lock")
			p.later(r)
			lockfile := c.program + ".lock"
			changed := map[string]string{"uv": "pyproject.toml uv.lock", "poetry": "poetry.lock pyproject.toml"}[c.program]
			// The new major of old has to be built before its dependencies are known.
			left := p.expect(fix.Request{Major: true}, changed, "direct 1.0.0 1.0.1", "held 1.0.0 1.1.0", "leaf 1.0.0 1.0.2")
			contains(t, left["old"], c.program+" failed")
			contains(t, p.read("pyproject.toml"), "'direct==1.0.1'", "'old>=1,<2'")
			contains(t, p.read(lockfile), "\"bystander\"\nversion = \"1.0.0\"")
			p.tool(c.frozen)
		})
	}
}

func TestBundler(t *testing.T) {
	needs(t, "bundle")
	p := newProject(t, "RubyGems", flaws("RubyGems", "")...)
	r := p.serve(gemLayout)
	gemfile := "source '" + r.URL + "'\n\ngem 'bystander'\ngem 'mid', require: false # Loaded late.\ngem 'old', '~> 1.0'\ngem 'pinner'\n" +
		"group :test do\n  gem \"direct\", \"1.0.0\"\nend\n"
	p.Write(map[string]string{"Gemfile": gemfile})
	p.tool("bundle lock")
	p.later(r)
	p.plant(map[string]string{"Gemfile": gemfile + "File.write('FIRE', '')\n"})
	contains(t, p.expect(fix.Request{}, "")["leaf"], "line 10 of the Gemfile", "bundle lock --conservative --update leaf")
	p.Write(map[string]string{"Gemfile": gemfile})
	p.expect(fix.Request{Major: true}, "Gemfile Gemfile.lock", "direct 1.0.0 1.0.1", "held 1.0.0 1.1.0", "leaf 1.0.0 1.0.2", "old 1.0.0 2.0.0")
	contains(t, p.read("Gemfile"), `"direct", "1.0.1"`, "'~> 2.0'")
	lock := p.read("Gemfile.lock")
	contains(t, lock, "bystander (1.0.0)", "BUNDLED WITH")
	p.tool("bundle lock")
	if again := p.read("Gemfile.lock"); again != lock {
		t.Errorf("Bundler rewrote\n%s\nas\n%s", lock, again)
	}
}

func TestComposer(t *testing.T) {
	needs(t, "composer")
	p := newProject(t, "Packagist", flaws("Packagist", "acme/")...)
	r := p.serve(composerLayout)
	p.variables = []string{"COMPOSER_ALLOW_SUPERUSER=1", "COMPOSER_NO_AUDIT=1"}
	p.plant(map[string]string{"composer.json": `{"name": "acme/app", "description": "<An> app", "license": "MIT",
		"repositories": [{"type": "composer", "url": "` + r.URL + `"}, {"packagist.org": false}], "config": {"secure-http": false},
		"scripts": {"pre-update-cmd": "touch FIRE"}, "extra": {"z": "<", "a": 1},
		"require": {"acme/pinner": "^1.0", "acme/bystander": "^1.0", "acme/direct": "1.0.0", "acme/mid": "^1.0", "acme/old": "^1.0"}}`})
	p.tool("composer update --no-install --no-scripts")
	p.later(r)
	p.expect(fix.Request{}, "composer.json composer.lock", "acme/direct 1.0.0 1.0.1", "acme/held 1.0.0 1.1.0", "acme/leaf 1.0.0 1.0.2")
	if strings.Contains(p.read("composer.lock"), "1.5.0") {
		t.Error("the bystander moved")
	}
	p.tool("composer validate --check-lock --no-check-all --no-check-publish --no-scripts")
}
