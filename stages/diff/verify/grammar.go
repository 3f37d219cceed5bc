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
	// page names the page that a click should lead to, in place of a target.
	page string
	// confirms is what an accept or dismiss is about, such as "deletion"; empty when the step does not say.
	confirms string
	// check is nil for an action.
	check check
}

const (
	checkWords = `(?:verify|assert|(?:i )?expect|validate|(?:observe|notice|note) that|(?:check|confirm|ensure|make sure|see|wait) (?:that|if|whether|until))(?: that)?`
	// looseCheckWords also start actions: "check the terms box", "confirm the order".
	looseCheckWords = `(?:check|confirm|ensure|make sure|wait for)`
	keyName         = `(?:(?:ctrl|control|shift|alt|meta|cmd) ?\+ ?)*(?:enter|return|tab|escape|esc|space|backspace|delete|home|end|page ?up|page ?down|` +
		`(?:arrow ?)?(?:up|down|left|right)(?: arrow)?|f\d\d?)|(?:(?:ctrl|control|shift|alt|meta|cmd) ?\+ ?)+\S`
	address    = `(?P<value>Q|(?:/|https?://|file:|data:|javascript:|\{\{[^}]*\}\})(?:\{\{[^}]*\}\}|\S)*)`
	dialogName = `(?:the )?(?:browser )?(?:(?:confirm|confirmation|alert|prompt)(?: dialog| box| modal| popup)?|dialog(?: box)?|modal|pop-?up)`
	clickWords = `(?:click|tap|press|push|hit|follow)(?: on)?`
)

var (
	joint = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:,? and then |,? then |,? and |[,;] )((?:` + checkWords + `|` + looseCheckWords + `|` + clickWords +
			`|navigate to|go to|search for|fill|select|choose|uncheck|submit|accept|dismiss|hover|scroll|type|enter|wait|reload|clear)\b)`)
	})
	// placeFirst is "In the dialog, click OK".
	placeFirst = whole(`in (?P<place>[^,]+), (?P<rest>.+)`)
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
	if found := parts(placeFirst(), text); found != nil && !joint().MatchString(found["rest"]) && !strings.Contains(found["rest"], " and ") {
		text = found["rest"] + " in " + found["place"]
	}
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

var (
	// statesOutcome is a check with no verb before it.
	statesOutcome = whole(`(?:the|an?|no|both|Q|there|i should|you should|should) .*\b(?:should|must|see|is|are|shows?|says|contains?|displays?|appears?)\b.*|` +
		person + `(?:should|(?:can |can['’]t |cannot |don['’]t |do not |no longer |still )?sees?|am) .+|check .* (?:is|are|shows|contains|has) .+`)
	// mayStateOutcome is a sentence that starts with its subject. It is read as a check only if it is no action.
	mayStateOutcome = whole(`.+ (?:should|shouldn['’]t|must|is|are|isn['’]t|appears?|disappears?|closes|opens|loads|shows|contains|has|reads|says|displays|(?:lands?|stays?|remains?|ends? up)|redirects|gets?|receives?)\b.*`)
	// hasSubclause rules out an order such as "delete the user who is locked".
	hasSubclause = whole(`.* (?:that|which|who|whose|where|when|if|unless|until|so) .*`)
	// entersText is an action even if the text that it types reads as a claim.
	entersText = whole(`(?:fill|type|enter|input|write|put|set) .*`)
	// actor is the subject of "I click" and "the user clicks".
	actor = whole(`(?:i|we|you) (?P<verb>\w+)(?P<rest>.*)|(?:the )?user (?:(?P<verb>go|\w+(?:ss|ch|sh))es|(?P<verb>\w+)s)\b(?P<rest>.*)`)
)

func (s sentence) clauses(text string) []clause {
	start := parts(checkStart(), text)
	stated := statesOutcome().MatchString(text)
	if start != nil && !actsOnQuotation().MatchString(text) || stated {
		claim := cmp.Or(start["claim"], text)
		checks := s.claims(claim)
		isWait := strings.HasPrefix(strings.ToLower(text), "wait for ")
		if checks == nil && isWait && !isDuration().MatchString(claim) {
			return checkClauses(s.claims(claim + " is shown"))
		}
		if checks != nil || start["sure"] != "" || stated {
			return checkClauses(checks)
		}
	}
	var checks []check
	if mayStateOutcome().MatchString(text) && !hasSubclause().MatchString(text) {
		checks = s.claims(lowerFirst(text))
	}
	if checks != nil && strings.Contains(text, " should ") && !entersText().MatchString(text) {
		return checkClauses(checks)
	}
	if found := parts(actor(), text); found != nil {
		text = found["verb"] + found["rest"]
	}
	if clauses, isAction := s.actions(text); isAction {
		return clauses
	}
	return checkClauses(checks)
}

func checkClauses(checks []check) []clause {
	return lists.Map(checks, func(c check) clause { return clause{check: c} })
}

// AsCheck makes a sentence one that is only judged, and never acted on.
func AsCheck(sentence string) string {
	if start := parts(checkStart(), sentence); start != nil {
		sentence = start["claim"]
	}
	return "verify " + sentence
}
