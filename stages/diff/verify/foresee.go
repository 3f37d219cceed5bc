package verify

import (
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
)

// Foresee says how each step would be taken, from its words and the replay alone.
// A plain step can still need a model on a page where it matches nothing.
func (s Settings) Foresee(steps []journey.Step, replay *Replay) (results []report.Step) {
	for _, written := range steps {
		result := report.Step{Text: s.Secrets.Mask(written.Text), Line: written.Line, Outcome: report.Selected}
		saved := replay.entry(s.Clean(written.Text))
		switch {
		case saved.known():
			result.Way = report.ByReplay
		case parse(written.Text, strings.Clone) != nil:
			result.Way = report.ByGrammar
		default:
			result.Way = report.ByModel
			result.Reason = suggestWording(result.Text)
		}
		results = append(results, result)
	}
	return results
}
