// Package manifest holds what the readers of several families share.
package manifest

import (
	"cmp"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/tree"
)

// DeclareProject records the package that a manifest defines.
func DeclareProject(facts *dep.Facts, own dep.Artifact, version string, private bool) {
	own = own.Canonical()
	facts.Project = &dep.Project{Type: own.Type, Name: own.Name, Version: version}
	if own.Name != "" {
		facts.Declares = append(facts.Declares, dep.Declaration{Artifact: own, Private: private})
	}
}

// DependencyTable is a key under which a manifest lists dependencies of one scope.
type DependencyTable struct {
	Key   string
	Scope dep.Scope
}

// GitTableSpec writes the git table of Cargo, Poetry or uv as ADDRESS#REF.
func GitTableSpec(table *tree.Node) string {
	address := dep.WithoutCredentials(table.Get("git").Text())
	if ref := cmp.Or(table.Get("rev"), table.Get("tag"), table.Get("branch")); ref != nil {
		return address + "#" + ref.Text()
	}
	return address
}

// ExpectTable makes a gap of dependencies that are written as a list or a string.
func ExpectTable(facts *dep.Facts, table *tree.Node) {
	if table.Text() != "" || len(table.Elements()) > 0 {
		facts.Unreadable(table.Line, "dependencies are not a map from names to versions")
	}
}

// NotExamined names, once, something in a file that may hide a tool or a setting of one type. Many files have such a thing,
// so the gap leaves the verdict alone, and is of the kind that answers from the index only count.
func NotExamined(facts *dep.Facts, kind ecosystem.Type, reason string) {
	gap := dep.Gap{Kind: report.GapUnresolved, Types: dep.SetOf(kind), Reason: reason}
	if !slices.Contains(facts.Gaps, gap) {
		facts.Gaps = append(facts.Gaps, gap)
	}
}

// ReportBuildPlugins names the plugins of Maven or Gradle in a gap.
func ReportBuildPlugins(facts *dep.Facts) {
	NotExamined(facts, ecosystem.MavenPackage, "build plugins and their dependencies are not examined")
}
