package recognise

import (
	"cmp"
	"encoding/base64"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// textTool finds the programs whose output may become another's operands.
func textTool(name string) tool {
	filter := map[string]func(call, shell.Options, []string) ([]string, bool){
		"head": call.headOrTail, "tail": call.headOrTail, "sort": call.sort, "uniq": call.uniq, "cut": call.cut,
	}[name]
	if filter != nil {
		return func(c call) shell.Status { return c.filter(filter) }
	}
	if isReader(name) && !shell.OneOf(name, "cat ls grep basename dirname") {
		return func(c call) shell.Status { return c.Unsure() }
	}
	return map[string]tool{
		"cat": call.cat, "ls": call.ls, "grep": call.grep, "egrep": call.grep, "sed": call.sed, "awk": call.awk, "tr": call.tr, "base64": call.base64,
		"jq": call.reformat, "yq": call.reformat, "envsubst": call.reformat, "date": call.date, "seq": call.seq,
		"basename": call.pathName, "dirname": call.pathName, "realpath": call.pathName, "readlink": call.pathName,
	}[name]
}

// isReader names the programs that neither destroy nor make files.
func isReader(name string) bool {
	return shell.OneOf(name, "cat ls grep rg wc du df stat file diff cmp which type uname whoami id ps echo printf chmod chown "+
		"md5sum sha256sum shasum basename dirname tree kill")
}

// input is the text of the named files, or else of standard input. What is printed from it counts as an edit of them.
func (c call) input(names []string, edits bool) string {
	if len(names) == 0 || names[0] == "-" {
		content := c.In.Content()
		if edits {
			c.Out.From = slices.Concat(c.Out.From, content.From, content.Holds)
		}
		return content.Text
	}
	var all strings.Builder
	for _, name := range names {
		node := c.Follow(c.Path(name))
		if !node.IsFile() || !c.Heard() {
			return unknown
		}
		if all.WriteString(world.Text(node.Content())); edits {
			c.Out.From = append(c.Out.From, node.Content())
		}
	}
	return all.String()
}

func (c call) filter(apply func(call, shell.Options, []string) ([]string, bool)) shell.Status {
	o := c.options(map[string]string{"head": "-n -c", "tail": "-n -c", "sort": "-k -t -o", "cut": "-d -f -c"}[c.Name])
	if name := o.Value("-o"); name != "" {
		content := &world.Content{Text: unknown, Holds: c.contents(o.Operands)}
		return shell.StatusOf(c.Overwrite(c.Path(name), content))
	}
	input := c.input(o.Operands, c.Name == "sort" || c.Name == "uniq")
	lines, ok := apply(c, o, shell.SplitLines(input))
	if !ok || !world.Known(input) {
		return c.Unsure()
	}
	c.Out.Lines(lines...)
	return success
}

func (c call) contents(names []string) (contents []*world.Content) {
	for _, name := range names {
		if node := c.Follow(c.Path(name)); node.IsFile() {
			contents = append(contents, node.Content())
		}
	}
	return contents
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
	if slices.Sort(lines); o.Has("-r") {
		slices.Reverse(lines)
	}
	if o.Has("-u") {
		lines = slices.Compact(lines)
	}
	return lines, onlyHas(o, "-r -u")
}

func (c call) uniq(o shell.Options, lines []string) ([]string, bool) {
	return slices.Compact(lines), onlyHas(o, "")
}

// onlyHas reports whether no other options are given.
func onlyHas(o shell.Options, names string) bool {
	for name := range o.Each {
		if !shell.OneOf(name, names) {
			return false
		}
	}
	return true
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

func (c call) cat() shell.Status {
	o, status := c.options(""), success
	if len(o.Operands) == 0 {
		o.Operands = []string{"-"}
	}
	for _, name := range o.Operands {
		switch node := c.Follow(c.Path(name)); {
		case name == "-":
			content := c.In.Content()
			c.Out.Print(content.Text)
			c.Out.Holds = append(c.Out.Holds, content.Holds...)
		case node.IsFile() && c.Heard():
			c.Out.Copy(node.Content())
		case name != os.DevNull:
			status = c.Unsure()
		}
	}
	return status
}

// reformat is a filter whose result is not worked out, and which keeps the substance of its input.
func (c call) reformat() shell.Status {
	c.input(nil, true)
	c.Out.From = append(c.Out.From, c.contents(c.Args)...)
	return c.Unsure()
}

func (c call) tr() shell.Status {
	o, input := c.options(""), c.input(nil, true)
	escapes := strings.NewReplacer(`\n`, "\n", `\0`, "\x00", `\t`, "\t", `\r`, "\r")
	from, to := escapes.Replace(o.Operand(0)), escapes.Replace(o.Operand(1))
	if !onlyHas(o, "-d") || strings.ContainsAny(from, "-[") || len(to) > 1 {
		return c.Unsure()
	}
	for _, r := range from {
		input = strings.ReplaceAll(input, string(r), to)
	}
	c.Out.Print(input)
	return success
}

// awk understands only the printing of one field.
func (c call) awk() shell.Status {
	o := c.options("-F -v -f")
	input := c.input(o.From(1), true)
	field, ok := strings.CutPrefix(strings.Trim(strings.ReplaceAll(o.Operand(0), " ", ""), "{;}"), "print$")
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
		c.Out.Lines(slices.Concat([]string{line}, fields, []string{""})[min(n, len(fields)+1)])
	}
	return success
}

func (c call) base64() shell.Status {
	o := c.options("-w")
	decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(c.input(o.Operands, false)))
	if err != nil || !o.Has("-d -D --decode") {
		return c.Unsure()
	}
	c.Out.Print(string(decoded))
	return success
}
