package recognise

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

func (c call) sed() shell.Status {
	args := slices.Clone(c.Args)
	inPlace, suffix := false, ""
	for i, arg := range args {
		if flags, rest, ok := strings.Cut(arg, "i"); ok && strings.HasPrefix(arg, "-") && strings.Trim(flags, "-nEr") == "" {
			inPlace, suffix, args[i] = true, strings.TrimLeft(strings.TrimPrefix(rest, "n-place"), "="), strings.TrimRight(flags, "-")
		}
	}
	o := shell.Parse(slices.DeleteFunc(args, func(arg string) bool { return arg == "" }), "-e -f --expression")
	scripts, names := o.Values("-e --expression -f"), o.Operands
	if len(scripts) == 0 {
		scripts, names = []string{o.Operand(0)}, o.From(1)
	}
	script := strings.Join(scripts, ";")
	if !inPlace {
		c.Out.Print(runSed(script, o, c.input(names, true)))
		return success
	}
	for _, name := range names {
		c.sedInPlace(c.Path(name), script, suffix, o)
	}
	return success
}

// sedInPlace is an edit, unless it throws most of the file away.
func (c call) sedInPlace(path, script, suffix string, o shell.Options) {
	node := c.Follow(path)
	if !node.IsFile() {
		return
	}
	if suffix != "" {
		c.Copy(node, path+suffix)
	}
	if after := runSed(script, o, world.Text(node.Content())); world.KeepsMost(node.Size(), after) {
		c.Edit(path, func(old *world.Content) *world.Content {
			return &world.Content{Text: after, Holds: []*world.Content{old}}
		})
	} else {
		c.Overwrite(path, &world.Content{Text: after})
	}
}

// sedCommand is s, d or p, with its addresses.
type sedCommand struct {
	selects func(line string, number, last int) bool
	verb    byte
	replace func(string) string
}

// runSed gives unknown text for a script that is not understood.
func runSed(script string, o shell.Options, input string) string {
	commands, ok := parseSed(script, o.Has("-E -r"))
	if !ok || !world.Known(script, input) {
		return unknown
	}
	out, lines, quiet := &shell.Stream{}, shell.SplitLines(input), o.Has("-n")
	for i, line := range lines {
		deleted := false
		for _, command := range commands {
			switch {
			case deleted || !command.selects(line, i+1, len(lines)):
			case command.verb == 'd':
				deleted = true
			case command.verb == 'p':
				out.Lines(line)
			default:
				line = command.replace(line)
			}
		}
		if !deleted && !quiet {
			out.Lines(line)
		}
	}
	return out.Rest()
}

func parseSed(script string, extended bool) (commands []sedCommand, ok bool) {
	for script = strings.Trim(script, "; \n"); script != ""; script = strings.TrimLeft(script, "; \n") {
		var command sedCommand
		command.selects, script = sedAddress(script, extended)
		if command.selects == nil || script == "" {
			return nil, false
		}
		command.verb, script = script[0], script[1:]
		if command.verb == 's' && script != "" {
			command.replace, script = sedSubstitution(script, extended)
		}
		if command.replace == nil && command.verb != 'd' && command.verb != 'p' {
			return nil, false
		}
		commands = append(commands, command)
	}
	return commands, true
}

func sedAddress(script string, extended bool) (selects func(string, int, int) bool, rest string) {
	if source, ok := strings.CutPrefix(script, "/"); ok {
		source, rest, _ = strings.Cut(source, "/")
		if expression, err := compile(source, extended); err == nil {
			return func(line string, _, _ int) bool { return expression.MatchString(line) }, rest
		}
		return nil, ""
	}
	rest = strings.TrimLeft(script, "0123456789,$")
	first, final, _ := strings.Cut(script[:len(script)-len(rest)], ",")
	return func(_ string, number, last int) bool {
		bound := func(address string) int {
			n, _ := strconv.Atoi(address)
			return cmp.Or(n, last)
		}
		return first == "" || bound(first) <= number && number <= bound(cmp.Or(final, first))
	}, rest
}

func sedSubstitution(script string, extended bool) (replace func(string) string, rest string) {
	parts := strings.SplitN(script[1:], script[:1], 3)
	if len(parts) < 3 || strings.HasSuffix(parts[0], `\`) || strings.HasSuffix(parts[1], `\`) {
		return nil, ""
	}
	expression, err := compile(parts[0], extended)
	rest, everywhere := strings.CutPrefix(parts[2], "g")
	if err != nil || rest != "" && rest[0] != ';' {
		return nil, ""
	}
	template := strings.NewReplacer("$", "$$", `\&`, "&", "&", "${0}", `\1`, "${1}", `\2`, "${2}", `\3`, "${3}", `\n`, "\n").Replace(parts[1])
	return func(line string) string {
		at := expression.FindStringSubmatchIndex(line)
		if at == nil || everywhere {
			return expression.ReplaceAllString(line, template)
		}
		return line[:at[0]] + string(expression.ExpandString(nil, template, line, at)) + line[at[1]:]
	}, rest
}
