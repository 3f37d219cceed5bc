package extract

import (
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

// parseNpmrc keeps only the names of scopes, because the rest of the file is often credentials.
func parseNpmrc(source dep.Source, facts *dep.Facts) error {
	for line := range strings.Lines(source.Text) {
		key, registry, _ := strings.Cut(line, "=")
		if scope, ok := strings.CutSuffix(strings.Trim(key, " \t\"'"), ":registry"); ok {
			declareNPMScope(facts, scope, strings.TrimSpace(registry))
		}
	}
	return nil
}

func parseYarnrc(source dep.Source, facts *dep.Facts) error {
	documents, err := yamldoc.Parse(source.Text)
	for _, root := range documents {
		addNPMCatalogs(facts, root)
		for _, scope := range root.Get("npmScopes").Entries() {
			declareNPMScope(facts, "@"+strings.TrimPrefix(scope.Key, "@"), scope.Value.Get("npmRegistryServer").Text())
		}
	}
	return err
}

// declareNPMScope marks a scope private when it has a registry of its own.
func declareNPMScope(facts *dep.Facts, scope, registry string) {
	if strings.HasPrefix(scope, "@") && registry != "" {
		all := dep.Artifact{Type: dep.NPMPackage, Name: scope + "/*"}
		facts.Declares = append(facts.Declares, dep.Declaration{Artifact: all, Private: true})
	}
}
