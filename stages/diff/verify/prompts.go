package verify

import (
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/lists"
)

const actingRules = `You carry out one step of a web test, one action per reply.
Name an element by its line number in ref (0 for none); "to" is where a drag ends.
value is the path to navigate to, the text to fill ("" clears), the option, key or file, a tab's number, or up/down/top/bottom.
Type only values found in the step or on the page. Do what the step asks and no more, and never redo a submit that is listed as done.
Reply done once the step's actions are taken or its outcome already holds: it is then judged. Reply fail if it cannot be done.
` + journey.PageRules

const judgingRules = `You judge one step of a web test. Pass only if the page shows that the step's own outcome holds, with every value that it names exact.
Something else being true is not enough, nor is text that still sits in an unsubmitted field.
The record shows what was tried and where it led: success may remove a form or change the URL, but the record alone proves no outcome.
Where lines are cut, do not take anything to be absent.
` + journey.PageRules

func (a *asker) actionPrompt(outline journey.Outline) journey.Prompt {
	text := journey.Schema{"type": "string"}
	verbs := append(lists.Map(modelVerbs(), func(verb journey.Verb) string { return string(verb) }), "done", "fail")
	return journey.Prompt{
		Name: "action", System: actingRules, User: a.brief(outline, list("Problems so far", a.notes)),
		Schema: journey.Object(map[string]journey.Schema{
			"action": {"type": "string", "enum": verbs}, "ref": {"type": "integer"}, "to": {"type": "integer"}, "value": text, "reason": text,
		}),
	}
}

func (a *asker) verdictPrompt() journey.Prompt {
	return journey.Prompt{
		Name: "verdict", System: judgingRules, User: a.brief(a.outline(), ""),
		Schema: journey.Object(map[string]journey.Schema{"pass": {"type": "boolean"}, "reason": {"type": "string"}}),
	}
}

func (a *asker) brief(outline journey.Outline, notes string) string {
	step := a.Clean(a.text)
	return "Step: " + step + "\n" + list("Record of this step", a.log) + notes + "Page:\n" + outline.Excerpt(a.Browser.SnapshotLines, step)
}

func list(title string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	oneLine := func(item string) string { return strings.Join(strings.Fields(item), " ") }
	return title + ":\n- " + strings.Join(lists.Map(items, oneLine), "\n- ") + "\n"
}
