package journeys

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/diff/verify"
)

func (e *execution) runTests(ctx context.Context) {
	var group errgroup.Group
	group.SetLimit(e.config.Concurrency)
	places := slices.Clone(e.result.Tests)
	for _, test := range e.selected {
		place := slices.IndexFunc(places, func(j report.Journey) bool { return j.File == test.File })
		group.Go(func() error {
			e.finish(place, e.runTest(ctx, test, places[place], place))
			return nil
		})
	}
	_ = group.Wait()
}

func (e *execution) finish(place int, result report.Journey) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.result.Tests[place] = result
	for e.reported < len(e.result.Tests) && e.result.Tests[e.reported].Outcome != report.Selected {
		e.world.Finished(e.result.Tests[e.reported])
		e.reported++
	}
}

func (e *execution) runTest(ctx context.Context, test journey.Test, result report.Journey, place int) report.Journey {
	start, session := time.Now(), journey.Session{}
	if test.SignedIn {
		session = e.session
	}
	err := cmp.Or(ctx.Err(), e.checkVariables(stepTexts(test.AllSteps())))
	if err == nil {
		err = e.withReplay(relativeTo(e.folder, test.File), func(replay *verify.Replay) error {
			return e.visit(ctx, outset{session: session, address: e.config.BaseURL, replay: replay}, func(window journey.Window, tester *verify.Tester) error {
				result.Steps = tester.Run(ctx, test.AllSteps())
				if stop, number := result.Stop(); number > 0 {
					result.Outcome, result.Reason = stop.Outcome, stop.Reason
					e.photograph(ctx, window, &result, place)
				} else {
					result.Outcome = report.Passed
					replay.Prune()
				}
				return nil
			})
		})
	}
	result.Duration = time.Since(start)
	if err != nil {
		result.Outcome, result.Reason = verify.OutcomeOf(ctx, err, e.secrets)
	}
	return result
}

func relativeTo(folder journey.Folder, file string) string {
	return strings.TrimPrefix(file, folder.Name+"/")
}

// loginReplay stands for the login where a replay is named after a test's file.
const loginReplay = "login"

func replayName(file string) string { return path.Join(journey.ReplayFolder, file+".json") }

// withReplay loads a test's saved steps, calls use, and saves them again. A file that cannot be read counts as empty.
func (e *execution) withReplay(file string, use func(*verify.Replay) error) error {
	name, replay := replayName(file), &verify.Replay{}
	if err := e.folder.ReadJSON(name, replay); err != nil {
		e.unsaved(name, fmt.Errorf("the replay file cannot be read, so its steps need a model again: %w", err))
	}
	wasEmpty := replay.IsEmpty()
	err := use(replay)
	if !wasEmpty || !replay.IsEmpty() {
		e.unsaved(name, e.folder.WriteJSON(name, replay, 0o666))
	}
	return err
}

// photograph gives no picture when the secrets on the page cannot be blanked.
func (e *execution) photograph(ctx context.Context, window journey.Window, result *report.Journey, place int) {
	picture, err := window.Screenshot(ctx, func(text string) bool { return e.secrets.Mask(text) != text })
	if err != nil {
		e.env.Log.Debug("no screenshot", "test", result.File, "reason", e.secrets.Mask(err.Error()))
		return
	}
	stem := strings.TrimSuffix(path.Base(result.File), path.Ext(result.File))
	name := path.Join(journey.ReportsFolder, e.Name, fmt.Sprintf("%02d-%s.png", place+1, stem))
	err = cmp.Or(e.folder.IgnorePrivate(), e.folder.Replace(name, picture, 0o666))
	result.Screenshot = picture
	if err == nil {
		result.ScreenshotFile = e.folder.File(name)
	}
	e.unsaved(name, err)
}
