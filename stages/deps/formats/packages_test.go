package formats

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/blastradius/blastradius/internal/dep"
)

type manifestCase struct {
	name, path, text string
	want             []string
}

// readManifest gives a line for each reference, private name, gap and error.
func readManifest(path, text string) (rows []string) {
	formats := All()
	i := slices.IndexFunc(formats, func(f dep.Format) bool { return f.Match(path) })
	if i < 0 {
		return []string{"no format"}
	}
	included := func(other string) (string, error) {
		if other == "common.txt" {
			return "included==1\n-r common.txt\n", nil
		}
		return "", fs.ErrNotExist
	}
	var facts dep.Facts
	err := formats[i].Parse(dep.Source{Path: path, Text: text, Read: included}, &facts)
	for _, ref := range facts.References {
		rows = append(rows, fmt.Sprintf("%d %s [%s]%s%s", ref.Span.Line, ref.Name, ref.Spec,
			[...]string{"", " dev", " peer"}[ref.Scope], [...]string{"", " git", " url", " private"}[ref.Origin]))
	}
	for _, name := range (dep.Repository{Files: []dep.File{{Facts: facts}}}).PrivateNames() {
		rows = append(rows, "private "+name.Name)
	}
	for _, gap := range facts.Gaps {
		rows = append(rows, fmt.Sprintf("%d gap decisive=%t", gap.Line, gap.Decisive))
	}
	if err != nil {
		rows = append(rows, err.Error())
	}
	return rows
}

func npmManifestCases() []manifestCase {
	return []manifestCase{
		{"every kind of dependency", "a/package.json", `{"name": "app", "private": true,
			"dependencies": {"a": ">=1 <2", "old": "npm:@s/b@^1", "//": "a note", "own": "workspace:*", "c": "catalog:"},
			"optionalDependencies": {"d": "git+https://u:hunter2@git.example.test/d.git#v1", "e": "file:../e"},
			"devDependencies": {"f": "", "g": {}},
			"peerDependencies": {"h": "*"}, "overrides": {"i": "1"}}`,
			[]string{"2 a [>=1 <2]", "2 @s/b [^1]", "3 d [git+https://git.example.test/d.git#v1] git", "4 f [] dev", "5 h [*] peer", "private app", "4 gap decisive=true"}},
		{"dependencies as a list", "package.json", `{"dependencies": ["a"]}`, []string{"1 gap decisive=true"}},
		{"no object", "package.json", `[]`, []string{"it is not a JSON object"}},
		{"catalogs", "pnpm-workspace.yaml", "catalog:\n  a: 1.10\ncatalogs:\n  old:\n    a: ^0.1\n", []string{"2 a [1.10]", "5 a [^0.1]"}},
		{"scopes", ".npmrc", "registry=https://npm.example.test\n@acme:registry = https://npm.example.test\n; @off:registry=x\n//npm.example.test/:_authToken=hunter2\n",
			[]string{"private @acme/*"}},
		{"Yarn's scopes", ".yarnrc.yml", "npmScopes:\n  acme: {npmRegistryServer: 'https://npm.example.test'}\n  open: {npmAlwaysAuth: true}\n", []string{"private @acme/*"}},
	}
}

func pythonManifestCases() []manifestCase {
	return []manifestCase{
		{"pip's forms", "requirements.txt", "A_b.C[x,y] >= 1, <2 ; os_name == 'nt'  # note\nd==1 \\\n  --hash=sha256:a\ne\n--index-url https://u:hunter2@pypi.example.test\n-e .\n./f.whl\ng==2 -C k=v\n",
			[]string{"1 a-b-c [>= 1, <2]", "2 d [==1]", "4 e []", "8 g [==2]", "7 gap decisive=false"}},
		{"addresses", "requirements.txt", "a @ https://u:hunter2@x.example.test/a.zip\n-e git+https://x.example.test/b.git@v1#egg=b\nhttps://x.example.test/c.zip\nd @ file:///d\n",
			[]string{"1 a [https://x.example.test/a.zip] url", "2 b [git+https://x.example.test/b.git@v1#egg=b] git", "3 gap decisive=false"}},
		{"includes", "dev-requirements.txt", "-r common.txt\n-r absent.txt\n", []string{"1 included [==1] dev", "2 gap decisive=true"}},
		{"bad lines", "requirements.txt", "a=1\nb==${B}\n", []string{"1 gap decisive=true", "2 gap decisive=true"}},
		{"prose", "system-requirements.txt", "You need a computer.\nAnd a desk.\n", []string{"0 gap decisive=false"}},
		{"other text", "requirements/README.txt", "a==1", []string{"no format"}},
		{"a standard project", "pyproject.toml", `[project]
			name = "My_App"
			classifiers = ["Private :: Do Not Upload"]
			dependencies = ["a (>=1)", "own", "forked"]
			optional-dependencies.all = ["my-app[x]", "b"]
			[dependency-groups]
			dev = ["c~=1.0", {include-group = "x"}]
			[tool.uv.sources]
			own = {workspace = true}
			forked = {git = "https://x.example.test/f", tag = "v1"}`,
			[]string{"4 a [>=1]", "4 forked [https://x.example.test/f#v1] git", "5 b []", "7 c [~=1.0] dev", "private my-app"}},
		{"Poetry", "pyproject.toml", `[tool.poetry.dependencies]
			python = "^3.9"
			a = [{version = "^1", python = "<3.10"},
			     {version = "^2"}]
			b = {path = "../b"}
			c = {version = "1.0", source = "mirror"}
			[[tool.poetry.source]]
			name = "mirror"
			priority = "primary"`, []string{"3 a [^1]", "4 a [^2]", "6 c [1.0]"}},
		{"computed dependencies", "pyproject.toml", "[project]\ndynamic = ['dependencies']", []string{"2 gap decisive=true"}},
		{"tools", "pyproject.toml", "[build-system]\nrequires = ['a==1']\n[tool.hatch.envs.x]\ndependencies = ['b']", []string{"0 gap decisive=false", "0 gap decisive=false"}},
	}
}

func compiledManifestCases() []manifestCase {
	return []manifestCase{
		{"Cargo's tables", "Cargo.toml", `[dependencies]
			a = "1"
			own = {path = "own", version = "1"}
			inherited.workspace = true
			[target.'cfg(unix)'.dev-dependencies.renamed]
			package = "b"
			git = "https://x.example.test/b"
			branch = "main"
			[build-dependencies]
			c = {version = "=2", registry = "acme"}`, []string{"2 a [1]", "10 c [=2] private", "5 b [https://x.example.test/b#main] dev git"}},
		{"Go", "go.mod", "module x.test/m\ngo 1.21\nrequire x.test/a v1.0.0\nrequire x.test/b v1.0.0 // indirect\n", []string{"3 x.test/a [v1.0.0]"}},
		{"old Go", "go.mod", "module x.test/m\ngo 1.16\nrequire x.test/a v1.0.0\n", []string{"3 x.test/a [v1.0.0]", "0 gap decisive=false"}},
		{"Maven's plugins", "pom.xml", "<project><groupId>a</groupId><artifactId>b</artifactId><version>1</version><build><plugins><plugin/><plugin></plugin></plugins></build></project>",
			[]string{"0 gap decisive=false"}},
		{"a POM with no name of its own", "pom.xml",
			"<project><dependencies><dependency><groupId>a</groupId><artifactId>b</artifactId><version>1</version></dependency></dependencies></project>",
			[]string{"1 a:b [1]"}},
		{"Gradle's own plugins", "build.gradle", "plugins { id 'java' }", nil},
		{"Cake's add-ins", "build.cake", "#addin nuget:?package=A&version=1.0.0", []string{"0 gap decisive=false"}},
		{"tox", "tox.ini", "[testenv]\ndeps = a==1\n", []string{"0 gap decisive=false"}},
		{".NET Core 1", "project.json", `{"frameworks": {}}`, []string{"0 gap decisive=true"}},
		{"another tool's project.json", "project.json", `{"targets": {}}`, nil},
		{"a script's lockfile", "tool.py.lock", "", []string{"the file is empty: run the package manager's install to fill it"}},
		{"an empty go.mod", "go.mod", "", nil},
	}
}

func manifestCases() []manifestCase {
	return slices.Concat(npmManifestCases(), pythonManifestCases(), compiledManifestCases())
}

func TestPackageManifests(t *testing.T) {
	for _, c := range manifestCases() {
		if diff := cmp.Diff(c.want, readManifest(c.path, c.text)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, diff)
		}
	}
}

func FuzzPackageManifests(f *testing.F) {
	for _, c := range manifestCases() {
		f.Add(c.path, c.text)
	}
	f.Fuzz(func(t *testing.T, path, text string) {
		for _, row := range readManifest(path, text) {
			if strings.Contains(row, "[https://u:hunter2@") {
				t.Fatalf("credentials in %q", row)
			}
		}
	})
}
