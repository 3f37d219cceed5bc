package recognise

import (
	"encoding/base64"
	"os"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// textTool finds the programs whose output may become another's operands.
func textTool(name string) tool {
	filter := map[string]func(call, shell.Options, []string) ([]string, bool){
		"head": call.headOrTail, "tail": call.headOrTail, "sort": call.sort, "tac": call.tac, "uniq": call.uniq, "cut": call.cut,
	}[name]
	if filter != nil {
		return func(c call) shell.Status { return c.filter(filter) }
	}
	if isReader(name) && !shell.OneOf(name, "cat ls grep rg basename dirname") {
		return func(c call) shell.Status { return c.Unsure() }
	}
	return map[string]tool{
		"cat": call.cat, "ls": call.ls, "grep": call.grep, "egrep": call.grep, "rg": call.grep, "sed": call.sed, "awk": call.awk, "tr": call.tr, "base64": call.base64,
		"jq": call.reformat, "yq": call.reformat, "envsubst": call.reformat, "date": call.date, "seq": call.seq,
		"basename": call.pathName, "dirname": call.pathName, "realpath": call.pathName, "readlink": call.pathName,
	}[name]
}

// isReader names the programs that neither destroy nor make files.
func isReader(name string) bool {
	return shell.OneOf(name, "cat ls grep rg wc du df stat file diff cmp type uname whoami id ps echo printf chmod chown "+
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
		if !node.IsFile() || !c.Heard() && c.Name != "grep" { // The status of grep -q counts, though it prints nothing.
			return unknown
		}
		all.WriteString(world.Text(node.Content()))
		if edits {
			c.Out.From = append(c.Out.From, node.Content())
		}
	}
	return all.String()
}

func (c call) contents(names []string) (contents []*world.Content) {
	for _, name := range names {
		if node := c.Follow(c.Path(name)); node.IsFile() {
			contents = append(contents, node.Content())
		}
	}
	return contents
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

func (c call) base64() shell.Status {
	o := c.options("-w")
	decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(c.input(o.Operands, false)))
	if err != nil || !o.Has("-d -D --decode") {
		return c.Unsure()
	}
	c.Out.Print(string(decoded))
	return success
}
