package journeys

import (
	"slices"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/git/gittest"
	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/remote/llm/llmtest"
	"github.com/blastradius/blastradius/internal/report"
)

func catalogue() *site {
	return &site{html: map[string]string{
		"/": `<a href=/product/42>Mug</a>`, "/product/42": `<h2>Details: #1</h2><h1>The "best" mug</h1><h2>{{env.HOME}}</h2>`, "/cart": `<h1>Cart</h1><script>fetch("/api/stock/7")</script>`,
		"/api/stock/7": "",
	}}
}

func TestDraftsWithNoModel(t *testing.T) {
	l := newLab(t, catalogue())
	request := Request{Plan: true, Routes: []string{"/missing", "/product/[handle]"}}
	const file = ".blastradius/tests/product-handle.yaml"
	result := l.run(request)
	if result.Drafts[0].Problem != "the page came with status 404" || len(result.Failures) != 1 || l.read(file) != "" {
		t.Errorf("%+v", result)
	}

	request.Write, request.Routes = true, request.Routes[1:]
	l.run(request)
	want := []string{"navigate to /product/42", "verify the heading `The \"best\" mug` is shown", `verify the heading "Details: #1" is shown`}
	if written := l.read(file); !slices.Equal(stepTexts(journey.ParseTest(file, written).Steps), want) || !strings.HasPrefix(written, "# Drafted by") {
		t.Errorf("wrote:\n%s", written)
	}
	l.want("smoke", report.Passed, "")

	l.write(file, "mine")
	if problem := l.run(request).Drafts[0].Problem; !strings.Contains(problem, "never overwrites") || l.read(file) != "mine" {
		t.Errorf("over a file: %q", problem)
	}
}

func TestRunAndPlanForADiff(t *testing.T) {
	l := newLab(t, catalogue())
	repo := gittest.New(t)
	l.dir = repo.Dir
	l.write(".blastradius/config.yaml", "browser: {max_snapshot_lines: 1}")
	l.write(".blastradius/tests/cart.yaml", "summary: cart\nroutes: [/cart]\nsteps: [navigate to /cart]")
	repo.Commit(map[string]string{"next.config.js": "", "app/cart/page.js": `import "../../price"`, "app/product/[handle]/page.js": `import "../../../price"`})
	repo.Write(map[string]string{"price.js": ""})
	drafts := [][]string{{"fill the quantity field", "verify it"}, {"click Buy", `verify "Bought" is shown`}}
	l.script(func(llmtest.Question) llmtest.Answer {
		steps := drafts[0]
		drafts = drafts[1:]
		return llmtest.Answer{"summary": "Buying\npriority: P2", "priority": "P0", "tags": []string{}, "steps": steps}
	})
	result := l.run(Request{Run: true, Plan: true, Impacted: true, Base: "main", Write: true})
	draft, asked := journey.ParseTest("", l.read(".blastradius/tests/product-handle.yaml")), l.model.Asked()
	score, _ := result.Score()
	if len(result.Tests) != 1 || len(result.Failures) > 0 || score != 100 || draft.Priority != "P0" || draft.Steps[0].Text != "navigate to /product/42" {
		t.Errorf("%+v\n%+v", result, draft)
	}
	for _, want := range []string{"Changed files: price.js", "lines cut]", "gives no value to type"} {
		if !strings.Contains(asked[1].Prompt, want) {
			t.Errorf("the second prompt lacks %q:\n%s", want, asked[1].Prompt)
		}
	}

	// The run saw the cart call this handler, which no source file names.
	repo.Commit(nil)
	repo.Write(map[string]string{"app/api/stock/[id]/route.js": ""})
	wantRoutes(t, repo.Dir, "", "/cart")
}

func TestTheSampleSuitsAnyApp(t *testing.T) {
	l := newLab(t, catalogue())
	l.dir = t.TempDir()
	if _, err := Init(l.dir, l.url); err != nil {
		t.Fatal(err)
	}
	if warnings := l.want("smoke", report.Passed, "").Warnings; len(warnings) > 0 {
		t.Error(warnings)
	}
}
