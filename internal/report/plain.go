package report

import (
	"strings"
	"unicode"
)

// Plain keeps text from a repository or an advisory on one line, with nothing that a terminal would obey or hide.
// The runners of GitHub and Azure obey ##[ and ##vso[ anywhere in a line of a log, so those are broken up.
func Plain(text string) string {
	if strings.Contains(text, "##") {
		text = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`).Replace(text)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case ' ' <= r && r <= '~':
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Cf, r):
			return unicode.ReplacementChar
		default:
			return r
		}
	}, text)
}
