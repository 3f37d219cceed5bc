package recognise

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// test reads one of find's tests, with its argument.
func (f *finder) test(word string) predicate {
	argument := ""
	if !shell.OneOf(word, "-empty -false -readable -writable -executable -nouser -nogroup -quit") {
		argument = f.next()
	}
	holds := f.condition(word, argument)
	return func(at *found) shell.Status {
		if holds == nil || at.node == nil || !world.Known(argument) {
			f.Step.Guessed = true
			return maybe
		}
		return shell.StatusOf(holds(at))
	}
}

// condition is nil for a test that is not understood.
func (f *finder) condition(word, argument string) func(*found) bool {
	fold := func(name string) string { return name }
	if shell.OneOf(word, "-iname -ipath -iwholename -iregex") {
		word, fold = "-"+word[2:], strings.ToLower
	}
	switch word {
	case "-name":
		matches := shell.Matcher(fold(argument))
		return func(at *found) bool { return matches(fold(filepath.Base(at.name))) }
	case "-path", "-wholename":
		matches := shell.Matcher(fold(argument))
		return func(at *found) bool { return matches(fold(at.name)) }
	case "-regex":
		if !f.has("-E -regextype") { // Emacs's syntax is the basic one, but for these two.
			argument = strings.NewReplacer(`\+`, "+", "+", `\+`, `\?`, "?", "?", `\?`).Replace(argument)
		}
		if expression, err := compile(fold(argument), f.has("-E posix-extended posix-egrep")); err == nil {
			expression.Longest()
			return func(at *found) bool { return len(expression.FindString(fold(at.name))) == len(at.name) }
		}
	case "-type":
		return func(at *found) bool { return strings.Contains(argument, typeLetter(at.node)) }
	case "-xtype":
		return func(at *found) bool {
			return strings.Contains(argument, typeLetter(cmp.Or(f.Follow(at.node.Path()), at.node)))
		}
	case "-empty":
		return func(at *found) bool {
			return at.node.IsDir() && len(at.node.Children()) == 0 || at.node.IsFile() && at.node.Size() == 0
		}
	case "-false":
		return func(*found) bool { return false }
	case "-newer":
		other := f.Find(f.Path(argument))
		return func(at *found) bool { return other != nil && isNewer(at.node, other) }
	case "-mtime", "-mmin":
		unit := map[string]time.Duration{"-mtime": 24 * time.Hour, "-mmin": time.Minute}[word]
		return compared(argument, func(node *world.Node) int64 { return f.age(node, unit) })
	case "-size":
		digits := strings.TrimRight(argument, "ckMGb")
		unit := max(map[string]int64{"": 512, "b": 512, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}[argument[len(digits):]], 1)
		return compared(digits, func(node *world.Node) int64 { return (node.Size() + unit - 1) / unit })
	}
	return nil
}

func (c call) age(node *world.Node, unit time.Duration) int64 {
	if node.Info() == nil {
		return 0
	}
	return int64(c.now.Sub(node.Info().ModTime()) / unit)
}

func typeLetter(node *world.Node) string {
	return cmp.Or(map[fs.FileMode]string{0: "f", fs.ModeDir: "d", fs.ModeSymlink: "l", fs.ModeSocket: "s", fs.ModeNamedPipe: "p"}[node.Type], "c")
}

// compared reads +N, -N or N.
func compared(argument string, measure func(*world.Node) int64) func(*found) bool {
	n, err := strconv.ParseInt(strings.TrimLeft(argument, "+-"), 10, 64)
	if err != nil {
		return nil
	}
	order := map[byte]int{'+': 1, '-': -1}[argument[0]]
	return func(at *found) bool { return cmp.Compare(measure(at.node), n) == order }
}
