package ruby

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
	"github.com/blastradius/blastradius/stages/deps/formats/script"
)

// parseGemspec reads the calls on the specification. See https://guides.rubygems.org/specification-reference/.
func parseGemspec(source dep.Source, facts *dep.Facts) error {
	all, err := statements(source.Text)
	own := dep.Artifact{Type: ecosystem.RubyGem, Name: strings.TrimSuffix(path.Base(source.Path), ".gemspec")}
	version, known := "", variablesOf(all)
	for _, statement := range all {
		at := slices.IndexFunc(statement, func(lexeme script.Lexeme) bool {
			return lexeme.Is("add_dependency", "add_runtime_dependency", "add_development_dependency")
		})
		value := statement.At(4)
		isLiteral := statement.At(3).Is("=") && value.Kind == script.String
		switch {
		case at > 0 && statement[at-1].Is("."):
			scope := lockfile.ScopeOf(statement[at].Is("add_development_dependency"))
			known.addGem(facts, statement[at].Line, argumentsOf(statement.From(at+1)), dep.Reference{Scope: scope})
		case isLiteral && statement.From(1).StartsWith(".", "name"):
			own.Name = value.Text
		case isLiteral && statement.From(1).StartsWith(".", "version"):
			version = value.Text
		}
	}
	manifest.DeclareProject(facts, own, version, false)
	return err
}
