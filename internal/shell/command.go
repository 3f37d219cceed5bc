package shell

import (
	"maps"
	"path/filepath"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/blastradius/blastradius/internal/shell/world"
)

// Command is a program and its expanded arguments.
type Command struct {
	// Program is as written, and Name is its last element.
	Program, Name string
	Args          []string
}

func (s *Shell) simple(call *syntax.CallExpr, words []string) Status {
	if len(words) == 0 {
		s.last = Success
		for _, a := range call.Assigns {
			s.assign(a)
		}
		return s.last
	}
	before := map[string]expand.Variable{}
	for _, a := range call.Assigns {
		before[a.Name.Value] = s.variable(a.Name.Value)
		s.assign(a)
		s.Export(a.Name.Value, s.Getenv(a.Name.Value))
	}
	defer maps.Copy(s.vars, before)
	if f, ok := s.funcs[words[0]]; ok {
		return s.call(f, words[1:])
	}
	return s.Run(words...)
}

func (s *Shell) call(f function, args []string) Status {
	const deepest = 24
	if s.depth >= deepest {
		return Maybe
	}
	params, outer, shadowed := s.params, s.script, s.shadowed
	s.params, s.script, s.shadowed = append([]string{params[0]}, args...), f.script, map[string]expand.Variable{}
	s.depth++
	status := s.statement(f.body)
	maps.Copy(s.vars, s.shadowed)
	s.params, s.script, s.shadowed, s.depth = params, outer, shadowed, s.depth-1
	if s.flow == returning {
		s.flow = onward
	}
	return status
}

// Run follows one command whose words are expanded.
func (s *Shell) Run(words ...string) Status {
	if len(words) == 0 || s.Stopped() {
		return Success
	}
	c := Command{words[0], strings.TrimSuffix(filepath.Base(words[0]), ".exe"), words[1:]}
	if name := strings.TrimLeft(c.Name, Unknown); name != "" && unicode.IsLetter(rune(name[0])) { // As in ${PREFIX}rm.
		c.Name = name
	}
	if !world.Known(c.Name) {
		return s.unknownProgram(c)
	}
	if wrapper := s.wrapper(c.Name); wrapper != nil {
		return wrapper(c)
	}
	if c.Name != "cd" && c.Name != "pushd" && c.Name != "popd" {
		s.announce(append([]string{c.Name}, c.Args...))
	}
	if builtin := s.builtin(c.Program); builtin != nil {
		return builtin(c.Args)
	}
	return s.run.Program(s, c)
}

// unknownProgram holds a command that is unknown as a whole. With arguments it may be a wrapper, as "$SUDO" is.
func (s *Shell) unknownProgram(c Command) Status {
	if !world.Known(append(c.Args, Unknown)[0]) && s.script.via == "" {
		s.Blind("runs commands that cannot be known beforehand")
		return s.Unfollowed()
	}
	s.Gap("the program cannot be known beforehand")
	if len(c.Args) > 0 && world.Known(c.Args[0]) {
		s.Sub().Run(c.Args...)
	}
	return s.Unfollowed()
}
