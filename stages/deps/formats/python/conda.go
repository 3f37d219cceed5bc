package python

import (
	"path"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// claimsConda takes an environment by its name, or one of any name by its channels or its list for pip.
func claimsConda(file string, document yamldoc.Document) bool {
	isConda := manifest.Mentions(path.Base(file), "environment", "conda") || manifest.Mentions(document.Text, "- pip:", "channels:")
	return isConda && manifest.HasTopLevel(document, "dependencies") && !manifest.HasTopLevel(document, "apiVersion")
}

// readConda gives its gaps their type, which is not that of other YAML.
func readConda(source dep.Source, documents []yamldoc.Document, facts *dep.Facts) {
	for _, document := range documents {
		root, err := document.WithoutActions().Parse()
		if err != nil {
			facts.Unreadable(0, "cannot be read: %v", err)
		} else if !root.Get("dependencies").Is(tree.List) && root.Get("dependencies", "pip") != nil {
			facts.Unreadable(0, "its dependencies are not a list")
		}
		addCondaEnvironment(source, root, facts)
	}
	for i := range facts.Gaps {
		facts.Gaps[i].Types = dep.SetOf(ecosystem.PythonPackage)
	}
}

func addCondaEnvironment(source dep.Source, root *tree.Node, facts *dep.Facts) {
	reader := newRequirementsReader(source, facts)
	named := false
	for _, item := range root.Get("dependencies").Elements() {
		if item.Is(tree.Scalar) && item.Value != "pip" && !named {
			facts.Unresolved(0, "conda's own packages are not examined, since OSV does not cover them")
			named = true
		}
		for _, entry := range item.Get("pip").OneOrMany() {
			if !entry.Is(tree.Scalar) {
				rejectRequirement(facts, entry.Line, "")
			}
			for line := range requirementLines(entry.Token()) {
				reader.read(source.Path, line)
			}
		}
	}
}
