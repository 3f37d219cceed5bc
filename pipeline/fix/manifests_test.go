package fix_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/pipeline/fix"
	"github.com/blastradius/blastradius/reporters"
)

func pom(body string) string {
	return "<project><modelVersion>4.0.0</modelVersion><groupId>acme</groupId><version>1.0.0</version>\n" + body + "\n</project>\n"
}

// In each case VERSION stands where 1.0.0 must become 1.0.1. Every other byte must stay, in each way of saving the files.
func TestOnlyTheVersionChanges(t *testing.T) {
	const lib = "<groupId>org.x</groupId><artifactId>lib</artifactId>"
	for name, c := range map[string]struct {
		ecosystem, artifact string
		files               map[string]string
	}{
		"npm":          {"npm", "lib", map[string]string{"package.json": `{"é😀": "1.0.0",  "dependencies":{"lib":"~VERSION", "as": "npm:lib@VERSION", "other": "1.0.0"}}`}},
		"requirements": {"PyPI", "my-lib", map[string]string{"requirements.txt": "other==1.0.0\nMy_Lib[x] == VERSION ; python_version > '3'  # not 1.0.0\n"}},
		"constraints":  {"PyPI", "lib", map[string]string{"requirements.txt": "-c constraints.txt\nlib>=0.5\n", "constraints.txt": "lib==VERSION\n"}},
		"pyproject":    {"PyPI", "lib", map[string]string{"pyproject.toml": "[project]\nname = 'a'\nversion = '1.0.0'\ndependencies = ['lib>=VERSION,<2']\n"}},
		"cargo":        {"crates.io", "lib", map[string]string{"Cargo.toml": "[package]\nname = 'a'\nversion = '1.0.0'\n[dependencies.lib]\nversion = 'VERSION'\n"}},
		"toolchain":    {"Go", "stdlib", map[string]string{"go.mod": "module a\n\ngo 1.0\n\ntoolchain goVERSION\n"}},
		"gemfile":      {"RubyGems", "lib", map[string]string{"Gemfile": "gem 'lib', '~> VERSION', require: false\n"}},
		"composer":     {"Packagist", "x/lib", map[string]string{"composer.json": `{"require": {"x/lib": "^VERSION"}}`}},
		"workflow":     {"GitHub Actions", "x/lib", map[string]string{".github/workflows/a.yml": "jobs:\n  a:\n    steps:\n    - uses: x/lib@vVERSION\n    - uses: 'x/lib@vVERSION'\n"}},
		"maven": {"Maven", "org.x:lib", map[string]string{
			"pom.xml": pom("<artifactId>a</artifactId><dependencies><dependency>" + lib + "<version>VERSION</version></dependency></dependencies>"),
		}},
		"maven's parent": {"Maven", "org.x:lib", map[string]string{
			"pom.xml": pom("<artifactId>top</artifactId><modules><module>a</module></modules><properties><other>1.0.0</other><lib>VERSION</lib></properties>" +
				"<dependencyManagement><dependencies><dependency>" + lib + "<version>${lib}</version></dependency></dependencies></dependencyManagement>"),
			"a/pom.xml": pom("<parent><groupId>acme</groupId><artifactId>top</artifactId><version>1.0.0</version></parent><artifactId>a</artifactId>" +
				"<dependencies><dependency>" + lib + "</dependency></dependencies>"),
		}},
		"maven's managed entry": {"Maven", "org.x:lib", map[string]string{
			"pom.xml": pom("<artifactId>a</artifactId><dependencyManagement><dependencies><dependency>" + lib + "<version>VERSION</version></dependency>" +
				"</dependencies></dependencyManagement><dependencies><dependency>" + lib + "</dependency></dependencies>"),
		}},
		"gradle": {"Maven", "org.x:lib", map[string]string{
			"a/build.gradle":            "version = '1.0.0'\ndef own = 'VERSION'\ndependencies {\n  implementation \"org.x:lib:$own\"\n}\n",
			"b/build.gradle.kts":        "dependencies {\n  implementation(\"org.x:lib:${property(\"shared\")}\")\n}\n",
			"c/build.gradle":            "dependencies {\n  implementation 'org.x:lib:VERSION'\n}\n",
			"gradle.properties":         "other=1.0.0\nshared = VERSION\n",
			"gradle/libs.versions.toml": "[versions]\nlib = \"VERSION\"\n[libraries]\nlib = { module = \"org.x:lib\", version.ref = \"lib\" }\n",
		}},
		"nuget": {"NuGet", "Lib", map[string]string{
			"Directory.Packages.props": `<Project><PropertyGroup><ManagePackageVersionsCentrally>true</ManagePackageVersionsCentrally><Version>1.0.0</Version></PropertyGroup>` +
				`<ItemGroup><PackageVersion Include="Lib" Version="VERSION" /></ItemGroup></Project>`,
			"a/a.csproj": `<Project><ItemGroup><PackageReference Include="Lib" /></ItemGroup></Project>`,
			"b/b.csproj": `<Project><PropertyGroup><V>VERSION</V></PropertyGroup><ItemGroup><PackageReference Include="lib" VersionOverride="$(V)" /></ItemGroup></Project>`,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, c.ecosystem, flaw(c.ecosystem, c.artifact, "1.0.1"))
			for _, save := range []func(string) string{
				func(content string) string { return content },
				func(content string) string { return "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n") },
				func(content string) string { return "\xff\xfe" + text.EncodeLike("\xff\xfe", content) },
			} {
				at := func(version string) map[string]string {
					files := map[string]string{}
					for name, content := range c.files {
						files[name] = save(strings.ReplaceAll(content, "VERSION", version))
					}
					return files
				}
				p.Write(at("1.0.0"))
				if plan := p.fix(fix.Request{}).Repositories[0]; len(plan.Steps) == 0 || plan.Applied || !cmp.Equal(p.files(), at("1.0.0")) {
					t.Fatalf("without Write: %+v", plan)
				}
				result := p.fix(fix.Request{Write: true})
				if diff := cmp.Diff(at("1.0.1"), p.files()); diff != "" || result.LeavesAny() {
					t.Fatalf("(-want +got):\n%s\n%+v", diff, result)
				}
			}
		})
	}
}

func TestAManifestIsNotPutOutOfStep(t *testing.T) {
	for name, c := range map[string]struct {
		ecosystem, artifact, reason string
		files                       map[string]string
	}{
		"hashes": {"PyPI", "lib", "pip-compile --upgrade-package lib==1.0.1", map[string]string{"requirements.txt": "lib==1.0.0 --hash=sha256:00\n"}},
		"gradle": {"Maven", "org.x:lib", "gradle dependencies --update-locks org.x:lib", map[string]string{
			"build.gradle": "dependencies {\n  implementation 'org.x:lib:1.0.0'\n}\n", "gradle.lockfile": "org.x:lib:1.0.0=runtimeClasspath\nempty=\n",
		}},
		"image's Go": {"Go", "stdlib", "it is the Go of an image", map[string]string{"Dockerfile": "FROM golang:1.0.0\n"}},
		"computed range": {"Maven", "org.x:lib", "cannot be raised", map[string]string{
			"build.gradle": "def v = '[1.0.0,1.0.1['\ndependencies {\n  implementation \"org.x:lib:$v\"\n}\n",
		}},
		"unread": {"npm", "lib", "bun.lockb was not read", map[string]string{"package.json": `{"dependencies": {"lib": "1.0.0"}}`, "bun.lockb": "\x00"}},
		"stale": {"npm", "lib", "package-lock.json is out of date", map[string]string{
			"package.json": `{"dependencies": {"lib": "1.0.0"}}`, "package-lock.json": `{"lockfileVersion": 3, "packages": {"": {}}}`,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, c.ecosystem, flaw(c.ecosystem, c.artifact, "1.0.1"))
			p.Write(c.files)
			contains(t, p.expect(fix.Request{}, "")[c.artifact], c.reason)
		})
	}
}

func TestOneAdvisoryTakesTheSmallestVersionThatBringsNothingAsBad(t *testing.T) {
	p := newProject(t, "PyPI", flawBetween("A", "HIGH", "PyPI", "lib", "0", "1.1"), flawBetween("B", "HIGH", "PyPI", "lib", "1.1", "1.2"),
		flawBetween("C", "LOW", "PyPI", "lib", "0", "1.3"), flawBetween("D", "LOW", "PyPI", "ignored", "0", "1.3"))
	p.Write(map[string]string{
		"requirements.txt": "lib==1.0\nignored==1.0\n", ".blastradius.yaml": "ignore:\n  - id: D\n    reason: not used\n",
	})
	p.expect(fix.Request{ID: "A"}, "requirements.txt", "lib 1.0 1.2")
	p.expect(fix.Request{}, "requirements.txt", "lib 1.2 1.3")
}

// declarations is a downloader of packages that are their type declarations, by version.
type declarations map[string]string

func (d declarations) Download(_ context.Context, artifact dep.Artifact, version, scratch string) (string, error) {
	manifest := encode(object{"name": artifact.Name, "version": version, "types": "index.d.ts"})
	return scratch, os.CopyFS(scratch, fstest.MapFS{"package.json": {Data: []byte(manifest)}, "index.d.ts": {Data: []byte(d[version])}})
}

func TestANewMajorComesWithTheLinesThatItBreaks(t *testing.T) {
	p := newProject(t, "npm", flaw("npm", "lib", "2.0.0"))
	p.fixer.Packages.Downloader = declarations{"1.0.0": "export declare const kept: 1, gone: 1", "2.0.0": "export declare const kept: 1"}
	p.Write(map[string]string{"package.json": `{"dependencies": {"lib": "1.0.0"}}`, "cart.ts": "import { kept } from 'lib'\nimport { gone } from 'lib'\n"})
	message := reporters.CommitMessage(p.fix(fix.Request{Major: true}).Repositories[0])
	contains(t, message, "lib 1.0.0 → 2.0.0 (major)", "May break:\n- lib: cart.ts:2: ", "gone is removed")
}

// The tags are asked for while the plan is made, which is when the user edits a file, or interrupts.
func TestNothingIsWrittenAfterAnEditOrAnInterrupt(t *testing.T) {
	p := newProject(t, "PyPI", flaw("PyPI", "lib", "1.0.1"))
	files := map[string]string{"requirements.txt": "lib==1.0.0\n", "z/requirements.txt": "lib==1.0.0\n", ".github/workflows/a.yml": "jobs:\n  a:\n    steps:\n    - uses: x/y@v1\n"}
	p.Write(files)
	ctx, interrupt := context.WithCancel(t.Context())
	p.fixer.Tags = func(context.Context, string) (map[string]string, error) {
		interrupt()
		return nil, errors.New("interrupted")
	}
	if _, err := p.fixer.Fix(ctx, fix.Request{Paths: []string{p.Dir}, Write: true, Pin: true}); err == nil || !cmp.Equal(p.files(), files) {
		t.Errorf("after an interrupt: %v, %v", err, p.files())
	}
	files["z/requirements.txt"] += "mine==2\n"
	p.fixer.Tags = func(context.Context, string) (map[string]string, error) {
		return nil, os.WriteFile(filepath.Join(p.Dir, "z/requirements.txt"), []byte(files["z/requirements.txt"]), 0o666)
	}
	result := p.fix(fix.Request{Write: true, Pin: true})
	contains(t, result.Gaps[len(result.Gaps)-1].Reason, "z/requirements.txt has changed in the meantime")
	if diff := cmp.Diff(files, p.files()); diff != "" || result.Repositories[0].Outcome() != "blocked" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
