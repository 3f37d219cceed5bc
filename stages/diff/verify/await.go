package verify

import (
	"context"
	"errors"
	"time"

	"github.com/blastradius/blastradius/internal/journey"
)

// await tries until the try works, waiting cannot help, or the page has not changed for as long as patience.
func (t *Tester) await(ctx context.Context, patience time.Duration, try func() error) error {
	const interval = 40 * time.Millisecond
	start, changed, seen := time.Now(), time.Now(), ""
	for wait := time.Duration(0); ; wait = min(wait+interval, 5*interval) {
		err := try()
		if !mayChange(err) {
			return err
		}
		if now := t.outline().String(); now != seen {
			seen, changed = now, time.Now()
		}
		// A page with a clock on it never stops changing.
		if t.page.Dialog || wait > 0 && (time.Since(changed) >= patience || time.Since(start) >= min(t.Browser.Timeout, 4*patience)) {
			return err
		}
		if err := errors.Join(journey.Pause(ctx, wait), t.look(ctx)); err != nil {
			return err
		}
	}
}

func mayChange(err error) bool {
	missed, isMiss := errors.AsType[miss](err)
	_, isWrong := errors.AsType[wrong](err)
	_, isUnready := errors.AsType[journey.Unready](err)
	return isMiss && !missed.several || isWrong || isUnready
}

// isMistake reports whether an action was not taken, so that another may be tried.
func isMistake(err error) bool {
	_, isMiss := errors.AsType[miss](err)
	_, isRefusal := errors.AsType[refusal](err)
	return isMiss || isRefusal || mayChange(err)
}
