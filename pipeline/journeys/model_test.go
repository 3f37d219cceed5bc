package journeys

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/remote/llm/llmtest"
	"github.com/blastradius/blastradius/internal/report"
)

const noteForm = `<h1>Notes</h1><form method=post><label>Note <input name=note></label><button>Add</button></form>`

// plays answers with these actions in turn, each "verb|value|element", and then with done. It passes a page that has the proof.
func plays(proof string, actions ...string) func(llmtest.Question) llmtest.Answer {
	return func(q llmtest.Question) llmtest.Answer {
		if q.Kind == "verdict" {
			return llmtest.Verdict(strings.Contains(q.Page(), proof))
		} else if len(actions) == 0 {
			return q.Do("done", "")
		}
		parts := strings.Split(actions[0], "|")
		actions = actions[1:]
		return q.Do(parts[0], parts[1], parts[2:]...)
	}
}

// kinds spells what the model was asked since the last time, as in "action verdict".
func (l *lab) kinds() string {
	return strings.Join(lists.Map(l.model.Asked(), func(q llmtest.Question) string { return q.Kind }), " ")
}

func TestNoStepPassesUnjudged(t *testing.T) {
	l := newLab(t, &site{html: map[string]string{"/": noteForm}})
	l.steps(report.NotRun, "no model is configured", "verify the notes look right")

	l.script(plays("Saved"))
	l.steps(report.Failed, "the script says false", "save a note")
	l.steps(report.Failed, `does not have the text "Saved"`, `verify "Saved" is shown`)
	if kinds := l.kinds(); kinds != "action verdict action action" {
		t.Errorf("asked for %s", kinds)
	}

	l.script(func(llmtest.Question) llmtest.Answer { return llmtest.Answer{"action": "done"} })
	l.steps(report.NotRun, "the model gave no verdict", "verify the notes look right")

	l.script(plays("Notes", "click||Add"))
	l.steps(report.Passed, "", "save an empty note")
	asked := l.model.Asked()
	if judged := asked[len(asked)-1]; len(asked) != 3 || judged.Step() != "save an empty note" || strings.Contains(judged.Prompt, "scripted") ||
		!strings.Contains(judged.Record(), `click button "Add"`) || !strings.Contains(judged.Record(), "POST /: 303") {
		t.Errorf("after %d questions the judge was given:\n%s", len(asked), judged.Prompt)
	}
}

func TestAFailedVerdictIsFollowedByALook(t *testing.T) {
	judged := make(chan struct{})
	app := http.NewServeMux()
	app.Handle("/", &site{html: map[string]string{"/": `<h1>Jobs</h1><script>new EventSource("/news").onmessage = e => document.body.append(e.data)</script>`}})
	app.HandleFunc("/news", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-judged:
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprint(w, "data: Finished\n\n")
		case <-r.Context().Done():
		}
	})
	l := newLab(t, app)
	l.write(".blastradius/config.yaml", "browser: {patience_ms: 20000}")
	announce := sync.OnceFunc(func() { close(judged) })
	l.script(func(q llmtest.Question) llmtest.Answer {
		announce()
		return plays("Finished")(q)
	})
	if l.steps(report.Passed, "", "verify the job comes to an end"); l.kinds() != "verdict verdict" {
		t.Error("the page that changed was not simply judged again")
	}
}

func TestAModelIsHeldToTheRules(t *testing.T) {
	app := &site{html: map[string]string{"/": noteForm}}
	l := newLab(t, app)
	l.vars["PASSWORD"] = "not-for-this-step"
	l.test("other", "fill Note with {{env.PASSWORD}}")
	refused := map[string]string{
		"fill|Invented|textbox": "neither in the step nor on the page", "fill|{{env.PASSWORD}}|textbox": "does not name the variable PASSWORD",
		"fill|***|textbox": "hides a secret", "navigate|data:text/html,a": "outside the allowed origins", "click||no such line": "give the number of a line",
		"fill|Milk|heading": "not a field", "upload|photo.png|button": "does not name that file", "click||button": "could make a second record", "press|Enter|textbox": "could make a second record",
	}
	actions := slices.Sorted(maps.Keys(refused))
	l.config("max_retries_per_step: 20")
	l.script(plays("Notes", slices.Concat([]string{"fill|Milk|textbox", "click||button"}, actions)...))
	l.steps(report.Passed, "", "jot down Milk")
	for i, q := range l.model.Asked()[3:][:len(actions)] {
		if notes := strings.Split(strings.TrimSpace(q.Record()), "\n"); !strings.Contains(notes[len(notes)-1], refused[actions[i]]) {
			t.Errorf("after %s: %s", actions[i], notes[len(notes)-1])
		}
	}
	l.script(plays("Notes", "click||button", "click||button"))
	if l.steps(report.Passed, "", "save an empty note twice"); app.writes() != 3 {
		t.Errorf("%d writes: %q", app.writes(), app.requests())
	}
}

func TestHealingRewritesTheReplayAndRedoesNoWrite(t *testing.T) {
	const replay = ".blastradius/replay/tests/steps.yaml.json"
	app := &site{html: map[string]string{"/": noteForm + `<a href=/list>List</a>`, "/list": "Milk"}}
	l := newLab(t, app)
	l.script(plays("Milk", "fill|Milk|textbox", "click||button", "click||link"))
	l.steps(report.Passed, "", "jot down Milk and look at the list")

	app.set("/", noteForm+`<a href=/list>All notes</a>`)
	l.script(plays("Milk", "click||button", "click||link"))
	way := l.want("steps", report.Passed, "").Tests[0].Steps[0].Way
	if saved := l.read(replay); way != report.ByHealing || app.writes() != 2 || !strings.Contains(saved, "All notes") || strings.Contains(saved, "127.0.0.1") {
		t.Errorf("%s, with %d writes, saved as %s", way, app.writes(), saved)
	}
	if l.model.Asked(); l.want("steps", report.Passed, "").Tests[0].Steps[0].Way != report.ByReplay || l.kinds() != "" {
		t.Error("the healed step was not replayed")
	}

	app.set("/list", "Cheese")
	l.write(replay, strings.Replace(l.read(replay), `"version": 1`, `"version": 99`, 1))
	if warnings := l.want("steps", report.Failed, "says false").Warnings; !strings.Contains(fmt.Sprint(warnings), "version 99 is not known") {
		t.Errorf("warnings: %v", warnings)
	}
}

func TestOneBudgetSpansLoginTestsAndDrafts(t *testing.T) {
	l := newLab(t, &site{html: map[string]string{"/": noteForm}})
	l.config("auth: {steps: [navigate to /], verify: someone has signed in}\nbudget: {max_llm_calls: 50}")
	l.script(plays("Notes"))
	l.test("a", "verify the notes look right")
	l.test("b", "verify the form looks right")
	l.vars["BLASTPROOF_MAX_LLM_CALLS"] = "2"
	result := l.run(Request{Run: true, Plan: true, Routes: []string{"/"}, MinScore: new(0)})
	if result.Spend != (report.Spend{Calls: 2, Tokens: 2 * llmtest.TokensPerCall}) || result.Tests[0].Outcome != report.Passed || result.Tests[1].Outcome != report.NotRun ||
		result.Drafts[0].Problem != "the budget of 2 model calls is spent" || len(result.Failures) == 0 {
		t.Errorf("%+v", result)
	}

	l.config("auth: {steps: [sign in somehow]}")
	result = l.run(Request{Budget: journey.Budget{Tokens: 1}})
	if result.Count(report.NotRun) != 2 || result.Spend.Calls != 1 || !strings.Contains(result.Incomplete, "tokens is spent") {
		t.Errorf("a budget that ends in the login: %+v", result)
	}
}
