package verify

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/blastradius/blastradius/internal/journey"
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

type actionRule struct {
	verb    journey.Verb
	pattern func() *regexp.Regexp
}

// actionRules are tried in order. docs/journeys.md lists them for users.
var actionRules = sync.OnceValue(func() []actionRule {
	return []actionRule{
		{journey.Navigate, whole(`(?:(?:navigate|go|browse|return|go back) to|open|visit|load) (?:(?:the )?(?:[\w -]+ )?(?:page|url|path|route) (?:at )?)?` + address + `(?: page)?`)},
		{journey.Navigate, whole(`(?:(?:navigate|go|browse|return|go back) to|open|visit|load) the home ?page`)},
		{journey.Back, whole(`(?:go|navigate) back(?: to the previous page)?`)},
		{journey.Forward, whole(`(?:go|navigate) forward`)},
		{journey.Reload, whole(`(?:reload|refresh)(?: the page)?`)},
		{journey.Wait, whole(`wait (?:for )?(?P<value>\d+(?:\.\d+)? ?(?:ms|milliseconds?|s|secs?|seconds?))`)},
		{journey.Accept, whole(`(?:accept|confirm|ok) ` + dialogName + `|(?:accept|answer) ` + dialogName + ` with (?P<value>.+)`)},
		{journey.Dismiss, whole(`(?:dismiss|cancel|decline|reject|close) ` + dialogName)},
		{journey.SwitchTab, whole(`(?:switch|go)(?: back)? to the (?P<value>new|newest|newly opened|last|first|original|main|second|third|previous|other) (?:browser )?(?:tab|window)`)},
		{journey.CloseTab, whole(`close (?:the|this) (?:new |current )?(?:browser )?(?:tab|window)`)},
		{journey.Press, whole(`(?:press|hit) (?:the )?(?:(?P<value>` + keyName + `)(?: key)?|(?P<value>Q|\S) key)(?: (?:in|on|inside) (?P<target>.+))?`)},
		{journey.Scroll, whole(`scroll (?:the page )?(?:(?:down |up )?to the (?P<value>top|bottom)(?: of the page)?|(?P<value>up|down))`)},
		{journey.Scroll, whole(`scroll (?:(?:down |up )?to (?P<target>.+)|(?P<target>.+) into view)`)},
		{journey.DoubleClick, whole(`double[- ]?click(?: on)? (?P<target>.+)`)},
		{journey.RightClick, whole(`right[- ]?click(?: on)? (?P<target>.+)`)},
		{journey.Click, whole(clickWords + ` (?P<target>.+?)(?: (?P<times>twice|(?:[2-9]|two|three|four|five) times)| again| once more| a second time)?`)},
		{journey.Click, whole(`submit (?P<form>.*form)`)},
		{journey.Hover, whole(`(?:hover|mouse)(?: over| on)? (?P<target>.+)`)},
		{journey.Fill, whole(`(?:clear|empty) (?P<target>.+)`)},
		{journey.Fill, whole(`fill(?: in| out)? (?P<target>.+?)(?: with|:| as) (?:the (?:text|value) )?(?P<value>.+)`)},
		{journey.Fill, whole(`(?:type|enter|input|fill|write)(?: in)? (?:the (?:text|value) )?(?P<value>.+) (?:into|in|as) (?P<target>.+)`)},
		{journey.Fill, whole(`(?:set|change) (?P<target>.+?) to (?P<value>.+)`)},
		{journey.Select, whole(`(?:select|choose|pick) (?:the )?(?:option )?(?P<value>.+?)(?: option)? (?:from|in|for|as) (?P<target>.+)`)},
		{journey.Uncheck, whole(`(?:uncheck|untick|deselect|turn off|switch off) (?P<target>.+)`)},
		{journey.Check, whole(`(?:check|tick|select|choose|pick|turn on|switch on) (?P<target>.+)`)},
		{journey.Drag, whole(`drag(?: and drop)? (?P<target>.+?) (?:onto|to|into|on) (?P<to>.+)`)},
		{journey.Upload, whole(`(?:upload|attach) (?:the file )?(?P<value>Q|\S+\.\w+)(?: (?:to|into|in|as|using|with|via) (?P<target>.+))?`)},
	}
})

var (
	joint = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:,? and then |,? then |,? and |[,;] )((?:` + checkWords + `|` + looseCheckWords + `|` + clickWords +
			`|navigate to|go to|fill|select|choose|uncheck|submit|accept|dismiss|hover|scroll|type|enter|wait|reload|clear)\b)`)
	})
	checkStart = whole(`(?:(?P<sure>` + checkWords + `)|` + looseCheckWords + `) (?P<claim>.+)`)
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
	if start != nil || statesOutcome().MatchString(text) {
		if checks := s.claims(cmp.Or(start["claim"], text)); len(checks) > 0 {
			return mapped(checks, func(c check) clause { return clause{check: c} })
		}
		if waited, ok := strings.CutPrefix(strings.ToLower(text), "wait for "); ok {
			return mapped(s.claims(text[len(text)-len(waited):]+" is shown"), func(c check) clause { return clause{check: c} })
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

func (s sentence) action(verb journey.Verb, found map[string]string) []clause {
	c := clause{verb: verb, value: s.phrase(found["value"]), target: s.target(found["target"] + found["form"]), to: s.target(found["to"]), submits: found["form"] != ""}
	typed := verb == journey.Fill || verb == journey.Select || verb == journey.Accept
	if typed && !c.value.quoted && (describesValue().MatchString(found["value"]) || s.mixes(found["value"])) ||
		found["target"]+found["form"] != "" && c.target == nil || found["to"] != "" && c.to == nil {
		return nil
	}
	if verb == journey.Navigate {
		// A quotation that is no address names a link or a page.
		if c.value.text = cmp.Or(c.value.text, "."); c.value.text != "." && !strings.ContainsAny(c.value.text, "/:") {
			return nil
		}
	}
	times, _, _ := strings.Cut(strings.ToLower(found["times"]), " ")
	return slices.Repeat([]clause{c}, max(1, numberOf(times)))
}

// numberOf is 0 for a word that is no small number.
func numberOf(word string) int {
	for i, spellings := range []string{"1 one first 1st", "2 two twice second 2nd", "3 three third 3rd", "4 four fourth 4th", "5 five fifth 5th", "6", "7", "8", "9"} {
		if slices.Contains(strings.Fields(spellings), word) {
			return i + 1
		}
	}
	return 0
}

func mapped[In, Out any](items []In, convert func(In) Out) []Out {
	out := make([]Out, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}

// AsCheck makes a sentence one that is only judged, and never acted on.
func AsCheck(sentence string) string {
	if start := parts(checkStart(), sentence); start != nil {
		sentence = start["claim"]
	}
	return "verify " + sentence
}
