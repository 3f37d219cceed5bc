package verify

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blastradius/blastradius/internal/text"
)

const (
	subject  = `(?:the (?:page|screen|app)|page|it)`
	person   = `(?:(?:i|you|we|the user|user) )?`
	showing  = `(?:shows?|displays?|contains?|has|have|includes?|says?|reads?|lists?|mentions?)`
	being    = `(?:is(?: still| now)?|equals?|(?P<how>` + showing + `))`
	visible  = `(?:shown|visible|displayed|present|listed|there|showing|on the page|on screen)`
	appears  = `(?:is (?:still |now |also )?` + visible + `|(?:still |now )?(?:appears?|exists?|shows?(?: up)?|pops? up))`
	place    = `(?: on (?:the )?(?:page|screen)| anywhere| (?:in|inside|within|among) (?P<scope>.+))?`
	pageKind = `(?:the )?(?:current |page |browser )?`
	arrived  = `(?:(?:we|i|you|the user|user|the browser|the page) )?(?:is |am |gets? )?(?:still |now |back )?` +
		`(?:on|at|(?:lands?|stays?|remains?|ends? up) (?:on|at)|(?:redirected|redirects?|taken|sent|returned|brought)(?: back)? to) `
	dialogNoun = `(\b(?:dialog|modal|pop-?up)(?: box| window)?(?: ` + quoteMark + `)? )`
	// textNouns may come before a quotation without saying anything more of it.
	textNouns = `(?:(?:the|an?|my) )?(?:new )?(?:(?:error |success |confirmation |warning |validation |welcome |flash |info )?(?:text|message)|(?:validation )?error|warning|confirmation|notice|notification|toast|banner|question|comment|reply|name|description|label|words?|phrase|value|price|note)`
)

type claimRule struct {
	pattern func() *regexp.Regexp
	// build gives nil when the words turn out to be more than the rule can check.
	build func(s sentence, found map[string]string, negated bool) check
}

// claimRules read claims that have been put in the positive. All are tried, in order.
var claimRules = sync.OnceValue(func() []claimRule {
	return []claimRule{
		{whole(`(?:the )?(?:home ?)?page (?:loads?|has loaded|is loaded|loaded)(?: successfully| without errors?)?`), loadedClaim},
		{whole(pageKind + `(?:url|address|path|location) (?:is(?: still| now)?|equals?|(?P<how>contains?|includes?|ends? with|starts? with)) (?P<value>Q|\S+)`), urlClaim},
		{whole(arrived + `(?:the )?` + address + `(?: page)?`), urlClaim},
		{whole(arrived + `(?:the |my )?(?P<name>.+?) ?(?:page|screen)|the (?P<name>.+?) (?:page|screen) (?:` + appears + `|loads?|is loaded|opens?|is open(?:ed)?)`), pageClaim},
		{whole(`(?:the )?(?:page |document |tab )?title (?:is|equals?|(?P<how>contains?|includes?)) (?P<value>.+)`), titleClaim},
		{whole(`(?:the )?(?:main |page )?heading (?:is|says?|reads?|shows?|(?P<how>contains?|includes?)) (?P<value>Q|(?-i:[A-Z]).*)|(?:(?:the|a) )?heading (?P<value>Q)`), headingClaim},
		{whole(`(?:` + subject + ` ` + showing + `|there is(?: now| still)?|` + person + `(?:can |still |now |also )*(?:sees?|gets?|receives?|(?:am|is) (?:asked|told|shown))) (?P<thing>.+?)` + place), thingClaim},
		{whole(`(?P<thing>.+?) ` + appears + place), thingClaim},
		{whole(`(?P<thing>.+?) is (?:still |now )?(?:in|among|(?:listed |shown )?on) (?P<scope>` + anyList + `)|(?P<thing>.+?) is (?:still |now )?in (?P<scope>.*(?:table|row|list|dialog|menu|section))`), thingClaim},
		{whole(`(?P<scope>` + anyList + `) (?:still |now )?` + showing + ` (?P<thing>.+)`), thingClaim},
		{whole(`(?:the|an?) (?:(?:error|success|confirmation|warning|validation) message|message|error|warning|notification|toast) (?:says?|reads?) (?P<thing>Q)`), thingClaim},
		{whole(`(?P<scope>.*(?:form|dialog|modal|row|table|section)) ` + showing + ` (?P<thing>` + textNouns + ` Q|(?:an?|the) Q (?:button|link))`), thingClaim},
		{whole(`(?P<target>.+?) is (?:still |now )?(?P<state>checked|unchecked|ticked|selected|enabled|disabled|expanded|collapsed|empty|blank|invalid|read-?only)`), stateClaim},
		{whole(`(?P<value>.+?) is selected in (?P<target>.+)`), fieldClaim},
		{whole(`(?:the value of (?P<target>.+?) (?:is|equals?)|(?P<target>.+?) (?:(?:has|have|holds?|contains?|shows?) (?:the |a )?value(?: of)?|value is|is set to)) (?P<value>.+)`), fieldClaim},
		{whole(`(?P<target>.+?) ` + being + `(?: the (?:text|message))? (?P<value>Q)`), valueClaim},
		{whole(`(?P<target>.+?) ` + being + ` (?P<value>.+)`), valueClaim},
		{whole(`(?P<thing>` + textNouns + ` Q|Q)`), thingClaim},
	}
})

// rewordings take the many ways to deny a thing to the positive, and say so.
var rewordings = sync.OnceValue(func() []rewording {
	var list []rewording
	for _, r := range [][3]string{
		{`\b(should|must) (?:still|now|also|then) `, "$1 ", ""},
		{` (?:still|now|also) (contains?|shows?|displays?|has|have|says?|reads?|lists?|includes?)\b`, " $1", ""},
		{`\b(?:should|must) (?:remain|stay)\b|\b(?:remains?|stays?|becomes?)( (?:visible|open|listed|displayed|empty|checked|disabled|enabled|in the)\b)`, "is$1", ""},
		{`\b(?:be able to|able to) see\b`, "see", ""},
		{`^(?:not to|to not|to no longer) (see)\b`, "$1", "not"},
		{`\b(?:should|must) (?:not|no longer) be\b|\bnot to be\b|\bto (?:not|no longer) be\b|\bshouldn['’]t be\b|\b(?:is|are|am) (?:not|no longer)\b|\b(?:is|are)n['’]t\b`, "is", "not"},
		{`\b(?:is|are|should be|must be|to be) (?:gone|absent|removed|missing) from\b|\b(?:(?:has|should|to) )?disappear(?:s|ed)? from\b`, "is shown in", "not"},
		{`\b(?:is|are|should be|must be|to be) (?:gone|absent|hidden)\b|\b(?:(?:has|should|to) )?disappear(?:s|ed)?\b|\b(?:goes away|to go away)$`, "is shown", "not"},
		// Only of a dialog do "open" and "closed" say whether it is shown. An issue that is closed is still on the page.
		{dialogNoun + `(?:(?:is|should be|must be|to be|has) closed|to close|should close|closes)$`, "${1}is shown", "not"},
		{`\b(?:(?:does|do|should|must) not|(?:doesn|don|shouldn|can)['’]t|cannot|(?:should |can )?no longer) `, "", "not"},
		{`\b(?:should|must|to) be\b|\bare\b`, "is", ""},
		{dialogNoun + `(?:is (?:still |now )?open(?:ed)?|to open|should open|opens?|has opened)$`, "${1}is shown", ""},
		{`\b(?:should|must) |\bto (appear|contain|show|have|see|open|load|say)\b`, "$1", ""},
		{`\b(there is|shows?|has|have|contains?|displays?|sees?) no\b`, "$1", "not"},
		{`^no `, "", "not"},
		{` any ?more$| any longer$`, "", ""},
	} {
		list = append(list, rewording{regexp.MustCompile(r[0]), r[1], r[2] != ""})
	}
	return list
})

type rewording struct {
	pattern *regexp.Regexp
	with    string
	denies  bool
}

const quoteMark = `[\x{F0000}-\x{F00FF}]`

var (
	nextClaim = text.LazyRegexp(`,? (?:and|but) (?:that )?`)
	// quoteList is `"A", "B" and "C"`.
	quoteList = text.LazyRegexp(`(?:[Bb]oth )?` + quoteMark + `(?:, ` + quoteMark + `)*,? (and|or) ` + quoteMark)
	// lacksVerb is a piece such as `the text "A"`, which says nothing without the rest of its sentence.
	lacksVerb = whole(`(?:(?:the|an?) )?(?:heading |` + textNouns + ` )?Q`)
	// functionWord is a first word whose capital says nothing.
	functionWord = whole(`(?:the|there|no|an?|it|we|you|my|should|not|to) .*`)
)

// claims reads a sentence that may list several things, or join several claims with "and".
func (s sentence) claims(text string) []check {
	if functionWord().MatchString(text) {
		text = lowerFirst(text)
	}
	if checks := s.listedClaims(text); checks != nil {
		return checks
	}
	return s.joinedClaims(text)
}

func lowerFirst(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToLower(first)) + text[size:]
}

// listedClaims makes the claim of each listed quotation in turn, so that a "not" or a place applies to all of them.
func (s sentence) listedClaims(text string) (checks []check) {
	// Each further list would multiply the work.
	const mostLists = 2
	at := quoteList().FindStringSubmatchIndex(text)
	if at == nil || len(quoteList().FindAllStringIndex(text, -1)) > mostLists {
		return nil
	}
	isEither := text[at[2]:at[3]] == "or"
	for _, mark := range text[at[0]:at[1]] {
		if mark < firstMark {
			continue
		}
		own := s.claims(text[:at[0]] + string(mark) + text[at[1]:])
		// "A or B" can be checked one at a time only when both must be absent.
		if own == nil || isEither && slices.ContainsFunc(own, func(c check) bool { return !c.denies() }) {
			return nil
		}
		checks = append(checks, own...)
	}
	return checks
}

func (s sentence) joinedClaims(text string) (checks []check) {
	pieces := nextClaim().Split(text, -1)
	for _, piece := range pieces {
		c := s.claim(piece)
		if c == nil {
			return nil
		}
		checks = append(checks, c)
	}
	// In `the text "A" and the text "B" are not shown`, it is unclear whether "not" is meant for both.
	if len(pieces) > 1 && slices.ContainsFunc(pieces, lacksVerb().MatchString) && slices.ContainsFunc(checks, check.denies) {
		return nil
	}
	return checks
}

func (s sentence) claim(text string) check {
	original, denials := text, 0
	for _, r := range rewordings() {
		if r.denies {
			denials += len(r.pattern.FindAllString(text, -1))
		}
		text = r.pattern.ReplaceAllString(text, r.with)
	}
	for _, rule := range claimRules() {
		found := parts(rule.pattern(), text)
		// A rewording must not have touched what is looked for, and "not" must have been understood wherever it stands.
		if found == nil || denials > 1 || !strings.Contains(original, found["value"]) || !strings.Contains(original, found["thing"]) {
			continue
		}
		if c := rule.build(s, found, denials == 1); c != nil {
			return c
		}
	}
	return nil
}

var (
	literalText = whole(`(?:` + textNouns + `(?: that says| that reads| saying| reading| with the text)?:? |(?:the|an?) )?(?P<text>Q)(?: (?:text|(?:error |success |warning )?message|error|warning|notification|toast))?|the text (?P<spelt>.+)`)
	// looksLiteral starts as no description does: with a capital, a digit or a sign.
	looksLiteral = whole(`(?-i:[^a-z]).*`)
	// looksIdentifier is a name such as left-trim or qa/shop, which is no English word.
	looksIdentifier = whole(`\S*\w[-_./@]\w\S*`)
	looksNumeric    = whole(`[-+−#$€£¥]* ?\d[\d.,: ]*(?:%|[$€£¥]|(?-i:[A-Z]{3}))?`)
)
