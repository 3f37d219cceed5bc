package recognise

import (
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
)

// A predicate is maybe for a test that is not understood, so that whatever it may let through is measured.
type predicate func(*found) shell.Status

func (f *finder) next() (word string) {
	if len(f.words) > 0 {
		word, f.words = f.words[0], f.words[1:]
	}
	return word
}

func (f *finder) sees(words string) bool { return len(f.words) > 0 && shell.OneOf(f.words[0], words) }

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
		return f.printer("%p" + terminator(word == "-print0"))
	case "-printf":
		f.acts = true
		return f.printer(shell.Unescaped(f.next()))
	case "-ls":
		f.acts = true
		return f.printer(unknown)
	case "-delete":
		f.acts, f.childrenFirst = true, true
		f.Destroys("run it with `-print` in place of `-delete`, then delete by name")
		return f.delete
	case "-exec", "-ok", "-execdir", "-okdir":
		f.acts = true
		if run := f.exec(strings.HasSuffix(word, "dir")); f.In != nil || strings.HasPrefix(word, "-exec") {
			return run
		}
		return negated(always) // It asks, and no pipe answers.
	default:
		return f.test(word)
	}
	return always
}
