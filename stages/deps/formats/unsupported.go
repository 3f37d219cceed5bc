package formats

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// unsupported is a family of dependency files that has no reader.
type unsupported struct {
	types report.Types
	// names holds file names, and endings as "*.ext", separated by spaces.
	names  string
	reason string
	// isDecisive says that OSV has advisories for what the files hold, and that they hold more than tools.
	isDecisive bool
	// words, if there are any, tell such a file from others of the same name: it holds one of them.
	words []string
}

func unsupportedFiles() []unsupported {
	npm, python, golang := dep.SetOf(ecosystem.NPMPackage), dep.SetOf(ecosystem.PythonPackage), dep.SetOf(ecosystem.GoModule)
	maven := dep.SetOf(ecosystem.MavenPackage)
	return []unsupported{
		{npm, "bun.lockb", "Bun's binary lockfile is not read: run `bun install --save-text-lockfile`", true, nil},
		{npm, "shrinkwrap.yaml", "the lockfile of pnpm 1 and 2 is not read: install with a later pnpm", true, nil},
		{npm, "package.json5", "a manifest in JSON5 is not read", true, nil},
		{npm, "deno.lock deno.json deno.jsonc", "Deno's npm packages are not examined", true, []string{`"npm"`, `"npm:`}},
		{python, "pixi.toml pixi.lock conda-lock.yml", "the PyPI packages of pixi and conda-lock are not examined", true, []string{"pypi", "manager: pip"}},
		{golang, "Gopkg.toml Gopkg.lock glide.yaml glide.lock Godeps.json", "Go packages of dep, Glide and Godep are not examined", true, nil},
		{maven, "build.sbt ivy.xml project.clj deps.edn maven_install.json",
			"the Maven packages of sbt, Ivy, Clojure and Bazel are not examined", true, nil},
		{maven, "MODULE.bazel WORKSPACE WORKSPACE.bazel", "the Maven packages of Bazel are not examined", true, []string{"maven.install(", "maven_install("}},
		{maven, "build.mill build.sc", "the Maven packages of Mill are not examined", true, []string{`ivy"`, `mvn"`}},
		{maven, "versions.lock", "the lockfile of gradle-consistent-versions is not read", true, []string{" constraints: "}},
		{npm, "bower.json libman.json", "the packages of Bower and LibMan are not examined", false, []string{`"dependencies"`, `"libraries"`}},
		{golang, "tools.mod go.tool.mod go.tools.mod", "the modules of tools that have a module file of their own are not examined", false, nil},
		{python, ".pre-commit-config.yaml", "the packages that pre-commit installs are not examined", false, []string{"additional_dependencies"}},
		{"nuget_package", "paket.dependencies paket.lock", "the NuGet packages of Paket are not examined", true, nil},
		{"nuget_package", "project.json", "the project.json of .NET Core 1 is not read", true, []string{`"frameworks"`}},
		{"nuget_package", "*.cake *.csx *.fsx", "the NuGet packages that a script loads are not examined", false, []string{"nuget:"}},
		{python, "tox.ini", "the packages that tox installs for tests are not examined", false, []string{"\ndeps"}},
		{"hex_package", "rebar.config rebar.lock gleam.toml", "the Hex packages of rebar3 and Gleam are not examined", true, []string{"deps", "pkg", "dependencies"}},
		{"hackage_package", "*.cabal cabal.project.freeze stack.yaml.lock", "Haskell packages are not examined", true, nil},
		{"cran_package", "renv.lock packrat.lock", "R packages are not examined", true, nil},
		{"julia_package", "Manifest.toml JuliaManifest.toml", "Julia packages are not examined", true, []string{"uuid"}},
		{"opam_package", "*.opam", "OCaml packages are not examined", true, nil},
		{"conan_package", "conan.lock conanfile.txt conanfile.py", "Conan packages are not examined", false, nil},
		{"vcpkg_package", "vcpkg.json", "vcpkg packages are not examined", false, nil},
		{"cocoapod", "Podfile Podfile.lock Cartfile Cartfile.resolved", "CocoaPods and Carthage packages are not examined", false, nil},
		{"conda_package", "pixi.toml pixi.lock conda-lock.yml", "conda packages are not examined", false, nil},
		{"jsr_package", "deno.lock", "Deno's JSR packages and URL imports are not examined", false, nil},
	}
}

// unsupportedByName is keyed by file name and by "*.ext".
var unsupportedByName = sync.OnceValue(func() map[string][]unsupported {
	families := map[string][]unsupported{}
	for _, family := range unsupportedFiles() {
		for name := range strings.FieldsSeq(family.names) {
			families[name] = append(families[name], family)
		}
	}
	return families
})

// unsupportedFormat is the format of the dependency files that have no reader. It makes a gap of each.
func unsupportedFormat() dep.Format {
	isUnsupported := func(file string) bool { return len(familiesOf(file)) > 0 }
	return dep.Format{Name: "unsupported", Version: 3, Match: isUnsupported, Parse: reportUnsupported}
}

// UnsupportedTypes lists the types that only such files hold, and that could have a package of this name.
func UnsupportedTypes(name string) []ecosystem.Type {
	var types []ecosystem.Type
	for _, family := range unsupportedFiles() {
		if kind := ecosystem.Type(family.types); !slices.Contains(ecosystem.Types(), kind) && !slices.Contains(types, kind) && canName(kind, name) {
			types = append(types, kind)
		}
	}
	return types
}

func canName(kind ecosystem.Type, name string) bool {
	switch kind {
	case "jsr_package":
		return strings.HasPrefix(name, "@")
	default:
		return ecosystem.IsPlainName(name)
	}
}

func familiesOf(file string) []unsupported {
	families := unsupportedByName()
	if named := families[path.Base(file)]; named != nil {
		return named
	}
	return families["*"+path.Ext(file)]
}

func reportUnsupported(source dep.Source, facts *dep.Facts) error {
	holds := func(word string) bool { return strings.Contains(source.Text, word) }
	for _, family := range familiesOf(source.Path) {
		if len(family.words) == 0 || slices.ContainsFunc(family.words, holds) {
			gap := dep.Gap{Kind: report.GapUnsupported, Types: family.types, Reason: family.reason, Decisive: family.isDecisive}
			if !gap.Decisive && dep.HasAdvisories(gap.Types) {
				gap.Kind = report.GapUnresolved // They are only tools, which should not put every answer about their ecosystem in doubt.
			}
			facts.Gaps = append(facts.Gaps, gap)
		}
	}
	return nil
}
