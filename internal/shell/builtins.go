package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"github.com/blastradius/blastradius/internal/shell/world"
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

// cd may reach a folder that is absent now, if a program has had the chance to make it.
func (s *Shell) cd(args []string) Status {
	o := Leading(args, "")
	name := append(o.Operands, cmp.Or(s.Getenv("HOME"), Unknown))[0]
	if name == "-" {
		name = cmp.Or(s.Getenv("OLDPWD"), Unknown)
	}
	dir, status := s.Path(cmp.Or(name, ".")), Success
	if world.Known(dir) {
		dir = filepath.Clean(dir)
	}
	switch folder := s.Follow(dir); {
	case folder.IsDir() && o.Has("-P"):
		dir = folder.Path()
	case folder.IsDir() || !world.Known(dir) || s.run.observe != nil:
	case folder != nil || !s.Opaque:
		return Failure
	default:
		if status = s.settle(Maybe); status == Failure {
			return Failure
		}
		s.MakeFolder(dir)
	}
	s.Setenv("OLDPWD", s.Dir)
	s.Dir = dir
	return status
}

func (s *Shell) pushd(args []string) Status {
	from := s.Dir
	status := s.cd(args)
	if status != Failure {
		s.dirs = append(s.dirs, from)
	}
	return status
}

func (s *Shell) popd([]string) Status {
	if len(s.dirs) == 0 {
		return Failure
	}
	s.Dir, s.dirs = s.dirs[len(s.dirs)-1], s.dirs[:len(s.dirs)-1]
	return Success
}

func (s *Shell) echo(args []string) Status {
	flags := ""
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		flags, args = flags+args[0], args[1:]
	}
	line := strings.Join(args, " ")
	if strings.Contains(flags, "e") {
		line, _, _ = expand.Format(nil, line, nil)
	}
	if s.Out.Print(line); !strings.Contains(flags, "n") {
		s.Out.Print("\n")
	}
	return Success
}

func (s *Shell) printf(args []string) Status {
	if len(args) > 2 && args[0] == "-v" {
		out, status := s.Capture(func(sub *Shell) Status { return sub.printf(args[2:]) })
		s.Setenv(args[1], out.Rest())
		return status
	}
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return Failure
	}
	for format, values := args[0], args[1:]; ; {
		printed, used, err := expand.Format(&expand.Config{}, format, append([]string{}, values...))
		if err != nil {
			return s.Unsure()
		}
		s.Out.Print(printed)
		if values = values[used:]; used == 0 || len(values) == 0 {
			return Success
		}
	}
}

func (s *Shell) read(args []string) Status {
	o := Leading(args, "-d -p -n -N -t -u -a")
	delimiter := "\n"
	if o.Has("-d") {
		delimiter = cmp.Or(o.Value("-d"), "\x00")
	}
	line, ok := s.In.record(delimiter)
	status := StatusOf(ok)
	if s.In == nil || o.Has("-u") {
		line, status = Unknown, Maybe
	}
	config := &expand.Config{Env: expand.ListEnviron()}
	if separators := s.variable("IFS"); separators.IsSet() {
		config.Env = expand.ListEnviron("IFS=" + separators.Str)
	}
	if o.Has("-a") {
		s.setList(o.Value("-a"), expand.ReadFields(config, line, -1, o.Has("-r")))
	} else if len(o.Operands) == 0 {
		s.Setenv("REPLY", line)
	}
	fields := expand.ReadFields(config, line, max(len(o.Operands), 1), o.Has("-r"))
	for i, name := range o.Operands {
		if s.Setenv(name, ""); !world.Known(line) {
			s.Setenv(name, Unknown)
		} else if i < len(fields) {
			s.Setenv(name, fields[i])
		}
	}
	s.set[looping] = true
	return status
}

func (s *Shell) setList(name string, list []string) {
	s.vars[name] = expand.Variable{Set: true, Kind: expand.Indexed, List: append([]string{}, list...)}
}

func (s *Shell) mapfile(args []string) Status {
	s.setList(append(Leading(args, "-d -n -s -u").Operands, "MAPFILE")[0], SplitLines(strings.ReplaceAll(s.In.Rest(), "\x00", "\n")))
	return Success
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
