package ruby

import (
	"path"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/stages/deps/formats/script"
)

// block is what an enclosing `group`, `source`, `git` or `path` says of the gems in it.
type block struct {
	scope         dep.Scope
	origin        dep.Origin
	ref           string
	isLocal       bool
	isConditional bool
}

// parseGemfile takes the gems of every branch of a condition. See https://bundler.io/man/gemfile.5.html.
func parseGemfile(source dep.Source, facts *dep.Facts) error {
	all, err := statements(source.Text)
	open, known := []block{{}}, variablesOf(all)
	// By custom that folder holds the other versions that a gem is tested with.
	open[0].scope = lockfile.ScopeOf(path.Base(path.Dir(source.Path)) == "gemfiles")
	for _, statement := range all {
		inner, first := open[len(open)-1], statement.At(0)
		arguments := argumentsOf(statement.From(1))
		if at := gemCall(statement); at >= 0 {
			arguments = argumentsOf(statement.From(at + 1))
			if gem := inner.with(script.Options(arguments)); !gem.isLocal {
				isConditional := gem.isConditional || hasCondition(statement)
				known.addGem(facts, first.Line, arguments, dep.Reference{Scope: gem.scope, Origin: gem.origin, Spec: gem.ref, Conditional: isConditional})
			}
		}
		if runsUnknownFile(statement) {
			facts.UnreadableUnlessLocked(first.Line, "it runs another file, and no lockfile has that file's gems: run `bundle lock`")
		}
		switch {
		case first.Is("end") && len(open) > 1:
			open = open[:len(open)-1]
		case opensBlock(statement):
			options := script.Options(arguments)
			options[first.Text] = statement.From(1)
			inner.isConditional = inner.isConditional || hasCondition(statement)
			open = append(open, inner.with(options))
		}
	}
	return err
}

// runsUnknownFile is false for a file that is named like a Gemfile, since that is read by itself.
func runsUnknownFile(statement script.Code) bool {
	namesGemfile := func(lexeme script.Lexeme) bool {
		return (lexeme.Kind == script.String || lexeme.Kind == script.Template) && isGemfile(lexeme.Text)
	}
	runs := func(lexeme script.Lexeme) bool { return lexeme.Is("eval_gemfile", "instance_eval", "eval") }
	return (statement.At(0).Is("load") || slices.ContainsFunc(statement, runs)) && !slices.ContainsFunc(statement, namesGemfile)
}

// gemCall gives the position of `gem` where it is called, and otherwise -1.
func gemCall(statement script.Code) int {
	for i, lexeme := range statement {
		startsExpression := i == 0 || statement[i-1].Is("then", "else", "do", "and", "or", "|", "?", "&", "(") || statement.From(max(i-2, 0)).StartsWith("self", ".")
		next := statement.At(i + 1)
		if lexeme.Is("gem") && statement.From(max(i-2, 0)).StartsWith("(", ":") {
			return i // It is called through send or method, which gives no name that can be read.
		}
		if lexeme.Is("gem") && startsExpression && (next.Kind != script.Mark && next.Kind != script.End || next.Is("(", "*")) {
			return i
		}
	}
	return -1
}

func hasCondition(statement script.Code) bool {
	return slices.ContainsFunc(statement, func(lexeme script.Lexeme) bool { return lexeme.Is("if", "unless", "case") })
}

func opensBlock(statement script.Code) bool {
	has := func(word string) bool {
		return slices.ContainsFunc(statement, func(lexeme script.Lexeme) bool { return lexeme.Is(word) })
	}
	isAssigned := statement.At(1).Is("=") && statement.At(2).Is("if", "case", "unless", "begin")
	return !has("end") && (has("do") || isAssigned || statement.At(0).Is("if", "unless", "case", "begin", "while", "def", "class", "module"))
}

func (b block) with(options map[string]script.Code) block {
	if groups := slices.Concat(options["group"], options["groups"]); len(groups) > 0 && isForDevelopment(groups) {
		b.scope = dep.Development
	}
	if options["source"] != nil {
		b.origin = dep.PrivateRegistry
	}
	if options["git"] != nil || options["github"] != nil || options["gist"] != nil || options["bitbucket"] != nil {
		b.origin = dep.Git
		b.ref = slices.Concat(options["ref"], options["tag"], options["branch"]).At(0).Text
	}
	b.isConditional = b.isConditional || options["platform"] != nil || options["platforms"] != nil
	b.isLocal = b.isLocal || options["path"] != nil
	return b
}

// isForDevelopment is false as soon as one group is not known to be left out of production.
func isForDevelopment(groups script.Code) bool {
	for i, lexeme := range groups {
		isName := lexeme.Kind == script.Word && !groups.At(i+1).Is(":") && !lexeme.Is("do", "true", "false", "i", "w") || lexeme.Kind == script.String
		if isName && !slices.Contains([]string{"development", "test", "dev", "doc", "docs", "lint", "rubocop", "ci", "debug", "benchmark"}, lexeme.Text) {
			return false
		}
	}
	return true
}
