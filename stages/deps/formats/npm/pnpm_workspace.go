package npm

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

func parsePNPMWorkspace(source dep.Source, facts *dep.Facts) error {
	documents, err := yamldoc.Parse(source.Text)
	for _, root := range documents {
		addNPMCatalogs(facts, root)
		addPNPMOverrides(facts, root.Get("overrides"))
		for _, scope := range root.Get("registries").Entries() {
			declareNPMScope(facts, scope.Key, scope.Value.Text())
		}
	}
	return err
}
