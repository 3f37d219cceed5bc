package shell

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/blastradius/blastradius/internal/shell/world"
)

// Call is one program that a line would start, with its wrappers taken off.
type Call struct {
	// Args has the program's base name first. A word that cannot be known is empty.
	Args []string
	// Dir is absolute.
	Dir string
	// Reads and Writes are the absolute paths of its redirections.
	Reads, Writes []string
}

// Calls lists what a line would start, in order, whichever way its conditions go. It opens no script and starts no process.
func Calls(line, dir, home string) []Call {
	var calls []Call
	Line{
		Text: line, Dir: dir, World: world.New(context.Background(), home, nil), Getenv: func(string) string { return "" },
		Program: func(s *Shell, _ Command) Status { return s.Unfollowed() },
		observe: func(call Call) { calls = append(calls, call) },
	}.Follow()
	return calls
}

// Explore follows a line, and the scripts that it runs, whichever way their conditions go.
func (l Line) Explore() {
	l.observe, l.opensScripts = func(Call) {}, true
	l.Follow()
}

// announce tells the observer of a call. Without arguments, it tells of redirections that no call has taken.
func (s *Shell) announce(args []string) {
	if s.run.observe == nil {
		return
	}
	call := Call{slices.Clone(args), s.Dir, knownPaths(s.run.opened.Reads), knownPaths(s.run.opened.Writes)}
	s.run.opened = Call{}
	for i, arg := range args {
		if !world.Known(arg) {
			call.Args[i] = ""
		}
	}
	if world.Known(s.Dir) && len(args)+len(call.Reads)+len(call.Writes) > 0 {
		s.run.observe(call)
	}
}

func knownPaths(paths []string) (known []string) {
	for _, path := range paths {
		if world.Known(path) {
			known = append(known, filepath.Clean(path))
		}
	}
	return known
}
