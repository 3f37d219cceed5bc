package hooks

import (
	"os"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/shell"
)

// shellTouches finds the files that a line reads or edits.
func shellTouches(line, dir, home string) (touches []touch) {
	add := func(path string, writes bool) {
		if i := slices.IndexFunc(touches, func(t touch) bool { return t.path == path }); i >= 0 {
			touches[i].writes = touches[i].writes || writes
		} else {
			touches = append(touches, touch{path: path, writes: writes})
		}
	}
	for _, call := range shell.Calls(line, dir, home) {
		for _, path := range call.Writes {
			add(path, true)
		}
		for _, path := range slices.Concat(call.Reads, openedBy(call)) {
			add(path, editsInPlace(call.Args))
		}
	}
	return touches
}

// openedBy lists the files that a program shows or edits. One that only names a file, as `git add` does, has none.
func openedBy(call shell.Call) []string {
	viewers := []string{
		"cat", "bat", "head", "tail", "less", "more", "nl", "sed", "awk", "grep", "rg", "jq", "yq", "perl", "tee", "diff",
	}
	if len(call.Args) == 0 || !slices.Contains(viewers, call.Args[0]) {
		return nil
	}
	var paths []string
	for _, arg := range call.Args[1:] {
		path := event{dir: call.Dir}.absolute(arg)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			paths = append(paths, path)
		}
	}
	return paths
}

// movedBy lists the operands of `rm` and `mv`, with or without git.
func movedBy(call shell.Call) (paths []string) {
	args := call.Args
	if len(args) > 0 && args[0] == "git" {
		args = args[1:]
	}
	if len(args) == 0 || args[0] != "rm" && args[0] != "mv" {
		return nil
	}
	return lists.Map(args[1:], event{dir: call.Dir}.absolute)
}

func editsInPlace(args []string) bool {
	if len(args) == 0 {
		return false
	}
	return args[0] == "tee" || slices.Contains([]string{"sed", "perl", "yq"}, args[0]) && slices.ContainsFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "--in") || strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "i")
	})
}
