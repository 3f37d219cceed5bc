package verify

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

type stateCheck struct {
	target  target
	state   string
	negated bool
}

func (stateCheck) denies() bool { return false }

func (c stateCheck) on(v view) error {
	roles := map[string]string{
		"checked": choiceRoles, "unchecked": choiceRoles, "ticked": choiceRoles, "selected": choiceRoles + " option tab", "empty": fieldRoles, "blank": fieldRoles,
	}[c.state]
	n, err := c.target.one(v.Root, [][]string{strings.Fields(cmp.Or(roles, controlRoles))})
	if err != nil {
		return err
	} else if !n.HasRole(strings.Fields(cmp.Or(roles, controlRoles))...) {
		return miss{reason: c.target.String() + " is not a control", several: true}
	}
	holds, known := map[string]bool{
		"unchecked": !n.Is(journey.Checked), "ticked": n.Is(journey.Checked), "selected": n.Is(journey.Selected) || n.Is(journey.Checked),
		"enabled": !n.Is(journey.Disabled), "collapsed": !n.Is(journey.Expanded), "empty": n.Value == "", "blank": n.Value == "",
	}[c.state]
	if !known {
		holds = n.Is(journey.State(strings.ReplaceAll(c.state, "-", "")))
	}
	if holds == c.negated {
		return wrong(fmt.Sprintf(`the %s "%s" is %s`, n.Role, n.Name, map[bool]string{true: "", false: "not "}[holds]+c.state))
	}
	return nil
}

func stateClaim(s sentence, found map[string]string, negated bool) check {
	if element := s.target(found["target"]); element != nil {
		return stateCheck{element, strings.ToLower(found["state"]), negated}
	}
	return nil
}
