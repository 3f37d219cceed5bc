package recognise

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// interpreter is python, node and their kin.
func (c call) interpreter() shell.Status {
	flags := map[string]string{"python": "-c", "pypy": "-c", "php": "-r"}[strings.TrimRight(c.Name, "0123456789.")]
	flags = cmp.Or(flags, "-e -E --eval"+map[string]string{"node": " -p --print"}[c.Name])
	if i := slices.Index(c.Args, "-m"); i >= 0 && i < 3 && i+1 < len(c.Args) && flags == "-c" {
		module := strings.ReplaceAll(c.Args[i+1], ".", "/")
		if file := c.firstFile(module+".py", module+"/__main__.py"); file != "" && serviceTool(filepath.Base(file)) == nil {
			return c.programFile(file, c.Args[i+2:])
		}
		return c.launch(c.startOf(c.Args[i+1:]), c.Args[i+1:])
	}
	o := shell.Leading(c.Args, flags+" -W -X -r -M --require")
	script := o.Operand(0)
	switch file := c.Follow(c.Path(script)); {
	case c.Name == "perl" && o.Has("-i"):
	case flags != "-c" && o.Has("-c --check"), c.Name == "php" && o.Has("-l"): // These only check the syntax.
	case o.Has(flags):
		return c.code(strings.Join(o.Values(flags), "\n"), o.Operands...)
	case c.Name == "deno" && script == "eval":
		return c.code(o.Operand(1))
	case script == "" || script == "-":
		return c.code(c.In.Rest(), o.From(1)...)
	case serviceTool(filepath.Base(script)) != nil:
		return c.launch(c.startOf(o.Operands), o.Operands)
	case file.IsFile() && file.Origin == "" && world.Known(file.Content().Text):
		return c.code(file.Content().Text, o.From(1)...)
	case shell.OneOf(c.Name, "deno tsx") && shell.OneOf(script, "run watch"):
		inner := shell.Leading(o.From(1), "")
		return c.programFile(inner.Operand(0), inner.From(1))
	default:
		return c.programFile(cmp.Or(c.firstFile(script, script+".js", script+"/index.js", script+"/__main__.py"), script), o.From(1))
	}
	return c.Unfollowed()
}

// firstFile is the first of the names that is a file; empty for none.
func (c call) firstFile(names ...string) string {
	for _, name := range names {
		if c.Follow(c.Path(name)).IsFile() {
			return name
		}
	}
	return ""
}

// snippet is code whose strings have been replaced by their numbers, as in open(§0), so that they are only data.
type snippet struct {
	call
	masked  string
	strings []string
	// args are those that the code is given.
	args []string
	// file is the path of a project's program; empty for code that the line itself holds.
	file string
}

// code follows the calls on files in a few lines of Python, JavaScript, Ruby or Perl.
func (c call) code(source string, args ...string) shell.Status {
	c.Watch(c.Dir)
	snippet{call: c.in("."), args: args}.follow(source)
	return c.Unfollowed()
}

func (s snippet) follow(source string) {
	s.masked, s.strings = mask(source, shell.OneOf(s.Name, "node nodejs bun deno tsx ts-node"))
	s.masked = withoutAliases(s.masked)
	for at, steps := 0, 0; at < len(s.masked) && steps < 10000 && !s.Stopped(); steps++ {
		open := strings.IndexAny(s.masked[at:], "(§")
		if open < 0 {
			break
		}
		open += at
		at = open + 1
		receiver, name := calleeBefore(s.masked[:open])
		if end := closing(s.masked, open); end > 0 && name != "" {
			s.apply(receiver, name, splitOutside(s.masked[open+1:end], ','), open)
		} else if argument, _, _ := strings.Cut(s.masked[open:], ";"); shell.OneOf(name, "unlink rm_rf rmtree") {
			s.apply(receiver, name, splitOutside(argument, ','), open)
		} else if number, isString := strings.CutPrefix(s.masked[open:], "§"); isString && shell.OneOf(name, "sql $executeRaw $queryRaw") {
			s.statement("§"+number[:digitsAt(number)], open) // A tagged template.
		} else if name == "glob" && strings.HasSuffix(strings.TrimRight(s.masked[:open], " "), "unlink glob") {
			s.apply("", "unlink", []string{"glob(" + argument + ")"}, open)
		}
	}
}

func digitsAt(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789")) }

func isNameByte(b byte) bool {
	return b == '_' || b == '$' || b < 0x80 && (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b)))
}

// calleeBefore reads "receiver.name" backwards from a bracket.
func calleeBefore(code string) (receiver, name string) {
	code = strings.TrimRight(code, " ")
	start := len(code)
	for start > 0 && isNameByte(code[start-1]) {
		start--
	}
	name = code[start:]
	if start == 0 || code[start-1] != '.' {
		return "", name
	}
	from, depth := start-1, 0
	for ; from > 0 && start-from < 500; from-- {
		if b := code[from-1]; b == ')' {
			depth++
		} else if b == '(' && depth > 0 {
			depth--
		} else if depth == 0 && !isNameByte(b) && b != '.' {
			break
		}
	}
	return code[from : start-1], name
}

// mask takes the strings and comments out of code.
func mask(source string, slashes bool) (masked string, values []string) {
	comment := "#"
	if slashes {
		comment = "//"
	}
	var out []byte
	for i := 0; i < len(source); i++ {
		switch quote := source[i : i+1]; {
		case strings.HasPrefix(source[i:], comment):
			i += strings.IndexByte(source[i:]+"\n", '\n') - 1
		case strings.ContainsAny(quote, "'\"`"):
			if strings.HasPrefix(source[i:], strings.Repeat(quote, 3)) && !slashes {
				quote = source[i : i+3]
			}
			start := i + len(quote)
			for i = start; i < len(source) && !strings.HasPrefix(source[i:], quote); i++ {
				if source[i] == '\\' {
					i++
				}
			}
			value, formatted := source[start:min(i, len(source))], quote == "`"
			if n := len(out); n > 0 && strings.IndexByte("frb", out[n-1]) >= 0 && (n == 1 || !isNameByte(out[n-2])) {
				out, formatted = out[:n-1], out[n-1] == 'f'
			}
			if formatted {
				value = regexp.MustCompile(`\$?\{[^}]*\}`).ReplaceAllString(value, unknown)
			}
			out, values, i = fmt.Appendf(out, "§%d", len(values)), append(values, value), i+len(quote)-1
		default:
			out = append(out, source[i])
		}
	}
	return string(out), values
}

// withoutAliases gives back their own names to what Python has imported "as" something else.
func withoutAliases(code string) string {
	if !strings.Contains(code, " as ") {
		return code
	}
	for _, alias := range regexp.MustCompile(`\b(os|shutil|subprocess|rmtree|remove|unlink|Path) as (\w+)`).FindAllStringSubmatch(code, 20) {
		code = regexp.MustCompile(`(^|[^\w.])`+alias[2]+`([.(])`).ReplaceAllString(code, "${1}"+alias[1]+"$2")
	}
	return code
}
