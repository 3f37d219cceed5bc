package version

import "strings"

// Hex is SemVer with Elixir's requirements: https://hexdocs.pm/elixir/Version.html#module-requirements.
func Hex() *Scheme {
	branches := func(text string) []string { return strings.Split(text, " or ") }
	read := func(text string) (branch, bool) {
		return readGem(strings.ReplaceAll(strings.ReplaceAll(text, " and ", " "), "==", "="))
	}
	return withOrder(&Scheme{parse: parseSemantic, read: read, branches: branches}, hasHyphen)
}
