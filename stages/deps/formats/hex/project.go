package hex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
	"github.com/blastradius/blastradius/stages/deps/formats/script"
)

// parseProject finds the tuples of dependencies wherever they are, since a project may build its list in several functions.
// See https://hexdocs.pm/mix/Mix.Tasks.Deps.html.
func parseProject(source dep.Source, facts *dep.Facts) error {
	code := lex(source.Text)
	own, version, members := dep.Artifact{Type: ecosystem.HexPackage}, "", []string(nil)
	isInDeps := false
	for i, lexeme := range code {
		rest := code.From(i)
		switch {
		case lexeme.Is("def", "defp"):
			isInDeps = strings.Contains(rest.At(1).Text, "dep")
		case rest.StartsWith("deps", ":", "["):
			isInDeps = true
		case rest.StartsWith("app", ":", ":") && own.Name == "":
			own.Name = rest.At(3).Text
		case rest.StartsWith("version", ":") && rest.At(2).Kind == script.String, rest.StartsWith("@", "version") && rest.At(2).Kind == script.String:
			version = cmp.Or(version, rest.At(2).Text)
		case rest.StartsWith("apps_path", ":"):
			members = []string{rest.At(2).Text + "/*"}
		case rest.StartsWith("{", ":"):
			addDependency(facts, elements(rest), isInDeps)
		}
	}
	manifest.DeclareProject(facts, own, version, false)
	facts.Project.Members = members
	return code.CheckBrackets()
}

// addDependency ignores a tuple that is no dependency, such as {:ok, "text"}.
func addDependency(facts *dep.Facts, tuple []script.Code, isInDeps bool) {
	if len(tuple) < 2 || atom(tuple[0]).Text == "" || slices.Contains([]string{"ok", "error"}, atom(tuple[0]).Text) {
		return
	}
	name, requirement := atom(tuple[0]), tuple[1].At(0)
	options := script.Options(tuple[1:])
	if last := tuple[len(tuple)-1]; last.At(0).Is("[") {
		options = script.Options(elements(last))
	}
	ref := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.HexPackage, Name: name.Text}}
	if other := atom(options["hex"]).Text; other != "" && other != ref.Name {
		ref.Alias, ref.Name = ref.Name, other
	}
	if only := options["only"]; only != nil && !slices.Contains(only.Texts(), "prod") && !slices.ContainsFunc(only, isComputed) {
		ref.Scope = dep.Development
	}
	if options["organization"] != nil || options["repo"] != nil && options["repo"].At(0).Text != publicRepository {
		ref.Origin = dep.PrivateRegistry
	}
	isLiteral := len(tuple[1]) == 1 && requirement.Kind == script.String
	switch {
	case options["path"] != nil || options["in_umbrella"] != nil:
		return
	case options["git"] != nil || options["github"] != nil:
		ref.Origin, requirement = dep.Git, slices.Concat(options["ref"], options["tag"], options["branch"]).At(0)
		ref.Spec = requirement.Text
	case isLiteral && (isInDeps || strings.ContainsAny(requirement.Text[:min(len(requirement.Text), 1)], "~<>=")):
		ref.Spec = requirement.Text
	case !isInDeps:
		return
	case len(script.Options(tuple[1:2])) == 0 && !requirement.Is("["):
		facts.UnreadableUnlessLocked(name.Line, "the version of a package is computed, and no lockfile has it: run `mix deps.get`")
	}
	facts.Add(name, requirement.Token, ref)
}

func isComputed(lexeme script.Lexeme) bool { return lexeme.Is("@", "(") }
