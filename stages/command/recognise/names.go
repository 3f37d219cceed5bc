package recognise

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ncruces/go-strftime"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

func (c call) ls() shell.Status {
	o := c.options("")
	lists := c.Heard() && onlyHas(o, "-1 -a -A -d -t -r")
	var files, folders []found
	status := success
	for _, name := range orHere(o.Operands) {
		switch node := c.Follow(c.Path(name)); {
		case node == nil && (c.Find(c.Path(name)) != nil || o.Has("-I -w --ignore --sort") || c.Opaque || !world.Known(c.Path(name))):
			status = maybe
			c.Out.Lines(name)
		case node == nil:
			status = failure
		case node.IsDir() && !o.Has("-d"):
			folders = append(folders, found{node: node, name: name})
		default:
			files = append(files, found{node: node, name: name})
		}
	}
	if !lists {
		c.Unsure()
		return status
	}
	c.list(files, o)
	for _, folder := range folders {
		files = nil
		for _, node := range folder.node.Children() {
			if node.Name[0] != '.' || o.Has("-a -A") {
				files = append(files, found{node: node, name: node.Name})
			}
		}
		c.list(files, o)
	}
	return status
}

func (c call) list(files []found, o shell.Options) {
	if o.Has("-t") {
		slices.SortStableFunc(files, func(a, b found) int { return cmp.Compare(c.age(a.node, 1), c.age(b.node, 1)) })
	}
	if o.Has("-r") {
		slices.Reverse(files)
	}
	for _, file := range files {
		c.Out.Lines(file.name)
	}
}

func (c call) pathName() shell.Status {
	o := c.options("-s")
	name := o.Operand(0)
	switch node := c.Follow(c.Path(name)); {
	case c.Name == "basename":
		c.Out.Lines(strings.TrimSuffix(filepath.Base(name), cmp.Or(o.Value("-s"), o.Operand(1))))
	case !world.Known(name) || c.Name == "readlink" && !o.Has("-f -e -m") || o.Has("--relative-to"):
		return c.Unsure()
	case c.Name == "dirname":
		c.Out.Lines(filepath.Dir(strings.TrimSuffix(name, "/")))
	case node != nil:
		c.Out.Lines(node.Path())
	default:
		c.Out.Lines(filepath.Clean(c.Path(name)))
	}
	return success
}

func (c call) date() shell.Status {
	o := c.options("-d --date")
	format, ok := strings.CutPrefix(o.Operand(0), "+")
	if !ok || !onlyHas(o, "") {
		return c.Unsure()
	}
	c.Out.Lines(strftime.Format(format, c.now))
	return success
}

func (c call) seq() shell.Status {
	const longest = 1000
	bounds := append([]string{"1"}, c.Args...)
	if len(c.Args) < 1 || len(c.Args) > 2 {
		return c.Unsure()
	}
	from, errFrom := strconv.Atoi(bounds[len(bounds)-2])
	to, errTo := strconv.Atoi(bounds[len(bounds)-1])
	if errFrom != nil || errTo != nil || from < 0 || to-from > longest {
		return c.Unsure()
	}
	for n := range to - from + 1 {
		c.Out.Lines(strconv.Itoa(from + n))
	}
	return success
}
