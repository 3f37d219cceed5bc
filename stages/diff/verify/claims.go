package verify

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	subject  = `(?:the (?:page|screen)|page|it)`
	showing  = `(?:shows?|displays?|contains?|has|have|includes?|says?|reads?|lists?)`
	being    = `(?:is(?: still| now)?|equals?|(?P<how>` + showing + `))`
	visible  = `(?:shown|visible|displayed|present|listed|there|open|on the page)`
	appears  = `(?:is (?:still |now )?` + visible + `|appears?|exists?|shows(?: up)?|opens)`
	place    = `(?: on (?:the )?(?:page|screen)| anywhere| (?:in|inside|within) (?P<scope>.+))?`
	pageKind = `(?:the )?(?:current |page |browser )?`
	// textNouns may come before a quotation without saying anything more of it.
	textNouns = `(?:(?:the|an?) )?(?:(?:error |success |confirmation |warning |validation )?(?:text|message)|error|warning|confirmation|notice|label|words?|phrase|value|price|note)`
)

type claimRule struct {
	pattern func() *regexp.Regexp
	// build gives nil when the words turn out to be more than the rule can check.
	build func(s sentence, found map[string]string, negated bool) check
}

// claimRules read claims that have been put in the positive. All are tried, in order.
var claimRules = sync.OnceValue(func() []claimRule {
	return []claimRule{
		{whole(`(?:the )?(?:home ?)?page (?:loads|has loaded|is loaded|loaded)(?: successfully| without errors?)?`), loadedClaim},
		{whole(pageKind + `(?:url|address|path|location) (?:is(?: still| now)?|equals?|(?P<how>contains?|includes?|ends? with|starts? with)) (?P<value>Q|\S+)`), urlClaim},
		{whole(`(?:we|i|you|the user|the browser|the page) (?:is |am )?(?:still |now )?(?:on|at|lands? on|redirected to|redirects to|stays on|remains on) ` + address + `(?: page)?`), urlClaim},
		{whole(`(?:the )?(?:page |document |tab )?title (?:is|equals?|(?P<how>contains?|includes?)) (?P<value>.+)`), titleClaim},
		{whole(`(?:the )?(?:main |page )?heading (?:is|says?|reads?|shows?|(?P<how>contains?|includes?)) (?P<value>Q|(?-i:[A-Z]).*)|(?:(?:the|a) )?heading (?P<value>Q)`), headingClaim},
		{whole(`(?:` + subject + ` ` + showing + `|there is|(?:(?:i|you|we|the user) )?(?:can )?sees?) (?P<thing>.+?)` + place), thingClaim},
		{whole(`(?P<thing>.+?) ` + appears + place), thingClaim},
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
		{`\b(?:should|must) (?:not|no longer) be\b|\bnot to be\b|\bshouldn['’]t be\b|\b(?:is|are|am) (?:not|no longer)\b|\b(?:is|are)n['’]t\b`, "is", "not"},
		{`\b(?:is|are|should be) (?:gone|absent|hidden|closed)\b|\b(?:has )?disappear(?:s|ed)\b|\bto disappear\b`, "is shown", "not"},
		{`\b(?:(?:does|do|should|must) not|(?:doesn|don|shouldn|can)['’]t|cannot|(?:should )?no longer) `, "", "not"},
		{`\b(there is|there are|shows|has|contains|displays) no\b`, "$1", "not"},
		{`^no `, "", "not"},
		{`\b(?:should|must|to) be\b|\bare\b`, "is", ""},
		{`\b(?:should|must) |\bto (appear|contain|show|have)\b`, "$1", ""},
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

var nextClaim = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`,? and (?:that )?`) })

// claims reads claims joined by "and", or else one whose words include it.
func (s sentence) claims(text string) (checks []check) {
	pieces := nextClaim().Split(text, -1)
	for _, piece := range pieces {
		checks = append(checks, s.claim(piece))
	}
	if slices.ContainsFunc(checks, func(c check) bool { return c == nil }) {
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
	literalText = whole(`(?:` + textNouns + `(?: that says| saying| reading)?:? )?(?P<text>Q)(?: (?:text|message|error))?|the text (?P<spelt>.+)`)
	// looksLiteral starts as no description does: with a capital, a digit or a sign.
	looksLiteral = whole(`(?-i:[^a-z]).*`)
	looksNumeric = whole(`[-+−#$€£¥]* ?\d[\d.,: ]*(?:%|[$€£¥]|(?-i:[A-Z]{3}))?`)
)
