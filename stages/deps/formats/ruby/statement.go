package ruby

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/script"
)

// statements splits Ruby at the line ends that no comma, backslash or open bracket continues.
// A block in braces counts as statements of its own.
func statements(text string) ([]script.Code, error) {
	syntax := script.Syntax{Comment: "#", Block: [2]string{"\n=begin", "\n=end"}, Quotes: `"'`, Expression: "#{", PercentQuotes: true}
	code := withoutFreeze(script.Lex(text, syntax))
	var all []script.Code
	start, depth := 0, 0
	for i, lexeme := range code {
		isBrace := lexeme.Is("{", "}")
		if !isBrace {
			depth = max(depth+lexeme.Nesting(), 0)
		}
		isContinued := depth > 0 || code.At(i-1).Is(",", `\`) || i == start
		if isBrace && depth == 0 || lexeme.Is("\n", ";") && !isContinued {
			all = append(all, code[start:i])
			start = i + 1
		} else if lexeme.Is("\n") && i == start {
			start++
		}
	}
	return append(all, code[start:]), code.CheckBrackets()
}

func withoutFreeze(code script.Code) script.Code {
	kept := code[:0]
	for i := 0; i < len(code); i++ {
		if code.From(i).StartsWith(".", "freeze") {
			i++
			continue
		}
		kept = append(kept, code[i])
	}
	return kept
}

// argumentsOf gives the arguments that follow a method's name, with or without parentheses, up to any `if` or `do`.
func argumentsOf(code script.Code) []script.Code {
	if code.At(0).Is("(") {
		inside, _ := code.Inside()
		return inside.Arguments()
	}
	end := slices.IndexFunc(code, func(lexeme script.Lexeme) bool { return lexeme.Is("if", "unless", "do", "and", "or") })
	if end >= 0 && !code.At(end+1).Is(":") && !code.At(end-1).Is(":") {
		code = code[:end]
	}
	return code.Arguments()
}

// addGem records `NAME, REQUIREMENT..., OPTION...`. The reference gives its scope and origin.
func addGem(facts *dep.Facts, line int, arguments []script.Code, ref dep.Reference) {
	if len(arguments) == 0 || len(arguments[0]) != 1 || arguments[0][0].Kind != script.String {
		facts.UnreadableUnlessLocked(line, "a gem's name is computed, and no lockfile has it: run `bundle lock`")
		return
	}
	name := arguments[0][0].Token
	var written []string
	var spec tree.Token
	for _, argument := range arguments[1:] {
		if len(script.Options([]script.Code{argument})) > 0 {
			break
		}
		for _, lexeme := range argument {
			if lexeme.Kind == script.String {
				written, spec = append(written, lexeme.Text), lexeme.Token
			} else if !lexeme.Is("[", "]", ",") {
				facts.UnreadableUnlessLocked(line, "the version of a gem is computed, and no lockfile has it: run `bundle lock`")
				ref.Artifact = dep.Artifact{Type: ecosystem.RubyGem, Name: name.Text}
				facts.Add(name, tree.Token{}, ref)
				return
			}
		}
	}
	ref.Artifact = dep.Artifact{Type: ecosystem.RubyGem, Name: name.Text}
	if ref.Origin != dep.Git {
		ref.Spec = strings.Join(written, ", ")
	}
	facts.Add(name, spec, ref)
}
