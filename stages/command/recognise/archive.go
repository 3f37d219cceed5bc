package recognise

import (
	"path/filepath"
	"strconv"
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
	o := c.options("-f -C -T -X --file --directory --exclude --strip-components")
	archive, from := o.Value("-f --file"), c.in(o.Value("-C --directory"))
	if o.Has("-x --extract") && !o.Has("-k -O --keep-old-files --skip-old-files --to-stdout") {
		strip, _ := strconv.Atoi(o.Value("--strip-components"))
		from.extract(c.archived(archive), o.Operands, strip)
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
	if o := c.options("-d -x -P"); (o.Has("-o") || c.In != nil) && !o.Has("-l -p -t -n") {
		c.in(o.Value("-d")).extract(c.archived(o.Operand(0)), o.From(1), 0)
	}
	return c.Unfollowed()
}

// extract unpacks the members that are named, or else all.
func (c call) extract(members world.Tree, names []string, strip int) {
	if c.WantedGit && c.Answers == nil {
		c.Destroys("") // Git may have made the archive, and has not been asked yet.
	}
	if members == nil || !world.Known(c.Dir) {
		c.Gap("the files that it unpacks may replace others")
		return
	}
	chosen := world.Tree{}
	for path, content := range members {
		parts := strings.Split(path, "/")
		if len(parts) > strip && strip >= 0 && isChosen(names, func(name string) bool { return pathMatcher(filepath.Clean(name))(filepath.Clean(path)) }) {
			chosen[strings.Join(parts[strip:], "/")] = content
		}
	}
	c.unpack(chosen, c.Dir)
}

// unpack puts members into a folder, and removes those that are nil.
func (c call) unpack(members world.Tree, dir string) {
	for _, name := range world.Paths(members) {
		path := world.Join(dir, filepath.FromSlash(name))
		if existing := c.Find(path); members[name] == nil {
			c.Remove(existing)
		} else if !existing.IsDir() && c.MakeFolder(filepath.Dir(path)) != nil {
			c.Place(path, members[name])
		}
	}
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
