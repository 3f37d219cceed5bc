package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// check gives nil when it holds, a wrong when it does not, and a miss when it cannot tell.
type check interface {
	on(view) error
	// denies is true for a check that a page meets by lacking something, which an unfinished page does too.
	denies() bool
}

// view is a page, and what a check must know besides.
type view struct {
	*journey.Snapshot
	site journey.Site
	// unsent is true while something has been typed and not yet submitted.
	unsent bool
}

// wrong is a check that does not hold. No model can overrule it.
type wrong string

func (w wrong) Error() string { return string(w) }

// verdict words a failure from what was found. Words that were not quoted may be a description, so their absence
// decides nothing: the Login button is "not shown" only if no button means that, whatever it says.
func verdict(found, negated bool, wanted phrase, what string) error {
	switch {
	case found && negated:
		return wrong("the page has " + what + ", and should not")
	case found || negated && wanted.quoted:
		return nil
	case wanted.quoted:
		return wrong("the page does not have " + what)
	case negated:
		return miss{reason: "the page may show " + what + " in other words: put the name in quotes if it is exact", several: true}
	default:
		return miss{reason: "the page does not have " + what, fault: looksIdentifier().MatchString(wanted.text)}
	}
}

type textCheck struct {
	wanted  phrase
	scope   target
	negated bool
	// alone asks for an element with just this text. It is for words that could also be a description.
	alone bool
}

func (c textCheck) denies() bool { return c.negated }

func (c textCheck) on(v view) error {
	part, what := v.Root, `the text "`+c.wanted.text+`"`
	if c.scope != nil {
		containers := c.scope.containers(v.Root)
		if len(containers) != 1 {
			reason := fmt.Sprintf("%d parts of the page match %s, not one", len(containers), c.scope)
			return miss{reason: reason, several: len(containers) > 1, fault: !c.negated && c.wanted.quoted && !shows(part, c.wanted.text)}
		}
		part, what = containers[0], what+" in "+c.scope.String()
	}
	found := shows(part, c.wanted.text) && (!c.alone || showsAlone(part, c.wanted.text))
	return verdict(found, c.negated, c.wanted, what)
}

type elementCheck struct {
	target  target
	negated bool
}

func (c elementCheck) denies() bool { return c.negated }

func (c elementCheck) on(v view) error {
	found := slices.ContainsFunc(c.target.all(v.Root, rolesFor(journey.Click)), func(n *journey.Node) bool { return !n.Unseen || n.Input != "" })
	for _, r := range c.target {
		if err := partOfHeading(v, r.name.text); err != nil && !found && !c.negated && slices.Contains(kinds()[r.kind], "heading") {
			return err
		}
	}
	// A heading, a button or a link is always in the tree under its role. A card or a message may be plain markup.
	certain := slices.ContainsFunc(c.target, func(r reading) bool {
		return (r.name.quoted || r.name.text == "") && r.scope == nil && slices.ContainsFunc(kinds()[r.kind], func(role string) bool {
			return slices.Contains(strings.Fields("heading dialog "+controlRoles), role)
		})
	})
	mayBeThere := slices.ContainsFunc(c.target, func(r reading) bool { return r.name.text == "" || shows(v.Root, r.name.text) })
	if !found && !certain && (!c.negated || mayBeThere) {
		nearest := c.target.nearestControls(v.Root, kinds()[c.target.mainReading().kind])
		return miss{reason: "nothing on the page matches " + c.target.String() + nearest, fault: !c.negated && c.target.quoted()}
	}
	return verdict(found, c.negated, phrase{quoted: certain || c.target.quoted()}, "the "+c.target.String())
}

type loadedCheck struct{}

func (loadedCheck) denies() bool { return false }

func (loadedCheck) on(v view) error {
	if v.Status >= 400 {
		return wrong(fmt.Sprintf("the page came with status %d", v.Status))
	}
	return verdict(len(v.Root.Children) > 0, false, phrase{quoted: true}, "any content")
}

func thingClaim(s sentence, found map[string]string, negated bool) check {
	scope := s.target(found["scope"])
	if found["scope"] != "" && scope == nil {
		return nil
	}
	textIs := func(wanted phrase, alone bool) check {
		switch {
		case fold(wanted.text) == "":
			return nil
		case isAnyList().MatchString(found["scope"]):
			return listCheck{wanted, negated}
		}
		return textCheck{wanted, scope, negated, alone}
	}
	thing := found["thing"]
	if literal := parts(literalText(), thing); literal != nil && !s.mixes(literal["spelt"]) {
		wanted := s.phrase(literal["text"] + literal["spelt"])
		wanted.quoted = wanted.quoted || looksLiteral().MatchString(wanted.text)
		return textIs(wanted, false)
	}
	if element := s.target(thing).withKind(); len(element) > 0 {
		return elementClaim(element, scope, found["scope"], negated)
	}
	name := cmp.Or(nameOfThing(thing), thing)
	wanted := s.phrase(name)
	wanted.quoted = wanted.quoted || looksNumeric().MatchString(name)
	switch {
	case s.mixes(name) || negated && !wanted.quoted || !wanted.quoted && describesValue().MatchString(name):
		return nil
	case wanted.quoted || looksIdentifier().MatchString(name) || name == thing && looksLiteral().MatchString(name):
		return textIs(wanted, false)
	default:
		return textIs(wanted, true)
	}
}

func elementClaim(element, scope target, scopeWords string, negated bool) check {
	for i := range element {
		if isAnyList().MatchString(scopeWords) {
			element[i].listed = true
		} else if scope != nil {
			element[i].scope = scope
		}
	}
	return elementCheck{element, negated}
}

func loadedClaim(_ sentence, _ map[string]string, negated bool) check {
	if negated {
		return nil
	}
	return loadedCheck{}
}
