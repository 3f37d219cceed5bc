package hooks

import (
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/blastradius/blastradius/internal/ledger"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/agent"
	"github.com/blastradius/blastradius/reporters"
)

// maxContext stays under the 10,000 characters past which Claude Code shows only a preview.
const maxContext = 9500

// tell words a brief, less what this agent has been told lately, and records the cost.
func (c *call) tell(visit *agent.Visit, brief report.Brief) string {
	settings := c.env.Config.Inject
	if !settings.Enabled {
		return ""
	}
	told := c.conversation.Told(c.env.Now.Add(-time.Duration(settings.DedupeMinutes) * time.Minute))
	news, facts := withoutRepeats(brief, told)
	whole, text := fitted(brief, settings.Format == "verbose"), fitted(news, settings.Format == "verbose")
	if whole == "" {
		return ""
	}
	length := utf8.RuneCountInString(text)
	err := errors.Join(
		c.conversation.Tell(facts, c.env.Now),
		visit.Spend(ledger.Injection, brief.File, length, max(utf8.RuneCountInString(whole)-length, 0)),
	)
	if err != nil {
		c.env.Log.Debug("a write was dropped", "error", err)
	}
	return text
}

// withoutRepeats also returns the facts that telling the rest makes known.
func withoutRepeats(brief report.Brief, told func(string) bool) (news report.Brief, facts []string) {
	isRepeat := func(fact string, implied ...string) bool {
		if !told(fact) {
			facts = append(append(facts, fact), implied...)
		}
		return told(fact)
	}
	brief.Notices = slices.DeleteFunc(slices.Clone(brief.Notices), func(notice report.Notice) bool {
		// An agent that was told of a change need not be told the state that it leads to.
		state := notice
		state.Changed, state.Was, state.Cleared, state.Behind = false, nil, nil, 0
		return isRepeat(factOf(brief, notice), factOf(brief, state))
	})
	brief.Breaks = slices.DeleteFunc(slices.Clone(brief.Breaks), func(finding report.Finding) bool { return isRepeat(finding.Key() + finding.Message) })
	brief.Gaps = slices.DeleteFunc(slices.Clone(brief.Gaps), func(gap report.Gap) bool {
		return isRepeat(brief.Repository + "\n" + brief.File + "\n" + gap.Reason)
	})
	return brief, facts
}

// factOf is the same whichever of a repository's files holds the pin.
func factOf(brief report.Brief, notice report.Notice) string {
	notice.Others = slices.SortedFunc(slices.Values(notice.Others), func(a, b report.Reference) int {
		return strings.Compare(a.At.Repository, b.At.Repository)
	})
	return brief.Repository + "\n" + notice.Type + "\n" + reporters.NoticeLine(notice, "")
}

// fitted cuts the lowest-ranked notices until the text is short enough.
func fitted(brief report.Brief, verbose bool) string {
	text := reporters.Brief(brief, verbose)
	for len(brief.Notices) > 1 && utf8.RuneCountInString(text) > maxContext {
		brief.Notices, brief.Cut = brief.Notices[:len(brief.Notices)-1], brief.Cut+1
		text = reporters.Brief(brief, verbose)
	}
	return text
}
