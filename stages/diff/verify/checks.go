package verify

import (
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

// verdict words a failure from what was found. Words that were not quoted may have been a description, so their absence is a miss.
func verdict(found, negated, literal bool, what string) error {
	switch {
	case found != negated:
		return nil
	case negated:
		return wrong("the page has " + what + ", and should not")
	case literal:
		return wrong("the page does not have " + what)
	default:
		return miss{reason: "the page does not have " + what}
	}
}

type textCheck struct {
	wanted  phrase
	scope   target
	negated bool
}

func (c textCheck) denies() bool { return c.negated }

func (c textCheck) on(v view) error {
	part, what := v.Root, `the text "`+c.wanted.text+`"`
	if c.scope != nil {
		containers := c.scope.containers(v.Root)
		if len(containers) != 1 {
			return miss{reason: "no one part of the page matches " + c.scope.String(), several: len(containers) > 1, fault: !c.negated && !says(part.Text(), c.wanted.text)}
		}
		part, what = containers[0], what+" in "+c.scope.String()
	}
	return verdict(says(part.Text(), c.wanted.text), c.negated, c.wanted.quoted, what)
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
	if !found && !certain && (!c.negated || slices.ContainsFunc(c.target, func(r reading) bool { return r.name.text == "" || says(v.Root.Text(), r.name.text) })) {
		return miss{reason: "nothing on the page matches " + c.target.String(), fault: !c.negated && c.target.quoted()}
	}
	return verdict(found, c.negated, true, "the "+c.target.String())
}

type loadedCheck struct{}

func (loadedCheck) denies() bool { return false }

func (loadedCheck) on(v view) error {
	if v.Status >= 400 {
		return wrong(fmt.Sprintf("the page came with status %d", v.Status))
	}
	return verdict(len(v.Root.Children) > 0, false, true, "any content")
}

func thingClaim(s sentence, found map[string]string, negated bool) check {
	scope := s.target(found["scope"])
	if found["scope"] != "" && scope == nil {
		return nil
	}
	thing := found["thing"]
	if literal := parts(literalText(), thing); literal != nil && !s.mixes(literal["spelt"]) {
		wanted := s.phrase(literal["text"] + literal["spelt"])
		if wanted.quoted || looksLiteral().MatchString(wanted.text) || !negated {
			wanted.quoted = wanted.quoted || looksLiteral().MatchString(wanted.text)
			return newTextCheck(wanted, scope, negated)
		}
	}
	if element := s.target(thing).withKind(); len(element) > 0 && (!negated || element.quoted() || element[0].name.text == "" || looksLiteral().MatchString(element[0].name.text)) {
		for i := range element {
			if scope != nil {
				element[i].scope = scope
			}
		}
		return elementCheck{element, negated}
	}
	if negated || s.mixes(thing) || !looksLiteral().MatchString(thing) {
		return nil
	}
	return newTextCheck(phrase{s.phrase(thing).text, s.phrase(thing).quoted || looksNumeric().MatchString(thing)}, scope, false)
}

func newTextCheck(wanted phrase, scope target, negated bool) check {
	if fold(wanted.text) == "" {
		return nil
	}
	return textCheck{wanted, scope, negated}
}

func loadedClaim(_ sentence, _ map[string]string, negated bool) check {
	if negated {
		return nil
	}
	return loadedCheck{}
}
