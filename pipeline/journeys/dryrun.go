package journeys

import (
	"slices"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/diff/verify"
)

// foreseeSteps says how each step of the selected tests and of the login would be taken, without opening a page.
func (j *job) foreseeSteps() {
	settings := j.settings(&meter{})
	foresee := func(file string, steps []journey.Step) []report.Step {
		replay := &verify.Replay{}
		// A run also treats a replay file that cannot be read as empty.
		_ = j.folder.ReadJSON(replayName(file), replay)
		return settings.Foresee(steps, replay)
	}
	for _, test := range j.selected {
		place := slices.IndexFunc(j.result.Tests, func(result report.Journey) bool { return result.File == test.File })
		j.result.Tests[place].Steps = foresee(relativeTo(j.folder, test.File), test.AllSteps())
	}
	if j.needsLogin() {
		j.result.LoginSteps = foresee(loginReplay, slices.Concat(j.config.Auth.Steps, j.verification()))
	}
}
