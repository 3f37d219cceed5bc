package verify

import (
	"slices"
	"strings"
	"unicode"

	"github.com/blastradius/blastradius/internal/journey"
)

// valueCheck is "the total is $96.00": of a field, of a part of the page, or of the text that follows a label.
type valueCheck struct {
	target target
	comparison
	// ofField is true when the step speaks of a value, and shows when its verb lets a part of the page hold more besides.
	ofField, shows bool
}

func (c valueCheck) on(v view) error {
	fields := slices.DeleteFunc(c.target.all(v.Root, rolesFor(journey.Fill)[:1]), func(n *journey.Node) bool { return !n.HasRole(rolesFor(journey.Fill)[0]...) })
	namesField := c.ofField || len(c.target.withKind().all(v.Root, rolesFor(journey.Fill))) > 0
	// Text that still sits in a form proves nothing, unless the step is about the field.
	if len(fields) == 1 && namesField {
		return c.ofControl(fields[0])
	}
	values := c.target.labelled(v.Root)
	switch containers := c.target.containers(v.Root); {
	case len(values) == 1:
		return c.ofLabel(values[0])
	case len(values) > 1 && !slices.ContainsFunc(values, func(value string) bool { return !same(value, values[0]) }):
		return c.ofLabel(values[0])
	case len(values) > 1:
		return miss{reason: "several values have the label " + c.target.String(), several: true}
	case len(fields) == 1 && !v.unsent:
		return c.ofControl(fields[0])
	case len(containers) == 1:
		c.partial = c.partial || c.shows
		return c.judgePart(c.target.String(), containers[0])
	}
	absent := c.wanted.quoted && !c.negated && !shows(v.Root, c.wanted.text)
	return miss{reason: "no field or value on the page has the label " + c.target.String() + c.target.nearestControls(v.Root, rolesFor(journey.Fill)[0]), fault: absent}
}

func (c valueCheck) ofControl(field *journey.Node) error {
	if field.Value == journey.Hidden {
		return wrong("a password field's text is never read")
	}
	value := field.Value
	if chosen := field.Find(func(n *journey.Node) bool { return n.Is(journey.Selected) || n.Is(journey.Checked) }); value == "" && len(chosen) > 0 {
		value = chosen[0].Name
	}
	return c.judge(`the field "`+labelOf(field)+`"`, value)
}

// ofLabel cannot tell when the value is there with more around it: "-$24.00", "3 items" or "not Delivered".
func (c valueCheck) ofLabel(actual string) error {
	rest, starts := strings.CutPrefix(fold(actual), fold(c.wanted.text)+" ")
	unit := starts && looksNumeric().MatchString(c.wanted.text) && !strings.ContainsFunc(rest, unicode.IsDigit)
	c.partial = c.partial || unit
	if !c.fits(actual) && says(actual, c.wanted.text) {
		return miss{reason: c.target.String() + ` is "` + actual + `"`, several: true}
	}
	return c.judge(c.target.String(), actual)
}

func fieldClaim(s sentence, found map[string]string, negated bool) check {
	if c, ok := valueClaim(s, found, negated).(valueCheck); ok {
		c.ofField = true
		return c
	}
	return nil
}

func valueClaim(s sentence, found map[string]string, negated bool) check {
	element, wanted := s.target(found["target"]), s.phrase(found["value"])
	wanted.quoted = wanted.quoted || looksNumeric().MatchString(wanted.text)
	if element == nil || s.mixes(found["value"]) || !wanted.quoted && (negated || describesValue().MatchString(wanted.text)) {
		return nil
	}
	partial := slices.Contains([]string{"contain", "include", "list", "ha", "have"}, strings.TrimSuffix(strings.ToLower(found["how"]), "s"))
	return valueCheck{target: element, comparison: comparison{wanted, partial, negated}, shows: found["how"] != ""}
}
