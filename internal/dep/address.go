package dep

import (
	"slices"
	"strings"
	"unicode"
)

// WithoutCredentials drops the user, password, query and any token in the path from the URL in a spec. The user "git" is no secret, and stays.
func WithoutCredentials(spec string) string {
	scheme, rest, isURL := strings.Cut(spec, "://")
	if !isURL {
		return spec
	}
	if user := userinfo(rest); user != "git@" {
		rest = rest[len(user):]
	}
	if address, query, found := strings.Cut(rest, "?"); found {
		rest = address
		if _, fragment, has := strings.Cut(query, "#"); has {
			rest += "#" + fragment
		}
	}
	return scheme + "://" + WithoutPathTokens(rest)
}

// redacted stands where a token was part of a URL's path.
const redacted = "REDACTED"

// WithoutPathTokens hides the tokens that some registries put among the folders of HOST/PATH.
func WithoutPathTokens(address string) string {
	steps := strings.Split(address, "/")
	for i := 1; i < len(steps)-1; i++ {
		if holdsToken(steps, i) || looksRandom(steps[i]) {
			steps[i] = redacted
		}
	}
	return strings.Join(steps, "/")
}

// holdsToken knows the place of the token at Gemfury, Cloudsmith, conda channels, packagecloud and MyGet, whatever it looks like.
func holdsToken(steps []string, i int) bool {
	const shortestToken = 12
	host, _, _ := strings.Cut(steps[0], ":")
	if len(steps[i]) < shortestToken {
		return false
	}
	if i == 1 {
		return strings.HasSuffix(host, ".fury.io") || strings.HasSuffix(host, ".cloudsmith.io")
	}
	return slices.Contains([]string{"t", "priv", "auth", "token"}, steps[i-1])
}

// looksRandom takes a UUID or 32 hexadecimal digits for a token, and a long word that changes between
// digits and cases more often than names do. A commit or checksum has more digits, and stays.
func looksRandom(word string) bool {
	const shortestToken = 16
	if hex := strings.ReplaceAll(word, "-", ""); strings.Trim(hex, "0123456789abcdefABCDEF") == "" {
		return len(hex) == 32
	}
	if len(word) < shortestToken || strings.ContainsAny(word, ".@#") {
		return false
	}
	changes := 0
	for i := 1; i < len(word); i++ {
		before, after := rune(word[i-1]), rune(word[i])
		if unicode.IsLower(before) && unicode.IsUpper(after) ||
			unicode.IsLetter(before) && unicode.IsDigit(after) || unicode.IsDigit(before) && unicode.IsLetter(after) {
			changes++
		}
	}
	return 4*changes >= len(word)
}

// IsPyPIFile reports whether an address has the layout in which PyPI and its mirrors keep releases: /packages/A/B/C/FILE.
func IsPyPIFile(address string) bool {
	_, rest, found := strings.Cut(address, "/packages/")
	steps := strings.Split(rest, "/")
	return found && strings.HasPrefix(address, "http") && len(steps) == 4 && len(steps[1]) <= 2
}

// userinfo is the start of an address up to the "@" before its host, or empty.
func userinfo(address string) string {
	authority, _, _ := strings.Cut(address, "/")
	_, port, _ := strings.Cut(authority, ":")
	if !strings.Contains(authority, "@") && strings.Trim(port, "0123456789") != "" {
		// What looks like a port is a password with a bare "/" in it.
		return address[:strings.Index(address, "@")+1]
	}
	return address[:strings.LastIndex(authority, "@")+1]
}
