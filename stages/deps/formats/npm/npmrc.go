package npm

import (
	"cmp"
	"errors"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tomldoc"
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

// parseClassicYarnrc reads the lines of Yarn 1 that look like `"@scope:registry" "ADDRESS"`.
func parseClassicYarnrc(source dep.Source, facts *dep.Facts) error {
	for line := range strings.Lines(source.Text) {
		words := strings.Fields(strings.ReplaceAll(line, `"`, " "))
		if len(words) < 2 {
			continue
		}
		if scope, ok := strings.CutSuffix(words[0], ":registry"); ok {
			declareNPMScope(facts, scope, words[1])
		}
	}
	return nil
}

func parseBunfig(source dep.Source, facts *dep.Facts) error {
	root, err := tomldoc.Parse(source.Text)
	if err != nil {
		return errors.New("it is not valid TOML") // The parser's message could quote a credential.
	}
	for _, scope := range root.Get("install", "scopes").Entries() {
		declareNPMScope(facts, "@"+strings.TrimPrefix(scope.Key, "@"), cmp.Or(scope.Value.Text(), scope.Value.Get("url").Text()))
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
		all := dep.Artifact{Type: ecosystem.NPMPackage, Name: scope + "/*"}
		facts.Declares = append(facts.Declares, dep.Declaration{Artifact: all, Private: true})
	}
}
