package verify

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// fold drops what a reader does not notice: case, kinds of space and the style of quotes and dashes.
func fold(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch r {
		case '‘', '’':
			return '\''
		case '“', '”':
			return '"'
		case '−', '–', '—', '‑':
			return '-'
		case '\u200b', '\u00ad', '\u200e', '\u200f':
			return -1
		}
		return unicode.ToLower(r)
	}, text)), " ")
}

// foldName also drops what decorates a label: "Email *", "Next →", "Cart (2)", "Phone (optional)".
func foldName(name string) string {
	name = fold(name)
	if head, tail, ok := strings.Cut(name, " ("); ok && strings.Trim(tail, "0123456789) *:") == "" || tail == "required)" || tail == "optional)" {
		name = head
	}
	if bare := strings.TrimFunc(name, func(r rune) bool { return !isWord(r) }); bare != "" {
		return strings.Join(strings.FieldsFunc(bare, func(r rune) bool { return r == '-' || r == ' ' || r == '_' }), " ")
	}
	return name
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// says reports whether a text has the wanted words, and not merely as part of a longer word or number: "15%" does not say "5%".
func says(text, wanted string) bool {
	text, wanted = fold(text), fold(wanted)
	for start := range text {
		if end, ok := matchAt(text, start, wanted); ok && wanted != "" && isEdge(text, start) && isEdge(text, end) {
			return true
		}
	}
	return false
}

// matchAt forgives a space beside punctuation, as markup adds and drops those.
func matchAt(text string, at int, wanted string) (end int, ok bool) {
	previous := ' '
	for i, r := range wanted {
		spaced := strings.HasPrefix(text[at:], " ")
		if r == ' ' {
			next, _ := utf8.DecodeRuneInString(wanted[i+1:])
			if !spaced && isWord(previous) && isWord(next) && unicode.IsDigit(previous) == unicode.IsDigit(next) {
				return 0, false
			}
			previous = r
			continue
		}
		if spaced && i > 0 && (!isWord(previous) || !isWord(r)) {
			at++
		}
		if !strings.HasPrefix(text[at:], string(r)) {
			return 0, false
		}
		at, previous = at+utf8.RuneLen(r), r
	}
	return at, true
}

func isEdge(text string, at int) bool {
	before, beforeSize := utf8.DecodeLastRuneInString(text[:at])
	after, afterSize := utf8.DecodeRuneInString(text[at:])
	earlier, _ := utf8.DecodeLastRuneInString(text[:at-beforeSize])
	later, _ := utf8.DecodeRuneInString(text[at+afterSize:])
	unspaced := func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai) || r == 'ー'
	}
	inWord := isWord(before) && isWord(after) && !unspaced(before) && !unspaced(after)
	inNumber := unicode.IsDigit(before) && strings.ContainsRune(".,", after) && unicode.IsDigit(later) ||
		unicode.IsDigit(earlier) && strings.ContainsRune(".,", before) && unicode.IsDigit(after)
	return !inWord && !inNumber
}

// same reports whether two texts say the same and no more, a final full stop aside.
func same(text, wanted string) bool {
	text, wanted = strings.TrimRight(fold(text), ".!"), strings.TrimRight(fold(wanted), ".!")
	end, ok := matchAt(text, 0, wanted)
	return ok && end == len(text)
}
