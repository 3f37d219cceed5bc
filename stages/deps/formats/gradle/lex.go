package gradle

import (
	"strings"

	"github.com/blastradius/blastradius/stages/deps/formats/script"
)

// lex reads Groovy and Kotlin alike.
func lex(text string) script.Code {
	pieces := script.Lex(text, script.Syntax{Comment: "//", Block: [2]string{"/*", "*/"}, Quotes: `"'`, Expression: "$"})
	code := make(script.Code, 0, len(pieces))
	for i := 0; i < len(pieces); {
		lexeme, length := wholeTemplate(pieces.From(i))
		code, i = append(code, lexeme), i+length
	}
	return code
}

// wholeTemplate joins the pieces of "a:b:${property("v")}", which the lexer ends at its second quote.
func wholeTemplate(pieces script.Code) (whole script.Lexeme, length int) {
	const mostPieces = 40
	whole = pieces[0]
	for length = 1; whole.Kind == script.Template && hasOpenExpression(whole.Text); length++ {
		next := pieces.At(length)
		if next.Line != whole.Line || length == mostPieces {
			return pieces[0], 1
		}
		if isText(next) || isText(pieces.At(length-1)) {
			whole.Text += `"`
		}
		whole.Text += next.Text
	}
	return whole, length
}

func hasOpenExpression(text string) bool {
	return strings.LastIndex(text, "${") > strings.LastIndex(text, "}")
}
