// Package guard says what a shell command would destroy, saves it, and restores it.
package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/shell/world"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/stages/command/measure"
	"github.com/blastradius/blastradius/stages/command/recognise"
)

// Guard is what judging a command needs of the machine.
type Guard struct {
	Settings config.Guard
	Home     config.Home
	Getenv   func(string) string
	Now      time.Time
	Log      *slog.Logger
	// Uses asks the index who uses these artifacts. It may be nil.
	Uses func(context.Context, []dep.Artifact) ([]dep.Use, error)
}

// Request asks what a shell command would destroy.
type Request struct {
	// Dir is absolute.
	Line, Dir string
	// PowerShell says that the line is PowerShell, and not for a POSIX shell.
	PowerShell bool
	// Session is the agent's conversation, which may delete the files that it created; empty for none.
	Session string
	// Imminent says that the command may run next, so the answer must be quick and what it destroys is saved.
	Imminent bool
	// Approve is the id of the tool call that the user has allowed to run the command. What it destroys is saved.
	Approve string
	// Status lets the project's migration tool be run, to list what is pending.
	Status bool
}

// Preview says what a command would destroy, and whether to hold it. It runs no part of the command.
func (g Guard) Preview(ctx context.Context, request Request) (report.Preview, error) {
	preview := report.Preview{Command: request.Line}
	if request.Imminent && g.Settings.Mode == config.GuardOff {
		return preview, nil
	}
	seen := g.examineInTime(ctx, request)
	d := describer{examination: seen, request: request, guard: g}
	d.describe(ctx, &preview)
	policy := pipeline.Policy{FailOn: report.High, FailOnUnknown: true, Never: g.Settings.Mode == config.GuardOff}
	if g.Settings.Mode == config.GuardAll {
		policy.FailOn = report.Low
	}
	pipeline.Gate(&preview.Report, policy)
	if !request.Imminent && request.Approve == "" {
		return preview, nil
	}
	preview.Undo = g.save(ctx, request, seen)
	conversation := g.Home.Ledger().Conversation(request.Session, "")
	if preview.Held() && request.Approve == "" {
		seen.Own = nil // The command may never run, and the user may then create files with those names.
	}
	err := conversation.Make(seen.Own, seen.Foreign, g.Now)
	if !preview.Held() {
		err = errors.Join(err, g.watchFolders(request, seen))
	}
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
	pipeline.Gate(&preview.Report, pipeline.Policy{FailOnUnknown: true})
	return preview
}

// NewPaths lists, with no link in them, the files and folders that writing to these paths would create.
func NewPaths(paths []string) []string {
	w := world.New(context.Background(), "", nil)
	for _, path := range paths {
		w.MakeFolder(filepath.Dir(path))
		if w.Find(path) == nil {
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
