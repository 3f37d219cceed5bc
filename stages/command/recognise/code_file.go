package recognise

import (
	"regexp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
	"github.com/blastradius/blastradius/internal/text"
)

// programFile reads a short program for deletions and destructive SQL. Most of a program's behaviour cannot be followed,
// so it holds only for a call that surely runs on a known target. For the others, unsaved work is saved first.
func (c call) programFile(name string, args []string) shell.Status {
	const longest = 16 << 10
	const hints = "rmtree remove unlink rm( rmsync rmdir rimraf emptydir rm_r -rf drop delete truncate update --hard .sql"
	file := c.Follow(c.Path(name))
	c.watchOutputs(shell.Parse(args, "-o --out --output"))
	if !file.IsFile() || file.Size() > longest {
		c.Gap("the program " + shown(name) + " was not read")
		if LooksDestructive(name + " " + strings.Join(args, " ")) {
			c.mayDestroyHere()
		}
		return c.Unfollowed()
	}
	c.Gap("the program " + shown(name) + " was read only for deletions and SQL")
	source := text.Normal(world.Text(file.Content()))
	if containsAny(strings.ToLower(source), hints) {
		snippet{call: c.in("."), args: args, file: file.Path()}.follow(source)
	}
	return c.Unfollowed()
}

// likelihood says whether a call in a program file runs.
type likelihood uint8

const (
	// onDemand is a call in a handler, a method or a function that the file does not call.
	onDemand likelihood = iota
	// conditional depends on the program's arguments, its environment or an answer.
	conditional
	certain
)

// runs goes by the lines that enclose a place, which it finds by their indentation.
func (s snippet) runs(at, depth int) likelihood {
	const deepest = 4
	if s.file == "" {
		return certain
	}
	definition := regexp.MustCompile(`\b(?:def|function|sub)\s+(\w+)|\b(?:const|let|var)\s+(\w+)\s*=\s*(?:async\s*)?(?:function\b|\([^)]*\)\s*=>|\w+\s*=>)`)
	result := certain
	for _, header := range enclosingLines(s.masked, at) {
		first, _, _ := strings.Cut(strings.TrimLeft(header, "} "), " ")
		switch defined := definition.FindStringSubmatch(header); {
		case defined != nil && !strings.HasPrefix(header, "("):
			if depth >= deepest {
				return onDemand
			}
			result = min(result, s.isCalled(defined[1]+defined[2], depth))
		case first == "class", containsAny(header, "=> function lambda") && !strings.HasPrefix(header, "(") &&
			!containsAny(header, ".forEach( .map( .then( .serialize( .transaction("):
			return onDemand
		case shell.OneOf(strings.TrimRight(first, ":"), "if elif else case except catch") && !containsAny(header, "__name__ require.main exist is_dir isdir is_file isfile"):
			result = min(result, conditional)
		}
	}
	return result
}

func (s snippet) isCalled(function string, depth int) (best likelihood) {
	for _, match := range regexp.MustCompile(`(\bdef |\bfunction |\.)?\b`+function+`\(`).FindAllStringSubmatchIndex(s.masked, 8) {
		if match[2] < 0 {
			best = max(best, s.runs(match[0], depth+1))
		}
	}
	return best
}

// enclosingLines lists the start of a place's own line, and then each earlier line that is indented less than the last.
func enclosingLines(code string, at int) (headers []string) {
	deeper := len(code)
	for _, line := range slices.Backward(strings.Split(code[:at], "\n")) {
		trimmed := strings.TrimLeft(line, " \t")
		if indent := len(line) - len(trimmed); indent < deeper && (trimmed != "" || headers == nil) && !strings.HasPrefix(trimmed, ")") {
			headers = append(headers, trimmed)
			deeper = indent
		}
	}
	return headers
}

// deletes follows a call that deletes a file or a tree.
func (s snippet) deletes(expression string, at int, isTree bool) {
	for _, name := range s.values(expression, at) {
		switch runs, known := s.runs(at, 0), world.Known(name); {
		case runs == onDemand:
		case s.file != "" && !known && isTree:
			s.mayDestroyHere()
		case s.file != "" && (!known || runs == conditional):
			s.Risk(s.Path(name))
		case isTree:
			s.remove(name)
		default:
			s.Run("rm", "-f", "--", name)
		}
	}
}

// skips reports whether a call in a program file is left out, because it may not run or its arguments are not known.
func (s snippet) skips(at int, arguments ...string) bool {
	return s.file != "" && (!world.Known(arguments...) || s.runs(at, 0) != certain)
}
