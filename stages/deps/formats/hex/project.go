package hex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
	"github.com/blastradius/blastradius/stages/deps/formats/script"
)

// parseProject finds the tuples of dependencies wherever they are, since a project may build its list in several functions.
// See https://hexdocs.pm/mix/Mix.Tasks.Deps.html.
func parseProject(source dep.Source, facts *dep.Facts) error {
	code := lex(source.Text)
	own, version, members := dep.Artifact{Type: ecosystem.HexPackage}, "", []string(nil)
	isInDeps, attributes := false, map[string]string{}
	for i, lexeme := range code {
		rest := code.From(i)
		if lexeme.Is("@") && rest.At(2).Kind == script.String && rest.At(3).Is("\n") {
			attributes[rest.At(1).Text] = rest.At(2).Text
		}
		if isInDeps && lexeme.Is("[") && startsValue(code[:i]) {
			addKeywords(facts, elements(rest))
		}
		switch {
		case lexeme.Is("def", "defp"), lexeme.Is("@") && code.At(i-1).Is("\n") && rest.At(2).Is("["):
			isInDeps = strings.Contains(rest.At(1).Text, "dep")
		case rest.StartsWith("deps", ":", "["):
			isInDeps = true
		case rest.StartsWith("app", ":", ":") && own.Name == "":
			own.Name = rest.At(3).Text
		case rest.StartsWith("version", ":") && rest.At(2).Kind == script.String, rest.StartsWith("@", "version") && rest.At(2).Kind == script.String:
			version = cmp.Or(version, rest.At(2).Text)
		case rest.StartsWith("Code", ".", "eval_file") && isInDeps:
			facts.UnreadableUnlessLocked(lexeme.Line, "it runs another file, and no lockfile has that file's packages: run `mix deps.get`")
		case rest.StartsWith("apps_path", ":"):
			members = []string{rest.At(2).Text + "/*"}
		case rest.StartsWith("{", ":"):
			addDependency(facts, withAttributes(elements(rest), attributes), isInDeps)
		}
	}
	manifest.DeclareProject(facts, own, version, false)
	facts.Project.Members = members
	return code.CheckBrackets()
}

// startsValue reports whether what follows the code is the value of a function, an attribute or the key deps.
func startsValue(before script.Code) bool {
	for before.At(len(before) - 1).Is("\n") {
		before = before[:len(before)-1]
	}
	last := before.From(max(len(before)-2, 0))
	return last.At(1).Is("do") || last.StartsWith("do", ":") || last.StartsWith("deps", ":") || last.StartsWith("@")
}

// addKeywords reads the entries of a list that are written NAME: REQUIREMENT, which is short for a tuple.
func addKeywords(facts *dep.Facts, entries []script.Code) {
	for _, entry := range entries {
		if entry.At(0).Kind == script.Word && entry.At(1).Is(":") {
			addDependency(facts, []script.Code{{entry[1], entry[0]}, entry[2:]}, false)
		}
	}
}

// withAttributes fills in a requirement that is written @name or "~> #{@name}".
func withAttributes(tuple []script.Code, attributes map[string]string) []script.Code {
	if len(tuple) < 2 {
		return tuple
	}
	written := tuple[1].At(0)
	if len(tuple[1]) == 2 && written.Is("@") {
		written.Kind, written.Text = script.Template, "#{@"+tuple[1][1].Text+"}"
	}
	before, rest, _ := strings.Cut(written.Text, "#{@")
	name, after, _ := strings.Cut(rest, "}")
	if value, ok := attributes[name]; ok && written.Kind == script.Template && !strings.Contains(after, "#{") {
		tuple[1] = script.Code{{Kind: script.String, Token: tree.Token{Text: before + value + after, Line: written.Line}}}
	}
	return tuple
}

// looksLikeRequirement tells a dependency from another tuple with a text in it.
func looksLikeRequirement(text string) bool {
	return strings.IndexAny(text, "~<>=") == 0 || strings.IndexAny(text, "0123456789") == 0 && strings.Count(text, ".") >= 2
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
	case isLiteral && (isInDeps || looksLikeRequirement(requirement.Text)):
		ref.Spec = requirement.Text
	case !isInDeps:
		return
	case len(script.Options(tuple[1:2])) == 0 && !requirement.Is("["):
		facts.UnreadableUnlessLocked(name.Line, "the version of a package is computed, and no lockfile has it: run `mix deps.get`")
		ref.Spec = dep.UnknownVersion
	}
	facts.Add(name, requirement.Token, ref)
}

func isComputed(lexeme script.Lexeme) bool { return lexeme.Is("@", "(") }
