package ruby

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/script"
)

// maxChoices bounds the versions that one gem can be given.
const maxChoices = 16

// variables holds the texts that each variable or constant of a file may have. One that is computed has none.
type variables map[string][]tree.Token

func variablesOf(all []script.Code) variables {
	known := variables{}
	for _, statement := range all {
		at := slices.IndexFunc(statement, func(lexeme script.Lexeme) bool { return lexeme.Is("=") })
		if at < 1 || statement[0].Kind != script.Word || at > 1 && !statement[1].Is("|", "+", ",") {
			continue
		}
		name := statement[0].Text
		earlier, wasSet := known[name]
		values := known.choices(statement.From(at + 1))
		if len(values) == 0 || wasSet && len(earlier) == 0 || statement[1].Is("+", ",") || len(earlier) >= maxChoices {
			known[name] = nil
		} else {
			known[name] = slices.Concat(earlier, values)
		}
	}
	return known
}

// choices lists the texts that an expression can give where the environment sets nothing; none if it is computed.
func (v variables) choices(code script.Code) []tree.Token {
	const longest = 100
	if len(code) == 0 || len(code) > longest {
		return nil
	}
	if _, branches, isChoice := cutLast(code, "?"); isChoice {
		first, second, _ := cutLast(branches, ":")
		either, or := v.choices(first), v.choices(second)
		if len(either) == 0 || len(or) == 0 || len(either)+len(or) > maxChoices {
			return nil
		}
		return slices.Concat(either, or)
	}
	switch {
	case code.StartsWith("ENV", "[") && code.From(3).StartsWith("]", "|", "|"):
		return v.choices(code.From(6))
	case code.StartsWith("ENV", ".", "fetch", "(") && code.At(5).Is(",") && code[len(code)-1].Is(")"):
		return v.choices(code[6 : len(code)-1])
	case len(code) > 1:
		return nil
	case code[0].Kind == script.String:
		return []tree.Token{code[0].Token}
	case code[0].Kind == script.Template:
		return v.filledIn(code[0].Token)
	default:
		return v.filledIn(tree.Token{Text: "#{" + code[0].Text + "}", Line: code[0].Line})
	}
}

// cutLast splits code at the last such mark.
func cutLast(code script.Code, mark string) (before, after script.Code, found bool) {
	for i, lexeme := range slices.Backward(code) {
		if lexeme.Is(mark) {
			return code[:i], code[i+1:], true
		}
	}
	return nil, nil, false
}

// filledIn reads a string with one variable in it, such as "~> #{version}".
func (v variables) filledIn(template tree.Token) []tree.Token {
	before, rest, _ := strings.Cut(template.Text, "#{")
	name, after, _ := strings.Cut(rest, "}")
	if strings.Contains(after, "#{") {
		return nil
	}
	var texts []tree.Token
	for _, value := range v[name] {
		texts = append(texts, tree.Token{Text: before + value.Text + after, Line: template.Line})
	}
	return texts
}

// specsOf lists the specs that a gem's requirements can make; none if one is computed.
func (v variables) specsOf(arguments []script.Code) []tree.Token {
	specs := []tree.Token{{}}
	for _, argument := range arguments {
		if len(script.Options([]script.Code{argument})) > 0 {
			break
		}
		requirements := []script.Code{argument}
		if inside, isClosed := argument.Inside(); argument.At(0).Is("[") && isClosed && len(inside)+2 == len(argument) {
			requirements = inside.Arguments()
		}
		for _, requirement := range requirements {
			specs = joined(specs, v.choices(requirement))
		}
	}
	return specs
}

func joined(specs, requirements []tree.Token) []tree.Token {
	if len(specs)*len(requirements) > maxChoices {
		return nil
	}
	var all []tree.Token
	for _, spec := range specs {
		for _, requirement := range requirements {
			if spec.Text != "" {
				requirement = tree.Token{Text: spec.Text + ", " + requirement.Text, Line: spec.Line}
			}
			all = append(all, requirement)
		}
	}
	return all
}
