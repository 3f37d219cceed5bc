package recognise

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// pair is a source as written, and the path that it goes to.
type pair struct{ from, to string }

// pairs reads the operands of cp, mv and ln.
func (c call) pairs(o shell.Options, intoLinks bool) (pairs []pair) {
	sources, target := o.Operands, o.Value("-t --target-directory")
	into := target != ""
	if !into && len(sources) < 2 {
		return nil
	} else if !into {
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
		isFolder := c.Follow(c.Path(target)).IsDir() && (intoLinks || !c.Find(c.Path(target)).IsLink())
		into = !o.Has("-T --no-target-directory") && (isFolder || len(sources) > 1 || strings.HasSuffix(target, "/") && !c.Follow(c.Path(sources[0])).IsDir())
	}
	for _, source := range sources {
		if to := c.Path(target); into {
			pairs = append(pairs, pair{source, world.Join(to, filepath.Base(source))})
		} else {
			pairs = append(pairs, pair{source, to})
		}
	}
	return pairs
}

func (c call) copyOrMove() shell.Status {
	defer c.ByName()()
	o := c.options("-t -S --target-directory --suffix" + map[string]string{"install": " -m -o -g"}[c.Name])
	if c.Name == "install" && o.Has("-d") {
		return c.mkdir()
	}
	if c.Name == "cp" && o.Has("-s --symbolic-link") {
		return c.with(append([]string{"-s"}, c.Args...)).ln()
	}
	status := success
	for _, p := range c.pairs(o, true) {
		status = max(status, c.transfer(p, o))
	}
	return status
}

func (c call) transfer(p pair, o shell.Options) shell.Status {
	recursive := o.Has("-r -R -a --recursive --archive")
	source, existing := c.Find(c.Path(p.from)), c.Find(p.to)
	if c.Name != "mv" && !recursive && !o.Has("-P -d") || o.Has("-L") {
		source = c.Follow(c.Path(p.from))
	}
	switch {
	case !world.Known(p.to):
		c.Gap("where it writes cannot be known beforehand")
		return maybe
	case source == nil && !c.Opaque && world.Known(c.Path(p.from)), source.IsDir() && c.Name != "mv" && !recursive, source != nil && source == existing:
		return failure
	case existing != nil && !existing.IsDir() && (o.Has("-n --no-clobber") || c.asks(o, "-i --interactive") || o.Has("-u --update") && !isNewer(source, existing)):
		return success
	case existing != nil && o.Has("-b --backup"):
		c.Move(existing, p.to+cmp.Or(o.Value("-S --suffix"), "~"))
	}
	existing = c.Find(p.to)
	switch {
	case c.Name == "cp" && source.IsFile() && existing.IsLink() && c.Follow(p.to) == nil: // It writes through no link that leads nowhere.
		return failure
	case source == nil || source.Type&fs.ModeDevice != 0:
		c.Write(p.to, &world.Content{Text: unknown})
		return maybe
	case c.Name != "mv" && source.IsDir() && existing.IsDir() && o.Has("-n --no-clobber"):
		c.sync(source, p.to, "", syncRules{keepExisting: true})
		return success
	case c.Name != "mv":
		return shell.StatusOf(c.Copy(source, p.to))
	case existing != nil && existing.Type&fs.ModeDevice != 0:
		c.Remove(source)
		return success
	case existing != nil && (existing.IsDir() != source.IsDir() || len(existing.Children()) > 0):
		return failure
	}
	return shell.StatusOf(c.Move(source, p.to))
}

func isNewer(a, b *world.Node) bool {
	return a == nil || a.Info() == nil || b.Info() == nil || a.Info().ModTime().After(b.Info().ModTime())
}

func (c call) ln() shell.Status {
	defer c.ByName()()
	o := c.options("-t -S --target-directory --suffix")
	if len(o.Operands) == 1 {
		o.Operands = append(o.Operands, ".")
	}
	for _, p := range c.pairs(o, !o.Has("-n -h --no-dereference")) {
		existing := c.Find(p.to)
		if existing != nil && o.Has("-b --backup") {
			c.Move(existing, p.to+"~")
		} else if existing.IsDir() || existing != nil && !o.Has("-f --force") {
			return failure
		}
		if source := c.Find(c.Path(p.from)); o.Has("-s --symbolic") {
			c.Link(p.to, p.from)
		} else if source.IsFile() {
			c.Place(p.to, source.Content())
		}
	}
	return success
}
