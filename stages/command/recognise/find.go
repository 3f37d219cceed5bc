package recognise

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// found is a path that find is looking at.
type found struct {
	node   *world.Node
	name   string
	pruned bool
}

type finder struct {
	call
	words               []string
	least, most         int
	acts, childrenFirst bool
	batches             []func()
	followsRoots        bool
}

func (c call) find() shell.Status {
	f := &finder{call: c, words: c.Args, most: 1 << 30}
	for len(f.words) > 0 && shell.OneOf(f.words[0], "-H -L -P -E -x") {
		f.followsRoots = f.followsRoots || shell.OneOf(f.next(), "-H -L")
	}
	var roots []string
	for len(f.words) > 0 && !strings.HasPrefix(f.words[0], "-") && !shell.OneOf(f.words[0], "( !") {
		roots = append(roots, f.next())
	}
	if !c.Heard() && !c.has("-delete") && !c.startsRiskyProgram() {
		return c.Unsure()
	}
	expression := f.alternatives()
	if !f.acts {
		expression = both(expression, f.printer("%p\n"))
	}
	for _, root := range orHere(roots) {
		f.search(root, expression)
	}
	for _, batch := range f.batches {
		batch()
	}
	return success
}

// startsRiskyProgram spares a search that only feeds a reader from being carried out.
func (c call) startsRiskyProgram() bool {
	for i, arg := range c.Args[:max(len(c.Args)-1, 0)] {
		if shell.OneOf(arg, "-exec -execdir -ok -okdir") && !isReader(c.Args[i+1]) {
			return true
		}
	}
	return false
}

func (f *finder) search(root string, expression predicate) {
	node := f.Find(f.Path(root))
	if f.followsRoots {
		node = f.Follow(f.Path(root))
	}
	if world.Known(f.Path(root)) {
		f.visit(&found{node: node, name: root}, 0, expression)
	} else {
		expression(&found{name: root + "/" + cmp.Or(f.cacheName(), unknown)})
	}
}

// cacheName is the one name that is searched for, if it is that of a cache.
func (f *finder) cacheName() string {
	if i := slices.Index(f.Args, "-name"); i >= 0 && i+1 < len(f.Args) && world.IsCache(f.Args[i+1]) && !f.has("-o -or ! -not") {
		return f.Args[i+1]
	}
	return ""
}

func (f *finder) visit(at *found, depth int, expression predicate) {
	if at.node == nil || f.Stopped() {
		return
	}
	if !f.childrenFirst && depth >= f.least {
		expression(at)
	}
	if at.node.IsDir() && depth < f.most && !at.pruned && f.Find(at.node.Path()) == at.node {
		for _, child := range at.node.Children() {
			f.visit(&found{node: child, name: world.Join(at.name, child.Name)}, depth+1, expression)
		}
	}
	if f.childrenFirst && depth >= f.least {
		expression(at)
	}
}

// printer knows the directives of -printf that give a name.
func (f *finder) printer(format string) predicate {
	format = strings.NewReplacer("%p", "%[1]s", "%f", "%[2]s", "%h", "%[3]s", "%", unknown).Replace(format)
	return func(at *found) shell.Status {
		f.Out.Print(fmt.Sprintf(format+"%.0[1]s", at.name, filepath.Base(at.name), filepath.Dir(at.name)))
		return success
	}
}

func (f *finder) delete(at *found) shell.Status {
	if at.node == nil {
		f.remove(at.name)
	} else if len(at.node.Children()) == 0 && at.name != "." {
		f.Remove(at.node)
	}
	return success
}

func (f *finder) exec(inFolder bool) predicate {
	var words, batch []string
	for len(f.words) > 0 && !f.sees(";") && (!f.sees("+") || !slices.Contains(words, "{}")) {
		words = append(words, f.next())
	}
	together := f.next() == "+" && !inFolder
	f.batches = append(f.batches, func() { f.RunEach(words[:max(len(words)-1, 0)], "", batch, true) })
	return func(at *found) shell.Status {
		switch {
		case together:
			batch = append(batch, at.name)
			return success
		case inFolder:
			return f.At(filepath.Dir(at.name)).RunEach(words, "{}", []string{"./" + filepath.Base(at.name)}, false)
		default:
			return f.RunEach(words, "{}", []string{at.name}, false)
		}
	}
}
