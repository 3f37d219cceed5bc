// Package actions reads GitHub's workflows and actions.
package actions

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// Formats lists workflows and actions. Other tools have files called action.yml too, and readOther is given those.
func Formats(readOther func(dep.Source, *dep.Facts) error) []dep.Format {
	types := dep.SetOf(ecosystem.GitHubAction, ecosystem.DockerImage)
	readAction := func(source dep.Source, facts *dep.Facts) error {
		if !manifest.Mentions(source.Text, "runs", "uses") {
			return readOther(source, facts)
		}
		return parseAction(source, facts)
	}
	return []dep.Format{
		{Name: "workflow", Version: 7, Types: types, Match: isWorkflow, Parse: manifest.Distinct(parseWorkflow)},
		{Name: "action", Version: 6, Types: types, Match: isAction, Parse: manifest.Distinct(readAction)},
	}
}
