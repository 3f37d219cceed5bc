package recognise

import (
	"cmp"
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
	if i := slices.Index(c.Args, "-m"); i >= 0 && i < 3 && flags == "-c" {
		return c.launch(c.startOf(c.Args[i+1:]), c.Args[i+1:])
	}
	o := shell.Leading(c.Args, flags+" -W -X -r --require")
	switch script := o.Operand(0); {
	case c.Name == "perl" && o.Has("-i"):
	case o.Has(flags):
		return c.code(strings.Join(o.Values(flags), "\n"))
	case script == "" || script == "-":
		return c.code(c.In.Rest())
	case serviceTool(filepath.Base(script)) != nil:
		return c.launch(c.startOf(o.Operands), o.Operands)
	default:
		c.Gap("the program " + shown(script) + " was not read")
	}
	return c.Unfollowed()
}

// snippet is code whose strings have been replaced by their numbers, as in open(§0), so that they are only data.
type snippet struct {
	call
	masked  string
	strings []string
}

// code follows the calls on files in a few lines of Python, JavaScript, Ruby or Perl.
func (c call) code(source string) shell.Status {
	s := snippet{call: c}
	s.masked, s.strings = mask(source, shell.OneOf(c.Name, "node nodejs bun deno tsx ts-node"))
	for at, steps := 0, 0; at < len(s.masked) && steps < 10000 && !c.Stopped(); steps++ {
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
		}
	}
	return c.Unfollowed()
}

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
	if name = code[start:]; start == 0 || code[start-1] != '.' {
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

func (s snippet) apply(receiver, name string, args []string, at int) {
	args = append(args, "")
	isModule := receiver == "" || strings.HasPrefix(receiver, "require") || strings.HasPrefix(receiver, "__import__") ||
		shell.OneOf(strings.TrimSuffix(receiver, ".promises"), "os shutil fs fsp fse File FileUtils Deno rimraf subprocess cp child_process")
	switch verb := strings.TrimSuffix(name, "Sync"); {
	case shell.OneOf(verb, "unlink rmdir") && strings.TrimSpace(args[0]) == "" || verb == "unlink" && strings.Contains(args[0], "missing_ok"):
		s.each(receiver, at, func(name string) { s.Run(map[string]string{"unlink": "rm", "rmdir": "rmdir"}[verb], "--", name) })
	case shell.OneOf(verb, "write_text write_bytes"):
		s.each(receiver, at, s.write)
	case verb == "open" && strings.HasPrefix(s.values(strings.TrimPrefix(strings.TrimSpace(args[1]), "mode="), at)[0], "w"):
		s.each(args[0], at, s.write)
	case !isModule && !shell.OneOf(name, "rmtree rmSync unlinkSync writeFileSync"):
	case shell.OneOf(verb, "rmtree remove_tree rm_rf rm_r rimraf emptyDir"), shell.OneOf(verb, "rm rmdir") && strings.Contains(args[1], "recursive"),
		verb == "remove" && receiver != "os" && receiver != "":
		s.each(args[0], at, s.remove)
	case shell.OneOf(verb, "remove unlink rm") || verb == "delete" && receiver == "File":
		s.each(args[0], at, func(name string) { s.Run("rm", "-f", "--", name) })
	case shell.OneOf(verb, "writeFile truncate") || verb == "write" && receiver == "File":
		s.each(args[0], at, s.write)
	case shell.OneOf(verb, "rename replace move copy copy2 copyfile copyFile") && receiver != "":
		s.Run(map[bool]string{true: "cp", false: "mv"}[strings.HasPrefix(verb, "copy")], "--", s.values(args[0], at)[0], s.values(args[1], at)[0])
	case shell.OneOf(verb, "system exec run call check_call check_output Popen") && (receiver != "" || verb == "system" || verb != name):
		s.start(s.values(args[0], at))
	}
}

func (s snippet) start(words []string) {
	if len(words) == 1 {
		s.FromFile().Script(words[0])
	} else {
		s.FromFile().Run(words...)
	}
}

func (s snippet) each(expression string, at int, act func(name string)) {
	for _, name := range s.values(expression, at) {
		act(name)
	}
}

// write takes code that also reads the file to be editing it.
func (s snippet) write(name string) {
	path := s.Path(name)
	switch {
	case !world.Known(path):
		s.Gap("it writes a file that cannot be known beforehand")
	case s.reads(name):
		s.Append(path, &world.Content{Text: unknown})
	default:
		s.Overwrite(path, &world.Content{Text: unknown})
	}
}

func (s snippet) reads(name string) bool {
	for _, at := range regexp.MustCompile(`\b(open|read_text|read_bytes|readFileSync|readFile|require)\(`).FindAllStringIndex(s.masked, 1000) {
		receiver, verb := calleeBefore(s.masked[:at[1]-1])
		args := append(splitOutside(s.masked[at[1]:max(closing(s.masked, at[1]-1), at[1])], ','), "")
		if strings.HasPrefix(verb, "read_") {
			args[0] = receiver
		}
		writes := verb == "open" && strings.HasPrefix(s.values(strings.TrimPrefix(strings.TrimSpace(args[1]), "mode="), at[0])[0], "w")
		if !writes && slices.ContainsFunc(s.values(args[0], at[0]), func(other string) bool { return filepath.Clean(other) == filepath.Clean(name) }) {
			return true
		}
	}
	return false
}
