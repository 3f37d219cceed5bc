package recognise

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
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

// A predicate is maybe for a test that is not understood, so that whatever it may let through is measured.
type predicate func(*found) shell.Status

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
	if roots == nil {
		roots = []string{"."}
	}
	if !c.Heard() && !c.has("-delete") && !c.startsRiskyProgram() {
		return c.Unsure()
	}
	expression := f.alternatives()
	if !f.acts {
		expression = both(expression, f.printer("\n"))
	}
	for _, root := range roots {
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

func (f *finder) next() (word string) {
	if len(f.words) > 0 {
		word, f.words = f.words[0], f.words[1:]
	}
	return word
}

func (f *finder) sees(words string) bool { return len(f.words) > 0 && shell.OneOf(f.words[0], words) }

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

func (f *finder) alternatives() predicate {
	left := always
	for len(f.words) > 0 && !f.sees("-o -or ) ,") {
		left = both(left, f.term())
	}
	if !f.sees("-o -or ,") {
		return left
	}
	f.next()
	return negated(both(negated(left), negated(f.alternatives())))
}

func always(*found) shell.Status { return success }

func both(left, right predicate) predicate {
	return func(at *found) shell.Status {
		first := left(at)
		if first == failure {
			return failure
		}
		return shell.And(first, right(at))
	}
}

func negated(inner predicate) predicate {
	return func(at *found) shell.Status { return shell.Not(inner(at)) }
}

func (f *finder) term() predicate {
	switch word := f.next(); word {
	case "!", "-not":
		return negated(f.term())
	case "(":
		defer f.next()
		return f.alternatives()
	case "-maxdepth":
		f.most, _ = strconv.Atoi(f.next())
	case "-mindepth":
		f.least, _ = strconv.Atoi(f.next())
	case "-depth":
		f.childrenFirst = true
	case "-a", "-and", "-true", "-xdev", "-mount", "-daystart", "-noleaf", "-follow":
	case "-regextype":
		f.next()
	case "-prune":
		return func(at *found) shell.Status { at.pruned = true; return success }
	case "-print", "-print0":
		f.acts = true
		return f.printer(map[string]string{"-print": "\n", "-print0": "\x00"}[word])
	case "-printf", "-ls":
		if f.acts = true; word == "-printf" {
			f.next()
		}
		return func(*found) shell.Status { f.Unsure(); return success }
	case "-delete":
		f.acts, f.childrenFirst = true, true
		f.Destroys("run it with `-print` in place of `-delete`, then delete by name")
		return f.delete
	case "-exec", "-ok", "-execdir", "-okdir":
		f.acts = true
		return f.exec(strings.HasSuffix(word, "dir"))
	default:
		return f.test(word)
	}
	return always
}

func (f *finder) printer(end string) predicate {
	return func(at *found) shell.Status { f.Out.Print(at.name + end); return success }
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
	for len(f.words) > 0 && !f.sees(";") && !(f.sees("+") && slices.Contains(words, "{}")) {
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

// fd has its own ignore rules, so what it hands to a command is not known.
func (c call) fd() shell.Status {
	i := slices.IndexFunc(c.Args, func(arg string) bool { return shell.OneOf(arg, "-x -X --exec --exec-batch") })
	if i < 0 {
		return c.Unsure()
	}
	words := slices.DeleteFunc(slices.Clone(c.Args[i+1:]), func(word string) bool { return word == "{}" || word == ";" })
	return c.RunEach(words, "", []string{unknown}, true)
}
