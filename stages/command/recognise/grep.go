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
		for _, special := range strings.Split("( ) { } | + ?", " ") {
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
	if !c.Heard() || !onlyHas(o, "-e -v -i -E -F -P -x -w -q -s -l -L -r -R -Z -I --null --include --exclude-dir") {
		return c.Unsure()
	}
	patterns, names := o.Values("-e"), o.Operands
	if len(patterns) == 0 {
		patterns, names = []string{o.Operand(0)}, o.From(1)
	}
	matches := c.lineMatcher(patterns, o)
	if matches != nil && o.Has("-l -L") {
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
	return shell.StatusOf(len(lines) > 0)
}

// lineMatcher is nil for patterns that are not understood.
func (c call) lineMatcher(patterns []string, o shell.Options) func(string) bool {
	var sources []string
	for _, pattern := range patterns {
		if o.Has("-F") {
			pattern = regexp.QuoteMeta(pattern)
		}
		expression, err := compile(pattern, o.Has("-E -P -F") || c.Name == "egrep")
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
	end, status := "\n", failure
	if o.Has("-Z --null") {
		end = "\x00"
	}
	fits := func(option, name string) bool {
		return slices.ContainsFunc(o.Values(option), func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
	}
	visit := func(node *world.Node, name string) bool {
		if node.IsFile() && (!o.Has("--include") || fits("--include", node.Name)) {
			if content := world.Text(node.Content()); content == unknown || slices.ContainsFunc(shell.SplitLines(content), matches) == o.Has("-l") {
				c.Out.Print(name + end)
				status = success
			}
		}
		return !fits("--exclude-dir", node.Name)
	}
	if len(names) == 0 {
		names = []string{"."}
	}
	for _, name := range names {
		if node := c.Follow(c.Path(name)); node == nil {
			return c.Unsure()
		} else if visit(node, name); o.Has("-r -R") {
			c.walk(node, world.Join(name, ""), visit)
		}
	}
	return status
}
