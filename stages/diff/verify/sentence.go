package verify

import (
	"regexp"
	"strings"
	"sync"
)

// firstMark starts the private-use characters that stand for a sentence's quotations, so that no rule looks inside one.
const firstMark, mostMarks = '\U000F0000', 100

var quotation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[\s(:=])(?:"([^"]*)"|“([^”]*)”|‘(.*?)’\B|'(.*?)'\B|` + "`([^`]*)`)")
})

// leadIn drops the words that only chain steps: "Then", "Finally," or "When I".
var leadIn = whole(`(?:(?:given|when|then|and|but|now|finally|please|next,|first,),? (?:I )?)?(?P<rest>.*)`)

// sentence is a step with its quotations set aside.
type sentence struct {
	text   string
	quotes []quote
	expand func(string) string
}

type quote struct{ inner, whole string }

// phrase is a name or a value, as the author gave it.
type phrase struct {
	text   string
	quoted bool
}

func newSentence(step string) sentence {
	var s sentence
	s.text = quotation().ReplaceAllStringFunc(strings.TrimSpace(step), func(found string) string {
		match := quotation().FindStringSubmatch(found)
		if len(s.quotes) == mostMarks {
			return found
		}
		s.quotes = append(s.quotes, quote{strings.Join(match[2:], ""), found[len(match[1]):]})
		return match[1] + string(firstMark+rune(len(s.quotes)-1))
	})
	s.text = parts(leadIn(), strings.Join(strings.Fields(s.text), " "))["rest"]
	return s
}

func (s sentence) quoteOf(r rune) (quote, bool) {
	if i := int(r - firstMark); i >= 0 && i < len(s.quotes) {
		return s.quotes[i], true
	}
	return quote{}, false
}

var onlyPlaceholder = whole(`\{\{[^{}]*\}\}`)

// phrase is quoted only when it is one quotation or one placeholder, and nothing else.
func (s sentence) phrase(text string) phrase {
	if runes := []rune(text); len(runes) == 1 {
		if q, ok := s.quoteOf(runes[0]); ok {
			return phrase{s.expand(q.inner), true}
		}
	}
	var restored strings.Builder
	for _, r := range text {
		if q, ok := s.quoteOf(r); ok {
			restored.WriteString(q.whole)
		} else {
			restored.WriteRune(r)
		}
	}
	return phrase{s.expand(restored.String()), onlyPlaceholder().MatchString(text)}
}

// mixes reports whether a text has a quotation among other words, and so is a description.
func (s sentence) mixes(text string) bool {
	return !s.phrase(text).quoted && strings.ContainsFunc(text, func(r rune) bool { return r >= firstMark })
}

// whole compiles a pattern for a whole clause, in any case. Q stands for a quotation.
func whole(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?i)^(?:" + strings.ReplaceAll(pattern, "Q", quoteMark) + ")$")
	})
}

// parts gives the named groups of a match; nil for none. Of groups with one name, the one that matched counts.
func parts(pattern *regexp.Regexp, text string) map[string]string {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	found := map[string]string{}
	for i, name := range pattern.SubexpNames() {
		if name != "" && match[i] != "" {
			found[name] = match[i]
		}
	}
	return found
}
