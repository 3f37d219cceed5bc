package verify

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/lists"
)

// clause is one action, or one check.
type clause struct {
	verb       journey.Verb
	target, to target
	value      phrase
	// submits makes a click's target a form, whose one button is meant.
	submits bool
	// check is nil for an action.
	check check
}

const (
	checkWords = `(?:verify|assert|expect|validate|(?:check|confirm|ensure|make sure|see|wait) (?:that|if|whether|until))(?: that)?`
	// looseCheckWords also start actions: "check the terms box", "confirm the order".
	looseCheckWords = `(?:check|confirm|ensure|make sure|wait for)`
	keyName         = `(?:(?:ctrl|control|shift|alt|meta|cmd) ?\+ ?)*(?:enter|return|tab|escape|esc|space|backspace|delete|home|end|page ?up|page ?down|` +
		`(?:arrow ?)?(?:up|down|left|right)(?: arrow)?|f\d\d?)|(?:(?:ctrl|control|shift|alt|meta|cmd) ?\+ ?)+\S`
	address    = `(?P<value>Q|(?:/|https?://|file:|data:|javascript:|\{\{[^}]*\}\})(?:\{\{[^}]*\}\}|\S)*)`
	dialogName = `(?:the )?(?:browser )?(?:(?:confirm|confirmation|alert|prompt)(?: dialog| box)?|dialog)`
	clickWords = `(?:click|tap|press|push|hit|follow)(?: on)?`
)

var (
	joint = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:,? and then |,? then |,? and |[,;] )((?:` + checkWords + `|` + looseCheckWords + `|` + clickWords +
			`|navigate to|go to|fill|select|choose|uncheck|submit|accept|dismiss|hover|scroll|type|enter|wait|reload|clear)\b)`)
	})
	checkStart = whole(`(?:(?P<sure>` + checkWords + `)|` + looseCheckWords + `) (?P<claim>.+)`)
	// actsOnQuotation ticks a box or confirms something, although a quotation alone is also a claim that its text is shown.
	actsOnQuotation = whole(`(?:check|confirm) Q`)
	// describesValue is what no one means to have typed letter for letter.
	describesValue = whole(`(?-i:an?|any|some|the|your|my|its|their|random|valid|invalid|wrong|today's|nothing|today|tomorrow|empty|blank)(?: .*)?|` +
		`.* (?:and|then) (?:the |(?-i:[a-z]+) (?:the|it|with)\b|(?:save|send|search|continue|apply|(?:sign|log) ?in)\b).*|.* and .* with .*|.* (?:in|into|on) the .* (?:form|dialog|frame|iframe|row|section)`)
)

// parse gives nil unless the whole step fits the grammar. Placeholders are expanded afterwards, so a value is never read as words.
func parse(step string, expand func(string) string) (clauses []clause) {
	s := newSentence(step)
	s.expand = expand
	// A full stop ends a sentence that starts with a capital. After a typed value of several words it belongs to the value.
	text, stopped := strings.CutSuffix(s.text, ".")
	texts := strings.Split(joint().ReplaceAllString(text, "\n$1"), "\n")
	for i, text := range texts {
		found := s.clauses(text)
		if len(found) == 0 {
			return nil
		}
		last := &found[len(found)-1]
		if stopped && i == len(texts)-1 && last.verb == journey.Fill && !last.value.quoted && last.value.text != "" && strings.HasSuffix(text, last.value.text) &&
			(strings.Contains(last.value.text, " ") || unicode.IsLower(rune(s.text[0]))) {
			last.value.text += "."
		}
		clauses = append(clauses, found...)
	}
	return clauses
}

// onlyChecks reports whether a step asks for nothing to be done.
func onlyChecks(step string) bool {
	for text := range strings.SplitSeq(joint().ReplaceAllString(newSentence(step).text, "\n$1"), "\n") {
		if parts(checkStart(), text)["sure"] == "" && !statesOutcome().MatchString(text) {
			return false
		}
	}
	return true
}

// statesOutcome is a check with no verb before it.
var statesOutcome = whole(`(?:the|Q|there|i should|you should|should) .*(?:should|see|is|are|shows?|contains?|displays?)\b.*|check .* (?:is|are|shows|contains|has) .+`)

func (s sentence) clauses(text string) []clause {
	start := parts(checkStart(), text)
	if start != nil && !actsOnQuotation().MatchString(text) || statesOutcome().MatchString(text) {
		if checks := s.claims(cmp.Or(start["claim"], text)); len(checks) > 0 {
			return lists.Map(checks, func(c check) clause { return clause{check: c} })
		}
		if waited, ok := strings.CutPrefix(strings.ToLower(text), "wait for "); ok {
			return lists.Map(s.claims(text[len(text)-len(waited):]+" is shown"), func(c check) clause { return clause{check: c} })
		} else if start["sure"] != "" || statesOutcome().MatchString(text) {
			return nil
		}
	}
	for _, rule := range actionRules() {
		if found := parts(rule.pattern(), text); found != nil {
			return s.action(rule.verb, found)
		}
	}
	return nil
}

// AsCheck makes a sentence one that is only judged, and never acted on.
func AsCheck(sentence string) string {
	if start := parts(checkStart(), sentence); start != nil {
		sentence = start["claim"]
	}
	return "verify " + sentence
}
