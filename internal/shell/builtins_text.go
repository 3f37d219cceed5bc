package shell

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"github.com/blastradius/blastradius/internal/shell/world"
)

func (s *Shell) echo(args []string) Status {
	flags := ""
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		flags, args = flags+args[0], args[1:]
	}
	line := strings.Join(args, " ")
	if strings.Contains(flags, "e") {
		line, _, _ = expand.Format(nil, line, nil)
	}
	s.Out.Print(line)
	if !strings.Contains(flags, "n") {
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
		values = values[used:]
		if used == 0 || len(values) == 0 {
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
		s.Setenv(name, "")
		if !world.Known(line) {
			s.Setenv(name, Unknown)
		} else if i < len(fields) {
			s.Setenv(name, fields[i])
		}
	}
	s.set[looping] = true
	return status
}

func (s *Shell) mapfile(args []string) Status {
	s.setList(append(Leading(args, "-d -n -s -u").Operands, "MAPFILE")[0], SplitLines(strings.ReplaceAll(s.In.Rest(), "\x00", "\n")))
	return Success
}
