package recognise

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

func (c call) tee() shell.Status {
	o := c.options("")
	for _, name := range o.Operands {
		if !o.Has("-a --append") {
			c.Empty(c.Path(name))
		}
	}
	content := c.In.Content()
	for _, name := range o.Operands {
		c.Append(c.Path(name), content)
	}
	c.Out.Print(content.Text)
	return success
}

func (c call) sponge() shell.Status {
	return shell.StatusOf(c.Overwrite(c.Path(c.options("").Operand(0)), c.In.Content()))
}

func (c call) truncate() shell.Status {
	o := c.options("-s -r --size --reference")
	size := o.Value("-s --size")
	for _, name := range o.Operands {
		bytes, err := strconv.ParseInt(size, 10, 64)
		node := c.Follow(c.Path(name))
		switch {
		case strings.HasPrefix(size, "+") || strings.HasPrefix(size, ">"), err == nil && bytes > 0 && node != nil && bytes >= node.Size():
		case size == "0":
			c.Overwrite(c.Path(name), &world.Content{})
		default:
			c.Overwrite(c.Path(name), &world.Content{Text: unknown})
		}
	}
	return success
}

func (c call) dd() shell.Status {
	operands := map[string]string{}
	for _, arg := range c.Args {
		key, value, _ := strings.Cut(arg, "=")
		operands[key] = value
	}
	content := &world.Content{Text: unknown}
	if source := c.Follow(c.Path(operands["if"])); source.IsFile() && operands["count"]+operands["skip"] == "" {
		content = source.Content()
	}
	if operands["of"] == "" || strings.Contains(operands["oflag"], "append") {
		return c.Unsure()
	}
	return shell.StatusOf(c.Overwrite(c.Path(operands["of"]), content))
}

func (c call) touch() shell.Status {
	for _, name := range c.options("-d -t -r --date --reference").Operands {
		if c.Find(c.Path(name)) == nil {
			c.Write(c.Path(name), &world.Content{})
		}
	}
	return success
}

func (c call) mkdir() shell.Status {
	o := c.options("-m -o -g --mode")
	status := success
	for _, name := range o.Operands {
		if c.Find(c.Path(name)) != nil && !o.Has("-p -d --parents") {
			status = failure
		}
		c.MakeFolder(c.Path(name))
	}
	return status
}

func (c call) mktemp() shell.Status {
	for n := 0; ; n++ {
		path := filepath.Join(cmp.Or(c.Getenv("TMPDIR"), "/tmp"), "tmp."+shell.Fresh+strconv.Itoa(n))
		if c.Find(path) != nil {
			continue
		}
		if c.options("-p").Has("-d --directory") {
			c.MakeFolder(path)
		} else {
			c.Write(path, &world.Content{})
		}
		c.Out.Lines(path)
		return success
	}
}
