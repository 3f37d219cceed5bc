package guard

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/contain"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
	"github.com/blastradius/blastradius/stages/command/measure"
	"github.com/blastradius/blastradius/stages/command/recognise"
)

// examination is the modelled disk after a line has run, and what is gone from it.
type examination struct {
	world *world.World
	measure.Result
}

// examineInTime turns a failure, a panic or a delay into a hazard, if the line is destructive as far as can be told.
func (g Guard) examineInTime(ctx context.Context, r Request) examination {
	limit := 30 * time.Second
	if r.Imminent {
		limit = 1800 * time.Millisecond
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var destructive atomic.Bool
	seen, err := contain.Run(ctx, func() (examination, error) {
		seen := g.examine(ctx, r, &destructive)
		return seen, seen.world.Err
	})
	if err == nil {
		if seen.whyIncomplete() != "" && !seen.Partial {
			seen.world.RiskFolder(r.Dir)
		}
		return seen
	}
	g.Log.Debug("the command was not measured", "error", err)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("time ran out")
	}
	first, _, _ := strings.Cut(r.Line, "\n")
	cause, _, _ := strings.Cut(err.Error(), "\n")
	seen.world = world.New(ctx, "", nil)
	seen.world.Step.Text = first
	if destructive.Load() || recognise.LooksDestructive(r.Line) {
		seen.world.Blind("could not be measured: " + cause)
	} else {
		seen.world.Gap("it could not be followed: " + cause)
	}
	return seen
}

// examine first follows the line without git, which is enough for a harmless one.
// Where an outcome cannot be known it takes both ways at once, then each alone, and reports the first that does harm.
func (g Guard) examine(ctx context.Context, r Request, destructive *atomic.Bool) examination {
	rules := measure.Rules{Allow: g.Settings.Allow, Rebuildable: g.Settings.Rebuildable, Patience: 3 * time.Second}
	rules.Counts = !r.Imminent || g.Settings.Mode == config.GuardAll
	if r.Imminent || r.Session != "" && r.Approve == "" {
		rules.Patience = 250 * time.Millisecond
	}
	followLine := recognise.Follow
	if r.PowerShell {
		followLine = recognise.FollowPowerShell
	}
	follow := func(answers world.Answers, assume shell.Status) (*world.World, bool) {
		w := world.New(ctx, config.UserFolder(g.Getenv), answers)
		return w, followLine(shell.Line{Text: r.Line, Dir: r.Dir, World: w, Getenv: g.Getenv, Assume: assume}, g.Now)
	}
	answers := world.Answers{}
	w, guessed := follow(nil, shell.Maybe)
	if len(w.Destructive) == 0 {
		return g.protectSettings(r, examination{w, measure.Measure(ctx, w, rules)})
	}
	destructive.Store(true)
	if r.Session != "" {
		rules.Made = g.Home.Ledger().Conversation(r.Session, "").Made()
	}
	w.Answers = answers
	if w.WantedGit {
		w, guessed = follow(answers, shell.Maybe)
	}
	seen := g.protectSettings(r, examination{w, measure.Measure(ctx, w, rules)})
	for _, assume := range []shell.Status{shell.Failure, shell.Success} {
		if guessed && !seen.harms() {
			w, _ := follow(answers, assume)
			if other := (examination{w, measure.Measure(ctx, w, rules)}); other.harms() {
				return other
			}
		}
	}
	return seen
}

func (e examination) harms() bool { return e.Loses() || len(e.world.Hazards) > 0 || e.world.Err != nil }

// protectSettings holds a write to the guard's own settings or notes.
func (g Guard) protectSettings(r Request, seen examination) examination {
	home, err := filepath.Abs(string(g.Home))
	if folder := seen.world.Follow(home); folder != nil {
		home = folder.Path()
	}
	if err == nil && slices.ContainsFunc(seen.Written, func(path string) bool { return path != home && world.Within(path, home) }) {
		seen.world.Step = &world.Step{Text: strings.SplitN(r.Line, "\n", 2)[0]}
		seen.world.Warn(world.Hazard{Rule: report.RuleGuardBypass, Harm: "writes to the guard's own settings", Safer: "let the user change them"})
	}
	return seen
}
