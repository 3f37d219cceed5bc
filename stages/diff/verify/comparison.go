package verify

import (
	"fmt"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// comparison is what a text should be, or should hold.
type comparison struct {
	wanted           phrase
	partial, negated bool
}

func (c comparison) denies() bool { return c.negated }

func (c comparison) fits(actual string) bool {
	return same(actual, c.wanted.text) || c.partial && says(actual, c.wanted.text)
}

// judge names the thing that has the actual text.
func (c comparison) judge(thing, actual string) error {
	return c.outcome(c.fits(actual), thing, actual)
}

// judgePart is judge for a part of the page, whose text may come from several elements.
func (c comparison) judgePart(thing string, part *journey.Node) error {
	return c.outcome(same(part.Text(), c.wanted.text) || c.partial && shows(part, c.wanted.text), thing, part.Text())
}

func (c comparison) outcome(fits bool, thing, actual string) error {
	const longest = 300
	if len(actual) > longest {
		actual = strings.ToValidUTF8(actual[:longest], "") + "…"
	}
	reason := fmt.Sprintf(`%s is "%s"`, thing, actual)
	switch {
	case fits != c.negated:
		return nil
	case c.wanted.quoted:
		return wrong(reason)
	default:
		return miss{reason: reason, fault: looksLiteral().MatchString(c.wanted.text)}
	}
}

type titleCheck struct{ comparison }

func (c titleCheck) on(v view) error { return c.judge("the title", v.Title) }

type headingCheck struct{ comparison }

func (c headingCheck) on(v view) error {
	found := v.Root.Find(func(n *journey.Node) bool { return n.Role == "heading" && !n.Unseen && c.fits(n.Name) })
	if len(found) == 0 && !c.negated {
		if err := partOfHeading(v, c.wanted.text); err != nil {
			return err
		}
	}
	return verdict(len(found) > 0, c.negated, c.wanted, `the heading "`+c.wanted.text+`"`)
}

// partOfHeading leaves it to a model whether "Welcome, Sam" is the heading "Welcome". It is nil when no heading has the words.
func partOfHeading(v view, name string) error {
	for n := range v.Root.All() {
		if n.Role == "heading" && !n.Unseen && says(n.Name, name) {
			return miss{reason: `the heading is "` + n.Name + `", not just "` + name + `"`, fault: true}
		}
	}
	return nil
}

func titleClaim(s sentence, found map[string]string, negated bool) check {
	if wanted := s.phrase(found["value"]); wanted.quoted || !negated && !s.mixes(found["value"]) && looksLiteral().MatchString(wanted.text) {
		return titleCheck{comparison{wanted, found["how"] != "", negated}}
	}
	return nil
}

func headingClaim(s sentence, found map[string]string, negated bool) check {
	if s.mixes(found["value"]) || negated && !s.phrase(found["value"]).quoted {
		return nil
	}
	return headingCheck{comparison{s.phrase(found["value"]), found["how"] != "", negated}}
}
