package recognise

import (
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

func (c call) tar() shell.Status {
	if len(c.Args) > 0 && !strings.HasPrefix(c.Args[0], "-") {
		mode := strings.ReplaceAll(c.Args[0], "f", "")
		if mode != c.Args[0] {
			mode += "f"
		}
		c.Args = append([]string{"-" + mode}, c.Args[1:]...)
	}
	o := c.options("-f -C -T -X --file --directory --exclude")
	archive, from := o.Value("-f --file"), c.in(o.Value("-C --directory"))
	if o.Has("-x --extract") {
		c.Gap("the files that it unpacks may replace others")
	}
	if !o.Has("-c --create") || archive == "" || archive == "-" {
		return c.Unfollowed()
	}
	status := from.pack(c.Path(archive), o.Operands, !o.Has("--exclude -X"))
	if o.Has("--remove-files") {
		for _, name := range o.Operands {
			from.remove(name)
		}
	}
	return status
}

func (c call) zip() shell.Status {
	o := c.options("-x -i")
	if len(o.Operands) < 2 || !o.Has("-r") || c.Find(c.Path(o.Operands[0])) != nil {
		return c.Unfollowed()
	}
	return c.pack(c.Path(o.Operands[0]), o.Operands[1:], !o.Has("-x -i"))
}

func (c call) unzip() shell.Status {
	if c.options("-d").Has("-o") {
		c.Gap("the files that it unpacks may replace others")
	}
	return c.Unfollowed()
}

// pack counts on an archive only when it takes its operands whole.
func (c call) pack(archive string, names []string, whole bool) shell.Status {
	defer c.ByName()()
	var nodes []*world.Node
	for _, name := range names {
		if node := c.Find(c.Path(name)); node != nil && whole {
			nodes = append(nodes, node)
		}
	}
	if !c.Archive(archive, nodes) || len(nodes) < len(names) {
		return maybe
	}
	return success
}
