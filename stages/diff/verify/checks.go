package verify

import (
	"cmp"
	"fmt"
	"net/url"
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

type urlCheck struct {
	// how is "contain", "include", "start" or "end", and empty for the whole address.
	wanted, how string
	negated     bool
}

func (c urlCheck) denies() bool { return c.negated }

func (c urlCheck) on(v view) error {
	actual, wanted := v.URL, c.wanted
	if !strings.Contains(wanted, "://") {
		actual = v.site.Relative(actual)
	}
	actual, wanted = unescaped(actual), unescaped(wanted)
	// The query and the fragment count only when the step gives them.
	bare := actual
	for _, mark := range []string{"#", "?"} {
		if !strings.Contains(wanted, mark) && (mark == "#" || !strings.Contains(wanted, "#")) {
			bare, _, _ = strings.Cut(bare, mark)
		}
	}
	bare, trimmed := strings.TrimSuffix(bare, "/"), strings.TrimSuffix(wanted, "/")
	holds := map[string]bool{
		"": bare == trimmed, "contain": strings.Contains(actual, wanted), "include": strings.Contains(actual, wanted),
		"start": strings.HasPrefix(actual, wanted), "end": strings.HasSuffix(actual, wanted) || trimmed != "" && strings.HasSuffix(bare, trimmed),
	}[c.how]
	if holds == c.negated {
		return wrong("the URL is " + v.site.Relative(v.URL))
	}
	return nil
}

func unescaped(address string) string {
	if plain, err := url.QueryUnescape(address); err == nil {
		return plain
	}
	return address
}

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
	reason := fmt.Sprintf(`%s is "%s"`, thing, actual)
	switch {
	case c.fits(actual) != c.negated:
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
	return verdict(len(found) > 0, c.negated, true, `the heading "`+c.wanted.text+`"`)
}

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
