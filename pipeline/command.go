package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/report"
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

// Preview says what a command would destroy, and whether to hold it. It runs no part of the command.
func Preview(ctx context.Context, env Env, request CommandRequest) (report.Preview, error) {
	preview := report.Preview{Command: request.Line}
	if request.Imminent && env.Config.Guard.Mode == config.GuardOff {
		return preview, nil
	}
	seen := request.examineInTime(ctx, env)
	d := describer{examination: seen, request: request, env: env}
	d.describe(ctx, &preview)
	policy := Policy{FailOn: report.High, FailOnUnknown: true, Never: env.Config.Guard.Mode == config.GuardOff}
	if env.Config.Guard.Mode == config.GuardAll {
		policy.FailOn = report.Low
	}
	Gate(&preview.Report, policy)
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
