package verify

import (
	"context"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/journey"
)

func isChosen(n *journey.Node) bool { return n.Is(journey.Checked) || n.Is(journey.Selected) }

func isNativeOption(n *journey.Node) bool {
	list := n.Closest("combobox", "listbox")
	return n.Role == "option" && list != nil && list.Input == "select"
}

// confirmChoice fails when a click left a box as it was. A box that has gone was acted on.
func (s *step) confirmChoice(ctx context.Context, done move) error {
	err := s.await(ctx, min(glance, s.Browser.Patience), func() error {
		if n, err := done.Target.find(s.page.Root, s.Clean); err == nil && isChosen(n) != (done.Verb == journey.Check) {
			return wrong("")
		}
		return nil
	})
	if mayChange(err) {
		return fmt.Errorf("cannot %s: the click did not change it", done)
	}
	return err
}

var optionRoles = [][]string{{"option", "radio", "menuitem", "menuitemradio"}}

// openOption is the one option that a target names in an open list of suggestions or a custom dropdown; nil for none.
func (t target) openOption(root *journey.Node) *journey.Node {
	isOpen := func(n *journey.Node) bool {
		return n.Role == "combobox" && n.Input != "select" && n.Is(journey.Expanded)
	}
	if len(root.Find(isOpen)) == 0 {
		return nil
	}
	if found := t.all(root, [][]string{{"option"}}); len(found) == 1 && found[0].Role == "option" && !isNativeOption(found[0]) {
		return found[0]
	}
	return nil
}

// dropdownOpener finds a dropdown that has no role for one: a button with the target's name, or the button or clickable
// text that follows a label with that name. It is nil unless there is exactly one.
func (t target) dropdownOpener(root *journey.Node) *journey.Node {
	opens := func(n *journey.Node) bool {
		return !n.Unseen && (n.HasRole("button", "menu") && n.Submits == "" || n.Clickable && n.Closest("link", "button", "menu") == nil)
	}
	for _, nameOf := range []func(*journey.Node) string{captionOf, labelOf} {
		found := root.Find(func(n *journey.Node) bool {
			return opens(n) && slices.ContainsFunc(t, func(r reading) bool {
				return r.scope == nil && r.position == 0 && !r.isUnnamed() && foldName(nameOf(n)) == foldName(r.name.text)
			})
		})
		if len(found) == 1 {
			return found[0]
		}
	}
	return nil
}

// choose picks an option of a list, which it opens first if the page draws it itself.
func (s *step) choose(ctx context.Context, list *journey.Node, label string) error {
	option := target{{name: phrase{label, true}}}
	isOpen := list.HasRole("listbox", "radiogroup", "group") && len(list.Find(func(n *journey.Node) bool { return n.HasRole(optionRoles[0]...) })) > 0
	if list.Input == "select" || isOpen {
		n, err := option.one(list, optionRoles)
		return s.pick(ctx, n, err)
	}
	closed := s.page.Root
	if !list.Is(journey.Expanded) {
		if err := s.doAndLook(ctx, journey.Action{Verb: journey.Click, Target: list}); err != nil {
			return err
		}
	}
	pickShown := func() error {
		n, err := shownOption(s.page.Root, closed, label)
		return s.pick(ctx, n, err)
	}
	err := s.await(ctx, min(glance, s.Browser.Patience), pickShown)
	if !mayChange(err) || !list.IsField() {
		return err
	}
	// A long list shows an option only once its name is typed.
	if err := s.doAndLook(ctx, journey.Action{Verb: journey.Fill, Target: list, Value: label}); err != nil {
		return err
	}
	return s.await(ctx, min(glance, s.Browser.Patience), pickShown)
}

func (s *step) doAndLook(ctx context.Context, action journey.Action) error {
	if err := s.window.Do(ctx, action); err != nil {
		return err
	}
	return s.look(ctx)
}

// pick clicks an option, unless finding it gave an error.
func (s *step) pick(ctx context.Context, option *journey.Node, err error) error {
	switch {
	case err != nil:
		return err
	case option.Is(journey.Disabled):
		return journey.Unready("the option is disabled")
	}
	return s.dispatch(ctx, journey.Action{Verb: journey.Click, Target: option})
}

// shownOption finds an option by its role, or else as the one new occurrence of its text since the list was closed.
func shownOption(open, closed *journey.Node, label string) (*journey.Node, error) {
	n, err := target{{name: phrase{label, true}}}.one(open, optionRoles)
	if !mayChange(err) {
		return n, err
	}
	withLabel := func(root *journey.Node) []*journey.Node {
		return slices.DeleteFunc(root.Runs(), func(run *journey.Node) bool { return !same(run.Name, label) })
	}
	before := withLabel(closed)
	added := slices.DeleteFunc(withLabel(open), func(run *journey.Node) bool {
		return slices.ContainsFunc(before, func(old *journey.Node) bool { return old.ID == run.ID })
	})
	if len(added) == 1 {
		return added[0], nil
	}
	return nil, err
}
