package images

import (
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// readDotenv gives the variables of a .env file, by the rules of
// https://docs.docker.com/compose/how-tos/environment-variables/variable-interpolation/#env-file-syntax.
func readDotenv(source dep.Source, file string) map[string]string {
	text, _ := source.Read(file)
	values := map[string]string{}
	for line := range strings.Lines(text) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "export ")
		if at := strings.IndexAny(line, "=:"); at > 0 && line[0] != '#' {
			values[strings.TrimSpace(line[:at])] = dotenvValue(line[at+1:])
		}
	}
	return values
}

func dotenvValue(text string) string {
	if quoted := strings.TrimSpace(text); quoted != "" && (quoted[0] == '"' || quoted[0] == '\'') {
		value, _, _ := strings.Cut(quoted[1:], quoted[:1])
		return value
	}
	value, _, _ := strings.Cut(strings.ReplaceAll(text, "\t", " "), " #")
	return strings.TrimSpace(value)
}
