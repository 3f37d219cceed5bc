package recognise

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

func (c call) filter(apply func(call, shell.Options, []string) ([]string, bool)) shell.Status {
	o := c.options(map[string]string{"head": "-n -c", "tail": "-n -c", "sort": "-k -t -o", "cut": "-d -f -c"}[c.Name])
	name := o.Value("-o")
	if c.Name == "uniq" && len(o.Operands) == 2 {
		name, o.Operands = o.Operands[1], o.Operands[:1]
	}
	if name != "" {
		content := &world.Content{Text: unknown, Holds: c.contents(o.Operands)}
		return shell.StatusOf(c.Overwrite(c.Path(name), content))
	}
	input := c.input(o.Operands, c.Name == "sort" || c.Name == "uniq")
	if o.Has("-z") {
		input = strings.ReplaceAll(input, "\x00", "\n")
	}
	lines, ok := apply(c, o, shell.SplitLines(input))
	if !ok || !world.Known(input) {
		return c.Unsure()
	}
	c.print(lines, o)
	return success
}

func (c call) headOrTail(o shell.Options, lines []string) ([]string, bool) {
	count := cmp.Or(o.Value("-n --lines"), "10")
	if len(c.Args) > 0 && strings.Trim(c.Args[0], "-0123456789") == "" {
		count = strings.TrimPrefix(c.Args[0], "-")
	}
	n, err := strconv.Atoi(count)
	switch {
	case err != nil || o.Has("-c") || len(o.Operands) > 1:
		return nil, false
	case c.Name == "head" && n < 0:
		return lines[:max(len(lines)+n, 0)], true
	case c.Name == "head":
		return lines[:min(n, len(lines))], true
	case count[0] == '+':
		return lines[min(max(n-1, 0), len(lines)):], true
	}
	return lines[max(len(lines)-max(n, -n), 0):], true
}

func (c call) sort(o shell.Options, lines []string) ([]string, bool) {
	slices.Sort(lines)
	if o.Has("-r") {
		slices.Reverse(lines)
	}
	if o.Has("-u") {
		lines = slices.Compact(lines)
	}
	return lines, onlyHas(o, "-r -u -z")
}

func (c call) uniq(o shell.Options, lines []string) ([]string, bool) {
	return slices.Compact(lines), onlyHas(o, "")
}

func (c call) cut(o shell.Options, lines []string) ([]string, bool) {
	first, last, isRange := strings.Cut(o.Value("-f -c"), "-")
	from, err := strconv.Atoi(cmp.Or(first, "1"))
	to, _ := strconv.Atoi(last)
	if !isRange {
		to = from
	}
	delimiter := cmp.Or(o.Value("-d"), "\t")
	if o.Has("-c") {
		delimiter = ""
	}
	if err != nil || from < 1 || to != 0 && to < from {
		return nil, false
	}
	for i, line := range lines {
		if parts := strings.Split(line, delimiter); len(parts) > 1 || delimiter == "" {
			lines[i] = strings.Join(parts[min(from-1, len(parts)):min(cmp.Or(to, len(parts)), len(parts))], delimiter)
		}
	}
	return lines, onlyHas(o, "-d -f -c")
}

func (c call) tr() shell.Status {
	o, input := c.options(""), c.input(nil, true)
	from, to := shell.Unescaped(o.Operand(0)), shell.Unescaped(o.Operand(1))
	if !onlyHas(o, "-d") || strings.ContainsAny(from, "-[") || len(to) > 1 {
		return c.Unsure()
	}
	for _, r := range from {
		input = strings.ReplaceAll(input, string(r), to)
	}
	c.Out.Print(input)
	return success
}

// awk understands the printing of one field, of all lines or of those that match. It follows a literal system().
func (c call) awk() shell.Status {
	o := c.options("-F -v -f")
	program := o.Operand(0)
	if strings.Contains(program, "system(") {
		return c.code(program)
	}
	input, selects := c.input(o.From(1), true), func(string) bool { return true }
	if source, ok := strings.CutPrefix(program, "/"); ok && strings.Contains(source, "/") {
		end := strings.LastIndexByte(source, '/')
		if expression, err := compile(source[:end], true); err == nil {
			selects, program = expression.MatchString, source[end+1:]
		}
	}
	field, ok := strings.CutPrefix(strings.Trim(strings.ReplaceAll(program, " ", ""), "{;}"), "print$")
	n, err := strconv.Atoi(field)
	if !ok || err != nil && field != "NF" || !world.Known(input) || n < 0 {
		return c.Unsure()
	}
	for _, line := range shell.SplitLines(input) {
		fields := strings.Fields(line)
		if o.Has("-F") {
			fields = strings.Split(line, o.Value("-F"))
		}
		if field == "NF" {
			n = len(fields)
		}
		if selects(line) {
			c.Out.Lines(slices.Concat([]string{line}, fields, []string{""})[min(n, len(fields)+1)])
		}
	}
	return success
}

func (c call) tac(o shell.Options, lines []string) ([]string, bool) {
	slices.Reverse(lines)
	return lines, onlyHas(o, "")
}
