package verify

import (
	"context"
	"fmt"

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

// choose picks an option of a list, which it opens first if the page draws it itself.
func (s *step) choose(ctx context.Context, list *journey.Node, label string) error {
	option := target{{name: phrase{label, true}}}
	roles := [][]string{{"option", "radio", "menuitem", "menuitemradio"}}
	pick := func(root *journey.Node) error {
		n, err := option.one(root, roles)
		if err != nil {
			return err
		} else if n.Is(journey.Disabled) {
			return journey.Unready("the option is disabled")
		}
		return s.dispatch(ctx, journey.Action{Verb: journey.Click, Target: n})
	}
	if !list.HasRole("combobox", "button") || list.Input == "select" {
		return pick(list)
	}
	if !list.Is(journey.Expanded) {
		if err := s.window.Do(ctx, journey.Action{Verb: journey.Click, Target: list}); err != nil {
			return err
		} else if err := s.look(ctx); err != nil {
			return err
		}
	}
	return s.await(ctx, min(glance, s.Browser.Patience), func() error { return pick(s.page.Root) })
}
