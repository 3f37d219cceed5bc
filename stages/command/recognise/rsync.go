package recognise

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
	"github.com/blastradius/blastradius/internal/text"
)

// syncRules say what a synchronisation touches.
type syncRules struct {
	deletes, deletesExcluded, keepExisting, onlyNewer, moves bool
	// filters are in order; the first that fits decides.
	filters []syncFilter
}

type syncFilter struct {
	pattern  string
	excludes bool
}

func (c call) rsync() shell.Status {
	o := c.options("-e -f -T -B --rsh --exclude --include --filter --exclude-from --include-from --files-from --chmod --chown --port --backup-dir --rsync-path")
	if o.Has("-n --dry-run --list-only") || len(o.Operands) < 2 {
		return c.Unsure()
	}
	rules := c.syncRules(o)
	sources, target := o.Operands[:len(o.Operands)-1], o.Operands[len(o.Operands)-1]
	if rules.deletes {
		c.Destroys("add `--dry-run --itemize-changes` to see what it deletes")
	}
	switch {
	case isRemote(target) && rules.deletes:
		c.External("deletes whatever the source lacks from "+shown(target)+", where it cannot be measured", "")
	case !world.Known(c.Path(target)) && rules.deletes:
		c.Blind("deletes from a folder that cannot be known beforehand")
	case !isRemote(target) && world.Known(c.Path(target)) && !o.Has("-b --backup"):
		c.syncAll(sources, target, rules, o.Has("-r -a --recursive --archive"))
	}
	return c.Unfollowed()
}

func isRemote(name string) bool {
	host, _, ok := strings.Cut(name, ":")
	return ok && !strings.Contains(host, "/")
}

func (c call) syncRules(o shell.Options) syncRules {
	rules := syncRules{deletesExcluded: o.Has("--delete-excluded"), keepExisting: o.Has("--ignore-existing"), onlyNewer: o.Has("-u --update")}
	rules.moves = o.Has("--remove-source-files")
	for name, value := range o.Each {
		rules.deletes = rules.deletes || strings.HasPrefix(name, "--del") && name != "--delay-updates"
		switch sign, pattern, _ := strings.Cut(value, " "); name {
		case "--exclude", "--include":
			rules.filters = append(rules.filters, syncFilter{value, name == "--exclude"})
		case "-f", "--filter":
			rules.filters = append(rules.filters, syncFilter{pattern, shell.OneOf(sign, "- exclude P protect")})
		case "--exclude-from":
			patterns, _ := c.Read(c.Path(value))
			for _, pattern := range shell.SplitLines(text.Normal(patterns)) {
				rules.filters = append(rules.filters, syncFilter{pattern, true})
			}
		}
	}
	return rules
}

func (c call) syncAll(sources []string, target string, rules syncRules, recursive bool) {
	for _, name := range sources {
		source, to, prefix := c.Find(c.Path(name)), c.Path(target), ""
		if isRemote(name) {
			source = nil
		}
		contents := strings.HasSuffix(name, "/") || filepath.Base(name) == "."
		if !contents && (source.IsDir() || c.Follow(to).IsDir() || strings.HasSuffix(target, "/")) {
			c.MakeFolder(to)
			base := filepath.Base(name[strings.IndexByte(name, ':')+1:])
			to, prefix = world.Join(to, base), base+"/"
		}
		switch {
		case source == nil && rules.deletes && (c.Opaque || isRemote(name) || !world.Known(name)):
			c.Step.Guessed = true
			c.sync(&world.Node{Type: fs.ModeDir}, to, prefix, rules)
		case source.IsDir() && recursive:
			c.sync(source, to, prefix, rules)
		case source != nil && !source.IsDir():
			c.syncFile(source, to, rules)
		}
	}
}

func (c call) sync(source *world.Node, to, prefix string, rules syncRules) {
	if existing := c.Find(to); existing.IsFile() {
		c.Remove(existing)
	}
	folder := c.MakeFolder(to)
	if c.Stopped() || folder == nil || folder == source {
		return
	}
	for _, node := range folder.Children() {
		if rules.deletes && source.Child(node.Name) == nil {
			c.syncDelete(node, prefix+node.Name, rules)
		}
	}
	for _, node := range source.Children() {
		switch path := world.Join(to, node.Name); {
		case rules.excludes(prefix+node.Name, node) || node == folder:
			if rules.deletesExcluded {
				c.Remove(c.Find(path))
			}
		case node.IsDir():
			c.sync(node, path, prefix+node.Name+"/", rules)
		default:
			c.syncFile(node, path, rules)
		}
	}
}

func (c call) syncDelete(node *world.Node, name string, rules syncRules) {
	switch {
	case rules.deletesExcluded || len(rules.filters) == 0:
		c.Remove(node)
	case rules.excludes(name, node):
	case node.IsDir():
		for _, child := range node.Children() {
			c.syncDelete(child, name+"/"+child.Name, rules)
		}
	default:
		c.Remove(node)
	}
}

func (c call) syncFile(source *world.Node, to string, rules syncRules) {
	existing := c.Find(to)
	if existing != nil && (rules.keepExisting || rules.onlyNewer && !isNewer(source, existing) || existing.IsDir() && !rules.deletes) {
		return
	}
	if source.IsFile() {
		c.Place(to, source.Content())
	} else if source.IsLink() {
		c.Link(to, source.Target())
	}
	if rules.moves {
		c.Remove(source)
	}
}

func (r syncRules) excludes(name string, node *world.Node) bool {
	for _, filter := range r.filters {
		pattern, foldersOnly := strings.CutSuffix(filter.pattern, "/")
		pattern, anchored := strings.CutPrefix(pattern, "/")
		if !anchored {
			pattern = "**/" + pattern
		}
		if (node.IsDir() || !foldersOnly) && doublestar.MatchUnvalidated(pattern, name) {
			return filter.excludes
		}
	}
	return false
}
