package recognise

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

func (c call) rm() shell.Status {
	o := c.options(map[string]string{"shred": "-n -s --iterations --size"}[c.Name])
	if o.Has("--help --version --dry-run") || c.asks(o, "-i --interactive") {
		return c.Unsure()
	}
	c.Means()
	ownGlobs := !shell.OneOf(c.Name, "rm unlink shred srm")
	status := success
	for _, name := range o.Operands {
		names := []string{name}
		if ownGlobs {
			names = c.glob(name)
		}
		for _, name := range names {
			if !c.removeOne(name, o, ownGlobs) {
				status = failure
			}
		}
	}
	if status == failure && c.Opaque {
		return maybe
	}
	return status
}

func (c call) removeOne(name string, o shell.Options, recursive bool) bool {
	path, last := c.Path(name), filepath.Base(name)
	node := c.Find(path)
	switch {
	case shell.IsDisk(path) || c.Name == "shred" && !o.Has("-u --remove"):
		return c.Overwrite(path, &world.Content{Text: unknown})
	case !recursive && (last == "." || last == "..") && name != "":
		return false
	case node == nil && world.Known(path):
		return o.Has("-f --force") || recursive
	case node.IsDir() && !recursive && !o.Has("-r -R --recursive") && (!o.Has("-d --dir") || len(node.Children()) > 0):
		return false
	}
	c.remove(name)
	return true
}

// remove deletes whatever a name leads to, with all below it.
func (c call) remove(name string) {
	defer c.ByName()()
	c.Means()
	path := c.Path(name)
	node := c.Find(path)
	switch {
	case !world.Known(path):
		c.removeUnknown(name, path)
	case node.IsDir() && c.Find(strings.TrimRight(path, "/")).IsLink(): // "link/" empties the folder, and leaves the link.
		for _, child := range node.Children() {
			c.Remove(child)
		}
	default:
		c.Remove(node)
	}
}

// removeUnknown measures the worst case where the known start of the path bounds it.
func (c call) removeUnknown(name, path string) {
	start, _, _ := strings.Cut(path, unknown)
	switch {
	case slices.ContainsFunc(strings.Split(name, "/"), world.IsCache) && !strings.Contains(name, ".."):
	case c.Away != "":
		c.External("deletes "+shown(name)+" "+c.Away+", where it cannot be measured", "list it there first")
	case len(start) <= 1 || strings.HasPrefix(name, unknown) || strings.Contains(path[len(start):], ".."):
		c.Blind("deletes paths that cannot be known beforehand")
	default:
		for _, node := range c.Candidates(path) {
			c.Remove(node)
		}
	}
}

func (c call) rmdir() shell.Status {
	status := success
	for _, name := range c.options("").Operands {
		if node := c.Find(c.Path(name)); node.IsDir() && len(node.Children()) == 0 {
			c.Remove(node)
		} else {
			status = maybe
		}
	}
	return status
}
