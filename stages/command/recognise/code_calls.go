package recognise

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

func (s snippet) apply(receiver, name string, args []string, at int) {
	args = append(args, "")
	if shell.OneOf(name, sendsSQL) && !shell.OneOf(receiver, "subprocess child_process") {
		s.statement(args[0], at)
	}
	isModule := receiver == "" || strings.HasPrefix(receiver, "require") || strings.HasPrefix(receiver, "__import__") ||
		shell.OneOf(strings.TrimSuffix(receiver, ".promises"), "os shutil fs fsp fse File FileUtils Deno rimraf subprocess cp child_process process io")
	if isModule || shell.OneOf(name, "rmtree rmSync unlinkSync writeFileSync") {
		s.applyFunction(receiver, name, args, at)
	} else {
		s.applyMethod(receiver, name, args, at)
	}
}

// applyMethod is a call on a path, as with Python's pathlib.
func (s snippet) applyMethod(path, name string, args []string, at int) {
	switch bare := strings.TrimSpace(args[0]) == ""; {
	case name == "unlink" && (bare || strings.Contains(args[0], "missing_ok")):
		s.deletes(path, at, false)
	case shell.OneOf(name, "write_text write_bytes"), name == "open" && s.isWriteMode(args[0], at):
		s.each(path, at, s.write)
	case shell.OneOf(name, "rename replace") && len(args) == 2 && strings.Contains(path, "Path("):
		s.transfer([]string{"mv", "--"}, path, args[0], at)
	}
}

func (s snippet) applyFunction(module, name string, args []string, at int) {
	switch verb := strings.TrimSuffix(name, "Sync"); {
	case verb == "chdir" && !s.skips(at):
		s.Run("cd", "--", s.values(args[0], at)[0])
	case shell.OneOf(verb, "rmtree remove_tree rm_rf rm_r rimraf emptyDir"), shell.OneOf(verb, "rm rmdir") && strings.Contains(args[1], "recursive"),
		verb == "remove" && module != "os" && module != "":
		s.deletes(args[0], at, true)
	case shell.OneOf(verb, "remove unlink rm") || verb == "delete" && module == "File":
		s.deletes(args[0], at, false)
	case verb == "open" && strings.HasPrefix(s.values(args[1], at)[0], ">") && !strings.HasPrefix(s.values(args[1], at)[0], ">>"): // Perl's.
		s.write(cmp.Or(strings.TrimLeft(s.values(args[1], at)[0], "> "), s.values(args[min(2, len(args)-1)], at)[0]))
	case verb == "writeFile" && strings.HasPrefix(s.setting(args, "flag", at), "a"):
	case shell.OneOf(verb, "writeFile truncate createWriteStream file_put_contents"), verb == "write" && module == "File",
		verb == "open" && s.isWriteMode(args[1], at):
		s.each(args[0], at, s.write)
	case shell.OneOf(verb, "rename replace move") && module != "":
		s.transfer([]string{"mv", "--"}, args[0], args[1], at)
	case shell.OneOf(verb, "copy copy2 copytree copyfile copyFile cp") && module != "":
		s.transfer([]string{"cp", "-r", "--"}, args[0], args[1], at)
	case shell.OneOf(verb, "system exec run call check_call check_output Popen") && (module != "" || verb == "system" || verb != name):
		s.start(s.values(args[0], at), s.setting(args, "cwd", at), at)
	case shell.OneOf(verb, "spawn execFile") && strings.HasPrefix(strings.TrimSpace(args[1]), "["):
		s.start(slices.Concat(s.values(args[0], at), s.values(args[1], at)), s.setting(args, "cwd", at), at)
	case verb == "map" && strings.Contains(args[0], "."):
		module, name := calleeBefore(args[0])
		s.apply(module, name, args[1:], at)
	}
}

func (s snippet) isWriteMode(expression string, at int) bool {
	return strings.HasPrefix(s.values(expression, at)[0], "w")
}

// transfer follows a move or a copy.
func (s snippet) transfer(program []string, from, to string, at int) {
	paths := []string{s.values(from, at)[0], s.values(to, at)[0]}
	if !s.skips(at, paths...) {
		s.Run(append(program, paths...)...)
	}
}

// setting is the value of a keyword argument, or of an object's key; empty for none.
func (s snippet) setting(args []string, name string, at int) string {
	for _, arg := range args {
		for _, pair := range splitOutside(strings.Trim(arg, "{} \n"), ',') {
			if value, ok := strings.CutPrefix(strings.TrimSpace(pair), name); ok && strings.IndexAny(value, ":=") == 0 {
				return s.values(value[1:], at)[0]
			}
		}
	}
	return ""
}

func (s snippet) start(words []string, dir string, at int) {
	if s.skips(at, words...) {
		return
	}
	if sub := s.in(dir).FromFile(); len(words) == 1 {
		sub.Script(words[0])
	} else {
		sub.Run(words...)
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
	case s.file != "": // A program rewrites its own output on every run.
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
		writes := verb == "open" && s.isWriteMode(args[1], at[0])
		if !writes && slices.ContainsFunc(s.values(args[0], at[0]), func(other string) bool { return filepath.Clean(other) == filepath.Clean(name) }) {
			return true
		}
	}
	return false
}
