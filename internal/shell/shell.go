// Package shell reads a command line without running any part of it. It follows the line through a world.World,
// and leaves what each program does to its caller.
package shell

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/blastradius/blastradius/internal/shell/world"
)

// Unknown stands for any text that cannot be known without running something.
const Unknown = world.Unknown

// Line is a command line, and all that following it needs.
type Line struct {
	Text, Dir string
	World     *world.World
	Getenv    func(string) string
	// Program follows any command that is neither a builtin nor a wrapper.
	Program func(*Shell, Command) Status
	// Assume settles each outcome that cannot be known. With Maybe, both ways are taken.
	Assume Status
	// observe hears of each call. With it no branch is left out, since the caller may be looking back.
	observe func(Call)
	// opensScripts has script files followed even with an observer.
	opensScripts bool
}

// run is what all the shells of one line share.
type run struct {
	Line
	guessed    bool
	statements int
	// opened holds the redirections that the next call will be announced with.
	opened Call
}

// Shell is the state of one shell process.
type Shell struct {
	*world.World
	// Dir is absolute, or unknown.
	Dir string
	// Away names the machine or container whose files cannot be seen; empty for this one.
	Away string
	// Builds is the file that the running recipe is there to make.
	Builds string
	// Launcher is the start of the command, such as "poetry run", that gives a program its environment.
	Launcher []string
	In       *Stream
	Out      *Stream

	run    *run
	vars   map[string]expand.Variable
	funcs  map[string]function
	set    map[string]bool
	script script
	// params starts with $0.
	params, dirs, traps []string
	// shadowed holds what the running function's local variables hide.
	shadowed map[string]expand.Variable
	flow     flow
	last     Status
	// tested is above 0 where a failure does not end a script under set -e.
	tested, depth int
}

type function struct {
	body   *syntax.Stmt
	script script
}

// Follow applies the line to its world, and reports whether that met an outcome which could not be known.
func (l Line) Follow() (guessed bool) {
	l.World.Getenv = l.Getenv
	s := &Shell{
		World: l.World, Dir: l.Dir, Out: &Stream{unheard: true}, run: &run{Line: l}, params: []string{"bash"},
		vars: map[string]expand.Variable{}, funcs: map[string]function{}, set: map[string]bool{},
	}
	s.Eval(l.Text)
	s.finish()
	return s.run.guessed
}

// Sub is a subshell.
func (s *Shell) Sub() *Shell {
	sub := *s
	sub.vars, sub.funcs, sub.set = maps.Clone(s.vars), maps.Clone(s.funcs), maps.Clone(s.set)
	sub.dirs, sub.traps, sub.shadowed = slices.Clone(s.dirs), nil, nil
	return &sub
}

// At is a subshell in another folder.
func (s *Shell) At(dir string) *Shell {
	sub := s.Sub()
	sub.Dir = filepath.Clean(s.Path(dir))
	return sub
}

// Elsewhere is a shell on another machine, or in a container.
func (s *Shell) Elsewhere(name string) *Shell {
	sub := s.Sub()
	sub.Dir, sub.Away = Unknown, name
	return sub
}

// Path makes a name absolute. On another machine, every path is unknown.
func (s *Shell) Path(name string) string {
	switch {
	case name == "":
		return ""
	case s.Away != "":
		return world.Join(Unknown, name)
	case filepath.IsAbs(name) || strings.HasPrefix(name, Unknown):
		return name
	default:
		return world.Join(s.Dir, name)
	}
}

// Capture is what some work prints.
func (s *Shell) Capture(work func(*Shell) Status) (*Stream, Status) {
	sub := s.Sub()
	sub.Out = &Stream{}
	status := work(sub)
	sub.finish()
	return sub.Out, status
}

// Heard reports whether anything depends on what is printed. If not, a program need not work it out.
func (s *Shell) Heard() bool { return !s.Out.unheard }

// Unfollowed is what an unknown program does: it may print anything, make files, and fail.
func (s *Shell) Unfollowed() Status {
	s.Opaque = true
	return s.Unsure()
}

// Unsure is what a program does that changes nothing here.
func (s *Shell) Unsure() Status {
	s.Out.Print(Unknown)
	return Maybe
}
