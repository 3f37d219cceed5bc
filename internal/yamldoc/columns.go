package yamldoc

import (
	"strings"

	"github.com/goccy/go-yaml/token"
)

// byteColumns gives the column of each token's text, as tree.Token counts it. The library's own columns count
// characters, and are wrong after a tag and before trailing spaces, so this steps through each line's tokens in order.
// From a token that is not written as it reads, such as a string with escapes, the rest of the line has no columns.
func byteColumns(text string, tokens token.Tokens) map[*token.Token]int32 {
	columns := make(map[*token.Token]int32, len(tokens)/2)
	var line, rest string
	number := 0
	for _, t := range tokens {
		for ; number < t.Position.Line; number++ {
			line, text, _ = strings.Cut(text, "\n")
			rest = line
		}
		rest = strings.TrimLeft(rest, " \t")
		if strings.HasPrefix(rest, "!") { // Tags are not among the tokens.
			_, rest, _ = strings.Cut(rest, " ")
			rest = strings.TrimLeft(rest, " \t")
		}
		quotes := 0
		if t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType {
			quotes = 1
		}
		if len(rest) < len(t.Value)+2*quotes || !strings.HasPrefix(rest[quotes:], t.Value) {
			rest = ""
			continue
		}
		if t.Indicator == token.NotIndicator || quotes > 0 {
			columns[t] = int32(len(line) - len(rest) + quotes + 1)
		}
		rest = rest[len(t.Value)+2*quotes:]
	}
	return columns
}
