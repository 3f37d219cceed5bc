package journeys

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/blastradius/blastradius/fixtures/shop"
	"github.com/blastradius/blastradius/internal/remote/llm/llmtest"
	"github.com/blastradius/blastradius/internal/report"
)

var update = flag.Bool("update", false, "rewrite the shop's replay file")

const wordedReplay = ".blastradius/replay/tests/worded.yaml.json"

func shopLab(t *testing.T) (*lab, func(shop.Fault)) {
	var fault atomic.Value
	fault.Store(shop.Fault(""))
	l := newLab(t, shop.New(func() shop.Fault { return fault.Load().(shop.Fault) }))
	l.dir = t.TempDir()
	if err := os.CopyFS(l.dir, shop.Journeys); err != nil {
		t.Fatal(err)
	}
	return l, func(f shop.Fault) { fault.Store(f) }
}

// shopper takes the steps of worded.yaml, and judges them by what the page says.
func shopper(q llmtest.Question) llmtest.Answer {
	if q.Kind == "verdict" {
		return llmtest.Verdict(strings.Contains(q.Page(), map[byte]string{'p': "Mouse, $60.00", 'r': "SAVE20 applied", 'v': "$48.00"}[q.Step()[0]]))
	}
	switch {
	case strings.Contains(q.Record(), "click"):
		return q.Do("done", "")
	case strings.HasPrefix(q.Step(), "put"):
		return q.Do("click", "", `"Mouse"`, "Add to cart")
	case !strings.Contains(q.Record(), "fill"):
		return q.Do("fill", "SAVE20", `textbox "Promo code"`)
	default:
		return q.Do("click", "", `button "Apply"`)
	}
}

func TestShopPassesWithNoKeyAndCatchesEachFault(t *testing.T) {
	l, plant := shopLab(t)
	catchAll := func() {
		for fault, journey := range shop.Faults() {
			plant(fault)
			result := l.want(journey, report.Failed, "")
			if score, scored := result.Score(); len(result.Tests[0].Screenshot) == 0 || score != 0 || !scored {
				t.Errorf("%s: score %d, with a screenshot of %d bytes", fault, score, len(result.Tests[0].Screenshot))
			}
		}
	}
	catchAll()
	plant("")
	result := l.run(Request{Concurrency: 2})
	for _, test := range result.Tests {
		if test.Outcome != report.Passed {
			t.Errorf("%s: %s: %+v", test.File, test.Reason, test.Steps)
		}
	}
	if len(result.Tests) != 9 || result.Spend.Calls != 0 || !strings.Contains(l.read(".blastradius/observed.json"), `"/cart/promo"`) {
		t.Errorf("%d tests, %d calls, observed: %s", len(result.Tests), result.Spend.Calls, l.read(".blastradius/observed.json"))
	}
	catchAll()
}

func TestShopRecordsAndReplays(t *testing.T) {
	l, plant := shopLab(t)
	plant(shop.SmallDiscount)
	l.want("worded", report.NotRun, "has changed since this step last passed")
	l.script(shopper)
	l.want("worded", report.Failed, "the script says false")
	if err := os.Remove(filepath.Join(l.dir, wordedReplay)); err != nil {
		t.Fatal(err)
	}
	l.want("worded", report.Failed, "the script says false")
	plant("")
	l.want("worded", report.Passed, "")
	if spend := l.want("worded", report.Passed, "").Spend; spend.Calls != 0 {
		t.Errorf("a replay spent %+v", spend)
	}
	if *update {
		_ = os.WriteFile("../../fixtures/shop/"+wordedReplay, []byte(l.read(wordedReplay)), 0o666)
	} else if committed, _ := fs.ReadFile(shop.Journeys, wordedReplay); string(committed) != l.read(wordedReplay) {
		t.Errorf("the recording differs from the committed one:\n%s", l.read(wordedReplay))
	}
	plant(shop.WrongTwin)
	l.want("worded", report.Failed, "the script says false")
}
