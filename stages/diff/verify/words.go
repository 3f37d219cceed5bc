package verify

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// fold drops what a reader does not notice: case, kinds of space and the style of quotes and dashes.
func fold(text string) string {
	// An em dash separates words, while a hyphen joins them.
	text = strings.ReplaceAll(text, "—", " - ")
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch r {
		case '‘', '’':
			return '\''
		case '“', '”':
			return '"'
		case '−', '–', '‑':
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

// says reports whether a text has the wanted words, and not merely as part of a longer word, name or number:
// "15%" does not say "5%", nor "left-trim" "trim".
func says(text, wanted string) bool {
	for range occurrences(fold(text), fold(wanted)) {
		return true
	}
	return false
}

// occurrences yields the start and end of each place where one folded text says another.
func occurrences(text, wanted string) iter.Seq2[int, int] {
	// A slash separates names, unless what is wanted is itself a path.
	joiners := "-_.@"
	if strings.Contains(wanted, "/") {
		joiners += "/"
	}
	return func(yield func(start, end int) bool) {
		for start := range text {
			end, ok := matchAt(text, start, wanted)
			if ok && wanted != "" && isEdge(text, start, joiners) && isEdge(text, end, joiners) && !yield(start, end) {
				return
			}
		}
	}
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

// isEdge reports whether a match may start or end at an offset. A joiner between two letters or digits is part of the word.
func isEdge(text string, at int, joiners string) bool {
	before, beforeSize := utf8.DecodeLastRuneInString(text[:at])
	after, afterSize := utf8.DecodeRuneInString(text[at:])
	earlier, _ := utf8.DecodeLastRuneInString(text[:at-beforeSize])
	later, _ := utf8.DecodeRuneInString(text[at+afterSize:])
	joins := func(left, middle, right rune) bool {
		if unicode.IsDigit(left) && unicode.IsDigit(right) && strings.ContainsRune(",:", middle) {
			return true
		}
		isVersionOfPackage := middle == '@' && unicode.IsDigit(right)
		isNegation := left == 'n' && middle == '\'' && right == 't'
		return isNegation || isSpacedWord(left) && isSpacedWord(right) && strings.ContainsRune(joiners, middle) && !isVersionOfPackage
	}
	startsVersion := before == 'v' && !isWord(earlier) && unicode.IsDigit(after) && strings.HasPrefix(strings.TrimLeft(text[at:], "0123456789"), ".")
	inWord := isSpacedWord(before) && isSpacedWord(after) && !startsVersion
	return !inWord && !joins(before, after, later) && !joins(earlier, before, after)
}

// isSpacedWord is true of a digit, and of a letter of a script that puts spaces between its words.
func isSpacedWord(r rune) bool {
	return isWord(r) && r != 'ー' && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// same reports whether two texts say the same and no more, a final full stop aside.
func same(text, wanted string) bool {
	text, wanted = strings.TrimRight(fold(text), ".!"), strings.TrimRight(fold(wanted), ".!")
	end, ok := matchAt(text, 0, wanted)
	return ok && end == len(text)
}
