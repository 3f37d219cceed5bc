package recognise

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// compile reads a basic regular expression, or an extended one.
func compile(expression string, extended bool) (*regexp.Regexp, error) {
	if !extended {
		var swaps []string
		for special := range strings.FieldsSeq("( ) { } | + ?") {
			swaps = append(swaps, `\`+special, special, special, `\`+special)
		}
		expression = strings.NewReplacer(append([]string{`\\`, `\\`}, swaps...)...).Replace(expression)
		if strings.HasPrefix(strings.TrimPrefix(expression, "^"), "*") {
			expression = strings.Replace(expression, "*", `\*`, 1)
		}
	}
	return regexp.Compile(strings.NewReplacer(`\<`, `\b`, `\>`, `\b`).Replace(expression))
}

func (c call) grep() shell.Status {
	o := c.options("-e -f -m -A -B -C --regexp --include --exclude --exclude-dir")
	lists := o.Has("-l -L")
	if !c.Heard() && !o.Has("-q") || !onlyHas(o, "-e -v -i -E -F -P -x -w -q -s -l -L -r -R -Z -I -0 --null --include --exclude-dir") || c.Name == "rg" && !lists {
		return c.Unsure()
	}
	matches, names := c.search(o)
	if matches != nil && lists {
		return c.grepFiles(names, o, matches)
	}
	input := c.input(names, false)
	if matches == nil || !world.Known(input) || len(names) > 1 {
		return c.Unsure()
	}
	lines := slices.DeleteFunc(shell.SplitLines(input), func(line string) bool { return !matches(line) })
	if !o.Has("-q") {
		c.Out.Lines(lines...)
	}
	return c.unlessOpaque(shell.StatusOf(len(lines) > 0))
}

// search splits a command's operands into what it looks for, which is nil where that is not understood, and where.
func (c call) search(o shell.Options) (matches func(string) bool, names []string) {
	if o.Has("-e") {
		return c.lineMatcher(o.Values("-e"), o), o.Operands
	}
	return c.lineMatcher([]string{o.Operand(0)}, o), o.From(1)
}

// mayMatch reports whether a file may have a matching line or, if none is wanted, may lack one.
func mayMatch(node *world.Node, matches func(string) bool, wanted bool) bool {
	if !node.IsFile() {
		return false
	}
	content := world.Text(node.Content())
	return content == unknown || slices.ContainsFunc(shell.SplitLines(content), matches) == wanted
}

// lineMatcher is nil for patterns that are not understood.
func (c call) lineMatcher(patterns []string, o shell.Options) func(string) bool {
	var sources []string
	for _, pattern := range patterns {
		if o.Has("-F") {
			pattern = regexp.QuoteMeta(pattern)
		}
		expression, err := compile(pattern, o.Has("-E -P -F") || shell.OneOf(c.Name, "egrep rg"))
		if err != nil || !world.Known(pattern) {
			return nil
		}
		sources = append(sources, expression.String())
	}
	source := "(?:" + strings.Join(sources, "|") + ")"
	for flag, form := range map[string]string{"-x": "^%s$", "-w": `\b%s\b`, "-i": "(?i:%s)"} {
		if o.Has(flag) {
			source = fmt.Sprintf(form, source)
		}
	}
	expression, err := regexp.Compile(source)
	if err != nil {
		return nil
	}
	inverted := o.Has("-v")
	return func(line string) bool { return expression.MatchString(line) != inverted }
}

func (c call) grepFiles(names []string, o shell.Options, matches func(string) bool) shell.Status {
	end, status := terminator(o.Has("-Z -0 --null")), failure
	fits := func(option, name string) bool {
		return slices.ContainsFunc(o.Values(option), func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
	}
	visit := func(node *world.Node, name string) bool {
		if c.Name == "rg" && !slices.Contains(names, name) && isPassedOver(node) {
			return false
		}
		if (!o.Has("--include") || fits("--include", node.Name)) && mayMatch(node, matches, o.Has("-l")) {
			c.Out.Print(name + end)
			status = success
		}
		return !fits("--exclude-dir", node.Name)
	}
	names = orHere(names)
	for _, name := range names {
		if node := c.Follow(c.Path(name)); node == nil {
			return c.Unsure()
		} else if visit(node, name); o.Has("-r -R") || c.Name == "rg" {
			c.walk(node, world.Join(name, ""), visit)
		}
	}
	return status
}

// isPassedOver holds for some of what rg and fd skip. They skip ignored files too, so the rest is the most that they find.
func isPassedOver(node *world.Node) bool {
	return node.Name[0] == '.' || node.IsDir() && world.IsCache(node.Name)
}
