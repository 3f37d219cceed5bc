package journey

import (
	"net/url"
	"strings"
)

// PagePath reduces a route or a URL to the path that names its page: /cart, /cart/ and /cart.html?x=1 are one.
func PagePath(route string) string {
	if address, err := url.Parse(route); err == nil && address.Host != "" {
		route = address.EscapedPath()
	}
	if !IsPattern(route) {
		route, _, _ = strings.Cut(route, "?")
	}
	// A fragment names a page only in an app that routes by it.
	if page, fragment, _ := strings.Cut(route, "#"); !strings.Contains(fragment, "/") {
		route = page
	}
	if decoded, err := url.PathUnescape(route); err == nil {
		route = decoded
	}
	if page, ok := strings.CutSuffix(route, ".html"); ok {
		route = strings.TrimSuffix("/"+strings.TrimPrefix(page, "/"), "/index")
	}
	return "/" + strings.Trim(route, "/")
}

// IsPattern reports whether a route has a parameter, so that it is no address.
func IsPattern(route string) bool {
	path, _, _ := strings.Cut(route, "?")
	return strings.ContainsAny(path, "[*") || strings.Contains(path, "/:") || strings.Contains(path, "/$")
}

// Overlap reports whether some address fits both routes. Either may have parameters, in any framework's spelling.
func Overlap(a, b string) bool { return overlap(segments(a), segments(b)) }

// segment is a part of a route between slashes.
type segment struct {
	// prefix and suffix surround a parameter. Without one, prefix is the whole text.
	prefix, suffix           string
	parameter, optional, any bool
}

func segments(route string) (parts []segment) {
	for text := range strings.FieldsFuncSeq(PagePath(route), func(r rune) bool { return r == '/' }) {
		parts = append(parts, parseSegment(text))
	}
	return parts
}

func parseSegment(text string) segment {
	text, optional := strings.CutSuffix(text, "?")
	open, end := strings.Index(text, "["), strings.LastIndex(text, "]")
	switch {
	case text == "*" || text == "**" || text == "$" || strings.Contains(text, "[..."):
		return segment{parameter: true, optional: true, any: true}
	case strings.HasPrefix(text, ":") || strings.HasPrefix(text, "$"):
		return segment{parameter: true, optional: optional}
	case open >= 0 && end > open:
		return segment{prefix: text[:open], suffix: text[end+1:], parameter: true, optional: strings.HasPrefix(text, "[[")}
	default:
		return segment{prefix: text, optional: optional}
	}
}

func overlap(a, b []segment) bool {
	// fits[i][j] says that the first i segments of a and the first j of b can stand for the same text.
	fits := make([][]bool, len(a)+1)
	for i := range fits {
		fits[i] = make([]bool, len(b)+1)
		for j := range fits[i] {
			fits[i][j] = i+j == 0 ||
				i > 0 && fits[i-1][j] && (a[i-1].optional || j > 0 && b[j-1].any) ||
				j > 0 && fits[i][j-1] && (b[j-1].optional || i > 0 && a[i-1].any) ||
				i > 0 && j > 0 && fits[i-1][j-1] && (a[i-1].admits(b[j-1]) || b[j-1].admits(a[i-1]))
		}
	}
	return fits[len(a)][len(b)]
}

func (s segment) admits(other segment) bool {
	if !s.parameter {
		return s.prefix == other.prefix
	}
	return other.parameter || strings.HasPrefix(other.prefix, s.prefix) && strings.HasSuffix(other.prefix, s.suffix)
}

// Serving picks the routes that would answer an address: one that spells it out wins over those with
// parameters, and those over a catch-all. An address with unknown parts could be either of the first two.
func Serving(routes []string, address string) (best []string) {
	const worst = 3
	rank, wanted := worst, segments(address)
	for _, route := range routes {
		parts := segments(route)
		own := max(looseness(parts), min(looseness(wanted), 1))
		if own <= rank && overlap(parts, wanted) {
			if own < rank {
				rank, best = own, nil
			}
			best = append(best, route)
		}
	}
	return best
}

func looseness(parts []segment) (rank int) {
	for _, part := range parts {
		if part.any {
			return 2
		} else if part.parameter {
			rank = 1
		}
	}
	return rank
}
