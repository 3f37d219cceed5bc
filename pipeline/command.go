package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
	"github.com/blastradius/blastradius/stages/command/measure"
	"github.com/blastradius/blastradius/stages/command/recognise"
)

// CommandRequest asks what a shell command would destroy.
type CommandRequest struct {
	// Dir is absolute.
	Line, Dir string
	Getenv    func(string) string
	Home      config.Home
	// Session is the agent's, whose scratch files pass; empty for none.
	Session string
	// Imminent says that the command may run next, so that an answer is due quickly and its victims are saved.
	Imminent bool
	// Approve is the call of a tool that the user has let run the command. It too saves the victims.
	Approve string
	// Status lets the project's migration tool be run, to list what is pending.
	Status bool
	// WithIndex lends the index; nil for none.
	WithIndex func(context.Context, func(Env) error) error
}

// examination is a line's world at its end, and what that lacks.
type examination struct {
	world *world.World
	measure.Result
}

// Preview says what a command would destroy, and whether to hold it. It runs no part of the command.
func Preview(ctx context.Context, env Env, request CommandRequest) (report.Preview, error) {
	preview := report.Preview{Command: request.Line}
	if request.Imminent && env.Config.Guard.Mode == config.GuardOff {
		return preview, nil
	}
	seen := request.examineInTime(ctx, env)
	d := describer{examination: seen, request: request, env: env}
	d.describe(ctx, &preview)
	Gate(&preview.Report, Policy{
		FailOn:        map[bool]report.Severity{true: report.Low, false: report.High}[env.Config.Guard.Mode == config.GuardAll],
		FailOnUnknown: true, Never: env.Config.Guard.Mode == config.GuardOff,
	})
	if !request.Imminent && request.Approve == "" {
		return preview, nil
	}
	preview.Undo = request.save(ctx, env, seen)
	conversation := env.Ledger.Conversation(request.Session, "")
	if preview.Held() && request.Approve == "" {
		seen.Own = nil // The command may never run, and the user may yet take those names.
	}
	err := conversation.Make(seen.Own, seen.Foreign, env.Now)
	if request.Approve != "" {
		err = errors.Join(err, conversation.Approve(request.Approve, request.Line))
	}
	return preview, err
}

// examineInTime turns a failure, a panic or a delay into a hazard, if the line is destructive as far as can be told.
func (r CommandRequest) examineInTime(ctx context.Context, env Env) examination {
	limit := 30 * time.Second
	if r.Imminent {
		limit = 1800 * time.Millisecond
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var destructive atomic.Bool
	seen, err := Contained(ctx, func() (examination, error) {
		seen := r.examine(ctx, env, &destructive)
		return seen, seen.world.Err
	})
	if err == nil {
		return seen
	}
	if env.Log.Debug("the command was not measured", "error", err); errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("time ran out")
	}
	first, _, _ := strings.Cut(r.Line, "\n")
	cause, _, _ := strings.Cut(err.Error(), "\n")
	seen.world = world.New(ctx, "", nil)
	if seen.world.Step.Text = first; destructive.Load() || recognise.LooksDestructive(r.Line) {
		seen.world.Blind("could not be measured: " + cause)
	} else {
		seen.world.Gap("it could not be followed: " + cause)
	}
	return seen
}

// examine first follows the line without git, which is enough for a harmless one.
// Where an outcome cannot be known it takes both ways at once, then each alone, and reports the first that does harm.
func (r CommandRequest) examine(ctx context.Context, env Env, destructive *atomic.Bool) examination {
	rules := measure.Rules{Allow: env.Config.Guard.Allow, Rebuildable: env.Config.Guard.Rebuildable, Patience: 3 * time.Second}
	if rules.Counts = !r.Imminent || env.Config.Guard.Mode == config.GuardAll; r.Imminent || r.Session != "" && r.Approve == "" {
		rules.Patience = 250 * time.Millisecond
	}
	follow := func(answers world.Answers, assume shell.Status) (*world.World, bool) {
		w := world.New(ctx, env.UserFolder, answers)
		return w, recognise.Follow(shell.Line{Text: r.Line, Dir: r.Dir, World: w, Getenv: r.Getenv, Assume: assume}, env.Now)
	}
	answers := world.Answers{}
	w, guessed := follow(nil, shell.Maybe)
	if len(w.Destructive) == 0 {
		return r.guardingItself(examination{w, measure.Measure(ctx, w, rules)})
	}
	if destructive.Store(true); r.Session != "" {
		rules.Made = env.Ledger.Conversation(r.Session, "").Made()
	}
	if w.Answers = answers; w.WantedGit {
		w, guessed = follow(answers, shell.Maybe)
	}
	seen := r.guardingItself(examination{w, measure.Measure(ctx, w, rules)})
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

// guardingItself holds a write to the guard's own settings or notes.
func (r CommandRequest) guardingItself(seen examination) examination {
	home, err := filepath.Abs(string(r.Home))
	if folder := seen.world.Follow(home); folder != nil {
		home = folder.Path()
	}
	if err == nil && slices.ContainsFunc(seen.Written, func(path string) bool { return path != home && world.Within(path, home) }) {
		seen.world.Step = &world.Step{Text: strings.SplitN(r.Line, "\n", 2)[0]}
		seen.world.Warn(world.Hazard{Rule: report.RuleGuardBypass, Harm: "writes to the guard's own settings", Safer: "let the user change them"})
	}
	return seen
}

// Contained turns a panic or the end of the context into an error.
func Contained[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				done <- outcome{err: fmt.Errorf("%v\n%s", fault, debug.Stack())}
			}
		}()
		value, err := work()
		done <- outcome{value, err}
	}()
	select {
	case result := <-done:
		return result.value, result.err
	case <-ctx.Done():
		return *new(T), ctx.Err()
	}
}

// Unmeasured judges a line by its words alone, for when all else has failed.
func Unmeasured(line string) (preview report.Preview) {
	if recognise.LooksDestructive(line) {
		preview.Findings = []report.Finding{{
			Rule: report.RuleUnknownTarget, Message: quoted(line) + " looks destructive, and could not be measured.",
			Detail: report.Loss{Safer: "`blastradius preview` has more time to measure it"},
		}}
	}
	Gate(&preview.Report, Policy{FailOnUnknown: true})
	return preview
}

// NewPaths lists, with no link in them, the files and folders that writing to these paths would create.
func NewPaths(paths []string) []string {
	w := world.New(context.Background(), "", nil)
	for _, path := range paths {
		if w.MakeFolder(filepath.Dir(path)); w.Find(path) == nil {
			w.Write(path, &world.Content{})
		}
	}
	return measure.Measure(context.Background(), w, measure.Rules{}).Own
}

// WorkingFolder checks a folder that a user has named, and makes it absolute.
func WorkingFolder(dir string) (string, error) {
	if info, err := os.Stat(cmp.Or(dir, ".")); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", dir)
	}
	return filepath.Abs(dir)
}
