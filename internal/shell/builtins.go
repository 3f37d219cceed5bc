package shell

import (
	"slices"
	"strconv"
	"strings"
)

func (s *Shell) builtin(name string) func([]string) Status {
	leaves := func(to flow) func([]string) Status { return func(args []string) Status { return s.leave(to, args) } }
	switch name {
	case "true", ":", "sleep", "wait", "umask", "alias", "hash", "ulimit":
		return func([]string) Status { return Success }
	case "false":
		return func([]string) Status { return Failure }
	case "cd":
		return s.cd
	case "pushd":
		return s.pushd
	case "popd":
		return s.popd
	case "pwd":
		return func([]string) Status { s.Out.Lines(s.Dir); return Success }
	case "echo":
		return s.echo
	case "printf":
		return s.printf
	case "test", "[":
		return s.testWords
	case "read":
		return s.read
	case "mapfile", "readarray":
		return s.mapfile
	case "set", "shopt":
		return func(args []string) Status { return s.setOptions(name, args) }
	case "shift":
		return s.shift
	case "unset":
		return s.unset
	case "getopts":
		return s.getopts
	case "trap":
		return s.trap
	case "source", ".":
		return s.source
	case "continue":
		return leaves(continuing)
	case "break":
		return leaves(breaking)
	case "return":
		return leaves(returning)
	case "exit":
		return leaves(exiting)
	}
	return nil
}

func (s *Shell) setOptions(builtin string, args []string) Status {
	if builtin == "shopt" {
		o := Leading(args, "")
		for _, name := range o.Operands {
			s.set[name] = o.Has("-s")
		}
		return Success
	}
	for ; len(args) > 0 && len(args[0]) > 1 && args[0] != "--" && strings.ContainsAny(args[0][:1], "-+"); args = args[1:] {
		flags := args[0]
		for letter, name := range map[string]string{"e": "errexit", "f": "noglob", "C": "noclobber"} {
			if strings.Contains(flags, letter) {
				s.set[name] = flags[0] == '-'
			}
		}
		if strings.Contains(flags, "o") && len(args) > 1 {
			args = args[1:]
			s.set[args[0]] = flags[0] == '-'
		}
	}
	if len(args) > 0 {
		s.params = append([]string{s.params[0]}, slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--" })...)
	}
	return Success
}

func (s *Shell) shift(args []string) Status {
	n, _ := strconv.Atoi(append(args, "1")[0])
	if n < 0 || n >= len(s.params) {
		return Failure
	}
	s.params = append([]string{s.params[0]}, s.params[1+n:]...)
	return Success
}

func (s *Shell) unset(args []string) Status {
	for _, name := range Leading(args, "").Operands {
		s.vars[name] = unset()
	}
	return Success
}

// getopts knows only that no options were given, or that any may have been.
func (s *Shell) getopts(args []string) Status {
	if len(s.params) < 2 || !strings.HasPrefix(s.params[1], "-") || len(args) < 2 {
		s.Setenv("OPTIND", "1")
		return Failure
	}
	s.Setenv(args[1], Unknown)
	return Maybe
}

func (s *Shell) trap(args []string) Status {
	if len(args) > 1 && (slices.Contains(args, "EXIT") || slices.Contains(args, "0")) {
		s.traps = slices.DeleteFunc([]string{args[0]}, func(action string) bool { return action == "-" })
	}
	return Success
}
