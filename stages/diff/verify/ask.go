package verify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/journey"
)

// asker takes a step by asking a model.
type asker struct {
	*step
	callsLeft int
	// notes tell the model of its mistakes.
	notes []string
	// failed holds each verdict against a page, by digest: asked often enough, a model would pass it by chance.
	failed map[string]wrong
}

const errUnreadable = refusal("the model's reply did not fit the schema")

func (a *asker) ask(ctx context.Context, prompt journey.Prompt, answer any) error {
	a.callsLeft--
	if a.callsLeft < 0 {
		return errors.New("the model used all the calls allowed for one step without finishing it: split the step into smaller ones")
	}
	reply, err := a.Model.Ask(ctx, prompt)
	if err == nil && json.Unmarshal(reply.JSON, answer) != nil {
		return errUnreadable
	}
	return err
}

// drive lets the model act until it says that it is done, and then has the page judged.
func (a *asker) drive(ctx context.Context, done bool) error {
	for mistakes := 0; ; done = false {
		var err error
		if !done {
			done, err = a.act(ctx)
		}
		if done {
			err = a.judgeTwice(ctx)
			if err == nil {
				return nil
			}
		}
		switch {
		case err == nil:
			continue
		case !isMistake(err):
			return err
		}
		mistakes++
		if mistakes >= a.Retries {
			return errors.New(err.Error())
		}
		a.notes = append(a.notes, a.Clean(err.Error()))
		if !done {
			if err := a.look(ctx); err != nil {
				return err
			}
		}
	}
}

// act asks for one action, and takes it.
func (a *asker) act(ctx context.Context) (done bool, err error) {
	var answer struct {
		Action, Value, Reason string
		Ref, To               int
	}
	outline := a.outline()
	if err := a.ask(ctx, a.actionPrompt(outline), &answer); err != nil {
		return false, err
	}
	action := journey.Action{Verb: journey.Verb(answer.Action), Value: answer.Value}
	switch {
	case answer.Action == "done":
		return true, nil
	case answer.Action == "fail":
		return false, errors.New(cmp.Or(answer.Reason, "the model gave up on the step"))
	case len(a.moves)-a.saved >= mostActions:
		return false, fmt.Errorf("the step was not done in %d actions", mostActions)
	case needsElement(action.Verb) || action.Verb == journey.Press || action.Verb == journey.Scroll:
		action.Target = outline.Node(answer.Ref)
	}
	if action.Verb == journey.Drag {
		action.To = outline.Node(answer.To)
	}
	if slices.Contains([]journey.Verb{journey.Click, journey.DoubleClick, journey.RightClick, journey.Hover, journey.Check, journey.Uncheck, journey.Drag}, action.Verb) {
		action.Value = ""
	}
	return false, a.guarded(ctx, action)
}
