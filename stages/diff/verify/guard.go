package verify

import (
	"context"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// refusal is an action of a model or a replay that breaks a rule, in words for the model.
type refusal string

func (r refusal) Error() string { return "refused: " + string(r) }

// guarded performs an action that the author did not spell out. Neither a model nor a replay file is trusted.
func (s *step) guarded(ctx context.Context, action journey.Action) error {
	s.seen = append(s.seen, s.Clean(s.page.Root.Text()), s.outline().String())
	for _, rule := range []func(journey.Action) error{s.checkShape, s.checkValue, s.checkRepeat} {
		if err := rule(action); err != nil {
			return err
		}
	}
	action.Value = s.Secrets.Expand(action.Value)
	return s.perform(ctx, action)
}

func modelVerbs() []journey.Verb {
	return []journey.Verb{
		journey.Navigate, journey.Back, journey.Reload, journey.Click, journey.DoubleClick, journey.RightClick, journey.Hover, journey.Fill,
		journey.Select, journey.Check, journey.Uncheck, journey.Press, journey.Scroll, journey.Drag, journey.Upload, journey.SwitchTab, journey.CloseTab,
	}
}

func needsElement(verb journey.Verb) bool {
	return !slices.Contains([]journey.Verb{journey.Navigate, journey.Back, journey.Reload, journey.Press, journey.Scroll, journey.SwitchTab, journey.CloseTab}, verb)
}

func (s *step) checkShape(action journey.Action) error {
	switch {
	case action.Verb == journey.Accept && s.page.Dialog:
		return nil
	case !slices.Contains(modelVerbs(), action.Verb):
		return refusal("there is no such action")
	case needsElement(action.Verb) && action.Target == nil || action.Verb == journey.Drag && action.To == nil:
		return refusal("give the number of a line of the page")
	case action.Verb == journey.Fill && !action.Target.HasRole(rolesFor(journey.Fill)[0]...):
		return refusal("that line is not a field")
	case action.Verb == journey.Navigate:
		if _, err := s.Site.Resolve(s.Secrets.Expand(action.Value)); err != nil {
			return refusal(err.Error())
		}
	}
	return nil
}

// checkValue lets a variable through only where the step names it and something is typed, and lets no value be invented.
func (s *step) checkValue(action journey.Action) error {
	inStep := strings.Contains(fold(s.Clean(s.text)), fold(action.Value))
	typed := action.Verb == journey.Fill || action.Verb == journey.Select
	rest := action.Value
	for _, name := range journey.Variables(action.Value) {
		if !slices.Contains(journey.Variables(s.text), name) && !strings.Contains(s.Clean(s.text), "{{env."+name+"}}") {
			return refusal("the step does not name the variable " + name)
		} else if !typed && (!inStep || action.Verb != journey.Navigate) {
			return refusal("a variable can only be typed")
		}
		rest = strings.ReplaceAll(rest, "{{env."+name+"}}", "")
	}
	onPage := slices.ContainsFunc(s.seen, func(text string) bool { return strings.Contains(fold(text), fold(action.Value)) })
	switch {
	case typed && strings.Contains(action.Value, journey.Hidden):
		return refusal(journey.Hidden + " hides a secret, and is not its value")
	case action.Verb == journey.Upload && !inStep:
		return refusal("the step does not name that file")
	case action.Verb == journey.Fill && rest != "" && !inStep && !onPage:
		return refusal("the value is neither in the step nor on the page")
	}
	return nil
}
