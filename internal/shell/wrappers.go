package shell

import (
	"cmp"
	"strings"
)

// wrapper finds the programs that only start another command.
func (s *Shell) wrapper(name string) func(Command) Status {
	// plain takes the options that have values, and how many operands come before the command.
	plain := func(valued string, own int) func(Command) Status {
		return func(c Command) Status {
			words := Leading(c.Args, valued).Operands
			return s.Run(words[min(own, len(words)):]...)
		}
	}
	switch name {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "fish":
		return s.interpreter
	case "sudo", "doas":
		return func(c Command) Status {
			return s.env(c, "-u -g -h -p -C -D -R -T -U --user --group --chdir", "-D --chdir")
		}
	case "env", "cross-env":
		return func(c Command) Status { return s.env(c, "-u -C -S --unset --chdir --split-string", "-C --chdir") }
	case "nice", "ionice", "stdbuf", "nohup", "setsid", "caffeinate", "unbuffer", "chronic", "busybox", "builtin", "noglob", "time", "xvfb-run",
		"strace", "ltrace", "valgrind":
		return plain("-n -o -e --adjustment --format --output"+map[string]string{"ionice": " -c", "stdbuf": " -i", "time": " -f"}[name], 0)
	case "timeout", "gtimeout", "taskset", "chrt", "gosu":
		return plain("-s -k --signal --kill-after", 1)
	case "command", "which":
		return s.command
	case "exec":
		return plain("-a", 0)
	case "eval":
		return func(c Command) Status { return s.Eval(strings.Join(c.Args, " ")) }
	case "watch":
		return func(c Command) Status { return s.Script(strings.Join(Leading(c.Args, "-n --interval").Operands, " ")) }
	case "flock", "su":
		return s.lockOrSwitch
	case "xargs":
		return s.xargs
	case "parallel":
		return s.parallel
	}
	return nil
}

func (s *Shell) env(c Command, valued, chdir string) Status {
	o := Leading(c.Args, valued)
	sub := s.At(cmp.Or(o.Value(chdir), "."))
	words := append(strings.Fields(o.Value("-S --split-string")), o.Operands...)
	for len(words) > 0 && (strings.Contains(words[0], "=") || words[0] == "-") {
		name, value, _ := strings.Cut(words[0], "=")
		sub.Export(name, value)
		words = words[1:]
	}
	if len(words) == 0 {
		return s.Unsure()
	}
	return sub.Run(words...)
}

func (s *Shell) lockOrSwitch(c Command) Status {
	words := Leading(c.Args, "-w -E -c --command").Operands
	if c.Name == "flock" && len(words) > 1 && words[1] != "-c" {
		return s.Run(words[1:]...)
	}
	return s.Script(Parse(c.Args, "-c --command").Value("-c --command"))
}

// command runs a program or, like which, looks it up: in some folder, if it is there at all.
func (s *Shell) command(c Command) Status {
	o := Leading(c.Args, "")
	if c.Name == "command" && !o.Has("-v -V") {
		return s.Run(o.Operands...)
	}
	s.Out.Lines(Unknown + "/" + o.Operand(0))
	return Maybe
}
