package shell

import (
	"cmp"
	"strings"
)

func (s *Shell) xargs(c Command) Status {
	o := Leading(c.Args, "-I -J -n -L -P -d -s -a -E --max-args --max-procs --delimiter --arg-file")
	input := s.In.Rest()
	if o.Has("-a --arg-file") {
		input, _ = s.Read(s.Path(o.Value("-a --arg-file")))
	}
	mark := o.Value("-I -J --replace")
	if o.Has("-i --replace") {
		mark = cmp.Or(mark, "{}")
	}
	words := o.Operands
	if len(words) == 0 {
		words = []string{"echo"}
	}
	items := xargsItems(input, o, mark != "")
	if len(items) == 0 && mark == "" && !o.Has("-r --no-run-if-empty") {
		return s.Detached().Run(words...)
	}
	return s.RunEach(words, mark, items, !o.Has("-n -L --max-args") && mark == "")
}

func xargsItems(input string, o Options, byLine bool) []string {
	delimiter := Unescaped(o.Value("-d --delimiter"))
	if o.Has("-0 --null") {
		delimiter = "\x00"
	}
	if delimiter != "" {
		return strings.FieldsFunc(input, func(r rune) bool { return strings.ContainsRune(delimiter, r) })
	}
	var items []string
	for _, line := range SplitLines(input) {
		items = append(items, unquoted(strings.TrimSpace(line), byLine)...)
	}
	return items
}

// unquoted splits a line as xargs does.
func unquoted(line string, whole bool) (items []string) {
	var item []rune
	var quote rune
	escaped := false
	for _, r := range line {
		switch {
		case escaped:
			item, escaped = append(item, r), false
		case r == quote:
			quote = 0
		case quote == 0 && r == '\\':
			escaped = true
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote == 0 && !whole && (r == ' ' || r == '\t'):
			if item != nil {
				items, item = append(items, string(item)), nil
			}
		default:
			item = append(item, r)
		}
	}
	if item != nil {
		items = append(items, string(item))
	}
	return items
}

func (s *Shell) parallel(c Command) Status {
	words := Leading(c.Args, "-j -P --jobs").Operands
	command, list, listed := strings.Cut(strings.Join(words, "\n"), "\n:::\n")
	if !listed {
		list = strings.ReplaceAll(s.In.Rest(), "\x00", "\n")
	}
	command = strings.ReplaceAll(command, "\n", " ")
	if !strings.Contains(command, "{}") {
		command += " {}"
	}
	return s.RunEach([]string{"sh", "-c", strings.ReplaceAll(command, "{}", `"$0"`)}, "", SplitLines(list), false)
}

// Detached is a subshell with no input, for a command whose operands another has chosen.
func (s *Shell) Detached() *Shell {
	sub := s.Sub()
	sub.In, sub.set[looping], s.Step.Matched = nil, true, true
	return sub
}

// RunEach runs a command on items: all together or one by one, in place of a mark or else at the end.
func (s *Shell) RunEach(words []string, mark string, items []string, together bool) (status Status) {
	sub := s.Detached()
	if together && len(items) > 0 {
		return sub.Run(append(words[:len(words):len(words)], items...)...)
	}
	for _, item := range items {
		command := append([]string{}, words...)
		for i := range command {
			if mark != "" {
				command[i] = strings.ReplaceAll(command[i], mark, item)
			}
		}
		if mark == "" {
			command = append(command, item)
		}
		status = And(status, sub.Run(command...))
	}
	return status
}
