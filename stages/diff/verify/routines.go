package verify

import (
	"cmp"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/text"
)

// literalValue is a value that is certainly meant letter for letter.
const literalValue = `Q|\{\{[^{}]*\}\}|\S*[\d@_-]\S*`

var (
	searching = whole(`(?:search(?: (?:the )?(?:` + thingNouns + `|site|list)s?)? for|look up) (?P<value>Q|\S+|(?-i:[A-Z])[^\x{F0000}-\x{F00FF}]*?)(?: (?:in|using|with) (?P<target>.+ (?:box|field|bar)))?|search (?P<value>Q)`)
	loggingIn = whole(`(?:log|sign) ?in (?:as|with|using) (?:the )?(?:(?:user ?name|user|e-?mail(?: address)?) )?(?P<user>Q|\S+),? ` +
		`(?:(?:and|with|using) (?:the )?password |/ |and )(?P<password>` + literalValue + `)`)
	loggingOut = whole(`(?:log|sign) ?(?:out|off)`)
	saving     = whole(`save(?: (?:the|my) (?:changes|form|settings)| changes)?`)
	// severalFields is `enter name "A" and password "B"`, or `fill Name with "A" and City with "B"`.
	severalFields = whole(`(?P<verb>` + typeWords + `|set) (?P<fields>.*Q.*(?:,| and) .*Q.*)`)
	nextField     = text.LazyRegexp(`,? and |, `)
)

// routine reads the steps that stand for several actions, or for a control with a usual name. It is nil for any other.
func (s sentence) routine(text string) []clause {
	enter := clause{verb: journey.Press, value: phrase{text: "Enter"}}
	if found := parts(searching(), text); found != nil && !describesValue().MatchString(found["value"]) {
		if field := s.target(cmp.Or(found["target"], "search box")); field != nil {
			return []clause{{verb: journey.Fill, target: field, value: s.phrase(found["value"])}, enter}
		}
	}
	if found := parts(loggingIn(), text); found != nil && !describesValue().MatchString(found["user"]) {
		return []clause{
			{verb: journey.Fill, target: anyOf("field", "username", "user name", "email", "e-mail", "login", "user"), value: s.phrase(found["user"])},
			{verb: journey.Fill, target: anyOf("field", "password"), value: s.phrase(found["password"])},
			enter,
		}
	}
	switch {
	case loggingOut().MatchString(text):
		return []clause{{verb: journey.Click, target: anyOf("button", namesFor("log out")...)}}
	case saving().MatchString(text):
		return []clause{{verb: journey.Click, target: anyOf("button", "save", "save changes")}}
	}
	return s.fills(text)
}

// fills repeats a step's verb for each of its fields.
func (s sentence) fills(text string) (clauses []clause) {
	found := parts(severalFields(), text)
	if found == nil {
		return nil
	}
	for _, field := range nextField().Split(found["fields"], -1) {
		own, _ := s.actions(found["verb"] + " " + field)
		if len(own) != 1 || own[0].verb != journey.Fill || !own[0].value.quoted {
			return nil
		}
		clauses = append(clauses, own...)
	}
	return clauses
}
