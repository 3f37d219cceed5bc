// Package world is an in-memory model of the disk and its repositories, which a command line changes instead of the real ones.
// It reads only what is asked about, and writes nothing.
package world

import (
	"context"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

// Unknown stands for any text that cannot be known without running something.
const Unknown = "\uE000"

// Known reports whether all of the texts are known in full.
func Known(texts ...string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, Unknown) })
}

// Step is one simple command.
type Step struct {
	// Text is as written, and Via the command of the line that led to it, if it is in a script.
	Text, Via string
	// Safer is what to do instead.
	Safer string
	// Matched says that a pattern or another program chose its operands.
	Matched bool
	// Guessed says that it may hit any of its casualties, and need not hit all.
	Guessed bool
	// Meant says that the purpose of the command is to destroy, even if it finds nothing.
	Meant bool
	// Rewrites says that it may put content which cannot be known in place of its casualties.
	Rewrites bool
	// Builds is the file that a recipe is there to make.
	Builds string
}

// Hazard is harm that cannot be measured on this disk.
type Hazard struct {
	Rule report.RuleID
	Step *Step
	// Harm continues a sentence that starts with the command.
	Harm, Safer string
	// Status asks the project's own tool what is pending; nil for none. It runs in Dir, with Env added.
	Status, Env []string
	Dir         string
}

// Casualty is a file or folder that a step removed or replaced.
type Casualty struct {
	Node     *Node
	Step     *Step
	Replaced bool
	// Named says that it was an operand, and not swept up as by git clean.
	Named bool
}

// World is the state after the steps so far.
type World struct {
	// Step is the command being followed.
	Step       *Step
	Casualties []Casualty
	Hazards    []Hazard
	// Destructive lists the steps that destroy something, or would if it were there.
	Destructive []*Step
	// AtRisk lists the real paths where a program may destroy in ways that cannot be modelled.
	AtRisk []string
	// Databases lists the real SQLite files whose rows may be changed or deleted.
	Databases []string
	// Watched lists the real folders in which a program that is not modelled may create files.
	Watched []string
	// Gaps say what was not looked into, and Unparsed holds the text that is not valid shell.
	Gaps, Unparsed []string
	// Opaque says that a program has run which may have made files.
	Opaque bool
	// Home is the user's home folder.
	Home string
	// Getenv reads the environment that git would have.
	Getenv func(string) string
	// Answers is nil while git may not be started. WantedGit then says that it would have been.
	Answers   Answers
	WantedGit bool
	// Err is the first reason why the picture cannot be trusted.
	Err error

	ctx       context.Context
	roots     map[string]*Node
	repos     []*Repo
	worktrees map[*Node]*Worktree
	// exampleID shows how long the ids of the repositories are.
	exampleID string
	naming    bool
	pipes     int
}

// Answers keeps what git has said, so that several pictures of one disk ask once.
type Answers map[string]any

// New starts from the disk as it is.
func New(ctx context.Context, home string, answers Answers) *World {
	return &World{
		ctx: ctx, Home: home, Getenv: func(string) string { return "" }, Answers: answers,
		Step: &Step{}, roots: map[string]*Node{}, worktrees: map[*Node]*Worktree{},
	}
}

// Stopped reports whether time has run out or something has failed.
func (w *World) Stopped() bool {
	w.Fail(w.ctx.Err())
	return w.Err != nil
}

// Fail keeps the first error.
func (w *World) Fail(err error) {
	if w.Err == nil {
		w.Err = err
	}
}

// Destroys marks the present step as destructive, whatever it turns out to hit.
func (w *World) Destroys(safer string) {
	if n := len(w.Destructive); n == 0 || w.Destructive[n-1] != w.Step {
		w.Destructive = append(w.Destructive, w.Step)
	}
	if w.Step.Safer == "" {
		w.Step.Safer = safer
	}
}

// Means marks the present step as one whose purpose is to destroy.
func (w *World) Means() {
	w.Destroys("")
	w.Step.Meant = true
}

// Warn records a hazard of the present step.
func (w *World) Warn(hazard Hazard) {
	hazard.Step = w.Step
	w.Destroys(hazard.Safer)
	w.Hazards = append(w.Hazards, hazard)
}

// Blind records that the present step destroys something that cannot be named.
func (w *World) Blind(harm string) {
	w.Warn(Hazard{Rule: report.RuleUnknownTarget, Harm: harm, Safer: "print the targets first, then name them in the command"})
}

// Gap records what was not looked into.
func (w *World) Gap(reason string) {
	reason = "`" + w.Step.Text + "`: " + reason
	if !slices.Contains(w.Gaps, reason) {
		w.Gaps = append(w.Gaps, reason)
	}
}

// ask puts a question to git once.
func ask[T any](w *World, question string, query func(context.Context) (T, error)) T {
	answer, ok := w.Answers[question].(T)
	if ok {
		return answer
	}
	answer, err := query(w.ctx)
	w.Fail(err)
	if err == nil {
		w.Answers[question] = answer
	}
	return answer
}

// External records that the present step destroys something beyond the file system.
func (w *World) External(harm, safer string) {
	w.Warn(Hazard{Rule: report.RuleExternalLoss, Harm: harm, Safer: safer})
}
