package extract

import (
	"cmp"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
)

// packageFormats lists the manifests of the package managers that OSV covers.
func packageFormats() []dep.Format {
	formats := []dep.Format{
		dep.Named("package.json", 3, ecosystem.NPMPackage, parsePackageJSON),
		dep.Named("pnpm-workspace.yaml", 3, ecosystem.NPMPackage, parsePNPMWorkspace),
		dep.Named(".yarnrc.yml", 3, ecosystem.NPMPackage, parseYarnrc),
		dep.Named("pyproject.toml", 3, ecosystem.PythonPackage, parsePyproject),
		dep.Named("go.mod", 3, ecosystem.GoModule, parseGoMod),
		dep.Named("go.work", 1, ecosystem.GoModule, parseGoWork),
		dep.Named("setup.py", 1, ecosystem.PythonPackage, distinct(parseSetupScript)),
		dep.Named("setup.cfg", 1, ecosystem.PythonPackage, withinLines(maxStatements, parseSetupConfig)),
		dep.Named("Pipfile", 3, ecosystem.PythonPackage, parsePipfile),
		dep.Named("Cargo.toml", 3, ecosystem.CargoCrate, parseCargoManifest),
		dep.Named(".npmrc", 3, ecosystem.NPMPackage, parseNpmrc),
		dep.Named(".yarnrc", 1, ecosystem.NPMPackage, parseClassicYarnrc),
		dep.Named("bunfig.toml", 1, ecosystem.NPMPackage, parseBunfig),
		dep.Named(".bunfig.toml", 1, ecosystem.NPMPackage, parseBunfig),
	}
	for i := range formats {
		formats[i].Parse = withinBytes(maxManifest, formats[i].Parse)
	}
	return append(formats, dep.Format{
		Name: "requirements", Version: 3, Types: dep.SetOf(ecosystem.PythonPackage), Match: isRequirementsFile,
		Parse: withinBytes(maxRequirements, withinLines(maxStatements, parseRequirements)),
	})
}

// declareProject records the package that a manifest defines.
func declareProject(facts *dep.Facts, own dep.Artifact, version string, private bool) {
	own = own.Canonical()
	facts.Project = &dep.Project{Type: own.Type, Name: own.Name, Version: version}
	if own.Name != "" {
		facts.Declares = append(facts.Declares, dep.Declaration{Artifact: own, Private: private})
	}
}

// dependencyTable is a key under which a manifest lists dependencies of one scope.
type dependencyTable struct {
	key   string
	scope dep.Scope
}

// gitTableSpec writes the git table of Cargo, Poetry or uv as ADDRESS#REF.
func gitTableSpec(table *tree.Node) string {
	address := dep.WithoutCredentials(table.Get("git").Text())
	if ref := cmp.Or(table.Get("rev"), table.Get("tag"), table.Get("branch")); ref != nil {
		return address + "#" + ref.Text()
	}
	return address
}

// expectTable makes a gap of dependencies that are written as a list or a string.
func expectTable(facts *dep.Facts, table *tree.Node) {
	if table.Text() != "" || len(table.Elements()) > 0 {
		facts.Unreadable(table.Line, "dependencies are not a map from names to versions")
	}
}
