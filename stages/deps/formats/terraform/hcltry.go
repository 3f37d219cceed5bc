package terraform

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// attempt is an argument of try() or can(), as a range of the code.
type attempt struct {
	// call is where the arguments of the call start.
	call, from, to int
	// caught says that an error in it does no harm: it is the argument of can(), or try() has another after it.
	caught bool
}

// attempts takes code without comments or literal text.
func attempts(code string) []attempt {
	if !manifest.Mentions(code, "try(", "can(") {
		return nil
	}
	type bracket struct {
		function   string
		call, from int
	}
	var open []bracket
	var found []attempt
	for i := range len(code) {
		c, last := code[i], len(open)-1
		if c == '(' || c == '[' || c == '{' {
			before := code[:i]
			function := before[len(strings.TrimRight(before, manifest.NameBytes)):]
			open = append(open, bracket{function, i, i})
			continue
		}
		if last < 0 || c != ',' && c != ')' && c != ']' && c != '}' {
			continue
		}
		if in := open[last]; in.function == "try" || in.function == "can" {
			hasNext := c == ',' && !closesAtOnce(code[i+1:])
			found = append(found, attempt{in.call, in.from, i, hasNext || in.function == "can"})
		}
		open[last].from = i
		if c != ',' {
			open = open[:last]
		}
	}
	return found
}

// closesAtOnce tells a trailing comma from one that another argument follows.
func closesAtOnce(code string) bool {
	return strings.HasPrefix(strings.TrimLeft(code, " \t\n"), ")")
}

// placedRead is a read of an output, and its offset in the code.
type placedRead struct {
	dep.Mention
	at     int
	caught bool
}

// uncaught leaves out the reads whose failure try() or can() catches. A read in the last argument of try()
// is only reached when those before it fail, so it keeps the names of those that are outputs of the same module.
func uncaught(reads []placedRead, tried []attempt) []dep.Mention {
	between := func(from, to int) []placedRead {
		byOffset := func(read placedRead, offset int) int { return read.at - offset }
		first, _ := slices.BinarySearchFunc(reads, from, byOffset)
		end, _ := slices.BinarySearchFunc(reads, to, byOffset)
		return reads[first:min(end, first+maxTried)]
	}
	for _, argument := range tried {
		inside := between(argument.from, argument.to)
		for i := range inside {
			inside[i].caught = inside[i].caught || argument.caught
			if !inside[i].caught {
				inside[i].fallsBackFrom(between(argument.call, argument.from))
			}
		}
	}
	var kept []dep.Mention
	for _, read := range reads {
		if !read.caught {
			kept = append(kept, read.Mention)
		}
	}
	return kept
}

// maxTried bounds the work for one argument. Any further reads in it count as not caught.
const maxTried = 32

func (r *placedRead) fallsBackFrom(earlier []placedRead) {
	label, _, _ := strings.Cut(r.Name, ".")
	for _, read := range earlier {
		if name, isSameModule := strings.CutPrefix(read.Name, label+"."); isSameModule && len(r.TriedFirst) < maxTried {
			r.TriedFirst = append(r.TriedFirst, name)
		}
	}
}
