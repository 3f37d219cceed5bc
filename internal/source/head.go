package source

import (
	"strings"

	"github.com/blastradius/blastradius/internal/text"
)

// withoutBody cuts a script after its last import, if that ends a statement of its own: parsing the rest is most of the work.
func withoutBody(script string) string {
	end := len(script)
	for end > 0 {
		start := strings.LastIndexByte(script[:end-1], '\n') + 1
		line := strings.Trim(script[start:end], "; \t\n")
		switch {
		case !mayImport(line):
			end = start
		case lastOfImport().MatchString(line) && strings.Count(script[:end], "`")%2 == 0:
			return script[:end]
		default:
			return script
		}
	}
	return ""
}

var lastOfImport = text.LazyRegexp(`^(?:import|export|\}) [^(]*["']$`)

func mayImport(line string) bool {
	_, after, hasFrom := strings.Cut(line, "from")
	return strings.Contains(line, "import") || strings.Contains(line, "require(") || hasFrom && (after == "" || strings.ContainsAny(after, `"'`))
}
