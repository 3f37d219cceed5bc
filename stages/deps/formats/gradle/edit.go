package gradle

import (
	"strings"

	"github.com/blastradius/blastradius/internal/tree"
)

// Definitions lists the values in a script, a catalog or a properties file that a variable may take.
func Definitions(file, text string) (tokens []tree.Token) {
	if strings.HasSuffix(file, ".properties") {
		for i, line := range strings.Split(text, "\n") {
			if at := strings.IndexAny(line, "=:"); at > 0 {
				tokens = append(tokens, tree.Token{Text: line, Line: i + 1, Column: 1}.From(at+1).TrimSpace())
			}
		}
		return tokens
	}
	for _, lexeme := range lex(text) {
		if isText(lexeme) {
			tokens = append(tokens, lexeme.Token)
		}
	}
	return tokens
}
