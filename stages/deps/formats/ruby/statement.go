package ruby

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
	"github.com/blastradius/blastradius/stages/deps/formats/script"
)

// statements splits Ruby at the line ends that no comma, backslash or open bracket continues.
// A block in braces is given as one between `do` and `end`.
func statements(text string) ([]script.Code, error) {
	syntax := script.Syntax{Comment: "#", Block: [2]string{"\n=begin", "\n=end"}, Quotes: `"'`, Expression: "#{", PercentQuotes: true}
	code := withoutFreeze(script.Lex(withoutHeredocs(text), syntax))
	var all []script.Code
	start, depth := 0, 0
	for i, lexeme := range code {
		isBrace := lexeme.Is("{", "}")
		if !isBrace {
			depth = max(depth+lexeme.Nesting(), 0)
		}
		isContinued := depth > 0 || code.At(i-1).Is(",", `\`) || i == start
		if isBrace && depth == 0 || lexeme.Is("\n", ";") && !isContinued {
			all = append(all, closedBy(code[start:i], lexeme)...)
			start = i + 1
		} else if lexeme.Is("\n") && i == start {
			start++
		}
	}
	return append(all, code[start:]), code.CheckBrackets()
}

func closedBy(statement script.Code, closer script.Lexeme) []script.Code {
	word := func(text string) script.Lexeme {
		return script.Lexeme{Kind: script.Word, Token: tree.Token{Text: text, Line: closer.Line}}
	}
	switch {
	case closer.Is("{"):
		return []script.Code{append(slices.Clip(statement), word("do"))}
	case closer.Is("}"):
		return []script.Code{statement, {word("end")}}
	default:
		return []script.Code{statement}
	}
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
func (v variables) addGem(facts *dep.Facts, line int, arguments []script.Code, ref dep.Reference) {
	if len(arguments) == 0 || len(arguments[0]) != 1 || arguments[0][0].Kind != script.String {
		facts.UnreadableUnlessLocked(line, "a gem's name is computed, and no lockfile has it: run `bundle lock`")
		return
	}
	name := arguments[0][0].Token
	ref.Artifact = dep.Artifact{Type: ecosystem.RubyGem, Name: name.Text}
	specs := v.specsOf(arguments[1:])
	if len(specs) == 0 {
		facts.UnreadableUnlessLocked(line, "the version of a gem is computed, and no lockfile has it: run `bundle lock`")
		specs = []tree.Token{{Text: dep.UnknownVersion}}
	}
	if ref.Origin == dep.Git {
		facts.Add(name, tree.Token{}, ref)
		return
	}
	ref.Conditional = ref.Conditional || len(specs) > 1
	for _, spec := range specs {
		ref.Spec = spec.Text
		facts.Add(name, spec, ref)
	}
}

// withoutHeredocs blanks the text of each <<~NAME, which may hold any bracket or quote.
func withoutHeredocs(text string) string {
	var kept strings.Builder
	closer := ""
	for line := range strings.Lines(text) {
		if closer != "" {
			if strings.TrimSpace(line) == closer {
				closer = ""
			}
			kept.WriteString("\n")
			continue
		}
		kept.WriteString(line)
		code, _, _ := strings.Cut(line, "#")
		_, opener, _ := strings.Cut(code, "<<")
		if name := manifest.LeadingName(strings.TrimLeft(opener, `-~"'`)); name != "" && !strings.Contains(code, "eval") {
			closer = name
		}
	}
	if closer != "" {
		return text // It was a shift, or an addition to a list.
	}
	return kept.String()
}
