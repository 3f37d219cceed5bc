package dep

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/glob"
	"github.com/blastradius/blastradius/internal/report"
)

// ScopedPaths is a repository's own word on what some of its paths are for.
type ScopedPaths struct {
	Paths glob.Set            `cbor:"1,keyasint"`
	Scope report.FindingScope `cbor:"2,keyasint,omitempty"`
}

// ScopeOfPath takes the last setting that fits the file, and else goes by the customary names of folders.
func (s Settings) ScopeOfPath(file string) report.FindingScope {
	for _, scoped := range slices.Backward(s.Scopes) {
		if scoped.Paths.MatchPath(file) {
			return scoped.Scope
		}
	}
	folder, name := path.Split(strings.ToLower(file))
	scope := report.Production
	for step := range strings.SplitSeq(folder, "/") {
		scope = max(scope, scopeOfFolder(step))
	}
	// A workflow that runs the tests is no fixture: it runs with the repository's secrets.
	if scope == report.Production && !strings.HasSuffix(folder, "workflows/") && slices.ContainsFunc(wordsOf(name), isTestWord) {
		return report.Test
	}
	return scope
}

// ScopeOf adds what a manifest says to what its path does.
func (s Settings) ScopeOf(ref Reference) report.FindingScope {
	return max(s.ScopeOfPath(ref.File), ref.Scope.InReport())
}

// InReport counts a peer as production.
func (s Scope) InReport() report.FindingScope {
	if s == Development {
		return report.Development
	}
	return report.Production
}

func scopeOfFolder(name string) report.FindingScope {
	switch strings.Trim(name, "_.") {
	case "doc", "docs", "documentation", "website", "spec", "bench", "benches", "testing", "mocks", "cypress", "smoke":
		return report.Test
	case "tools", "hack", "scripts", "devcontainer", "buildsrc", "build-logic", "storybook":
		return report.Development
	}
	// The last word decides, since test-runner is a product and runner-tests is not.
	if words := wordsOf(name); len(words) > 0 && isTestWord(words[len(words)-1]) {
		return report.Test
	}
	return report.Production
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
}

func isTestWord(word string) bool {
	switch word {
	case "test", "tests", "unittests", "integrationtests", "testdata", "e2e", "fixture", "fixtures", "example", "examples", "sample", "samples",
		"playground", "playgrounds", "demo", "demos", "benchmark", "benchmarks":
		return true
	default:
		return false
	}
}
