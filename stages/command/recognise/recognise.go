// Package recognise knows what programs do. Each tool's file applies its commands to a world.World, and runs nothing.
package recognise

import (
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

const (
	unknown                 = shell.Unknown
	success, failure, maybe = shell.Success, shell.Failure, shell.Maybe
)

// call is one program being started.
type call struct {
	*shell.Shell
	shell.Command
	now time.Time
}

type tool func(call) shell.Status

// Follow applies a line to its world, and reports whether that met an outcome which could not be known.
func Follow(line shell.Line, now time.Time) (guessed bool) {
	return follow(line, func(s *shell.Shell, command shell.Command) shell.Status { return call{s, command, now}.run() })
}

func follow(line shell.Line, program func(*shell.Shell, shell.Command) shell.Status) (guessed bool) {
	line.Program = program
	guessed = line.Follow()
	for _, unparsed := range line.World.Unparsed {
		first, _, _ := strings.Cut(strings.TrimSpace(unparsed), "\n")
		line.World.Step = &world.Step{Text: first}
		if LooksDestructive(unparsed) {
			line.World.Blind("cannot be read as shell, and looks destructive")
		} else {
			line.World.Gap("it cannot be read as shell")
		}
	}
	return guessed
}

// LooksDestructive judges by words alone, for when a line cannot be followed.
func LooksDestructive(line string) bool {
	const words = "rm rimraf rmtree shred unlink truncate dd mkfs clean delete destroy uninstall prune drop flushall migrate " +
		"restore reset hard force remove-item"
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return r != '-' && !unicode.IsLetter(r) }),
		func(word string) bool { return shell.OneOf(strings.TrimLeft(word, "-"), words) })
}

func (c call) run() shell.Status {
	name := c.Name
	if trimmed := strings.TrimRight(name, "0123456789."); shell.OneOf(trimmed, "python pypy ruby perl php") {
		name = trimmed
	}
	if c.generator() {
		return c.Unfollowed()
	}
	for _, named := range []func(string) tool{serviceTool, launcher, fileTool, textTool} {
		if follow := named(name); follow != nil && !c.isOwnScript(name) {
			return follow(c)
		}
	}
	return c.executable()
}

// isOwnScript tells a project's ./scripts/install from the program of that name.
func (c call) isOwnScript(name string) bool {
	return strings.Contains(c.Program, "/") && !filepath.IsAbs(c.Program) && !strings.Contains(c.Program, "bin/") &&
		serviceTool(name) == nil && c.Follow(c.Path(c.Program)).IsFile()
}

func fileTool(name string) tool {
	switch name {
	case "rm", "unlink", "shred", "srm", "rimraf", "del", "del-cli", "premove":
		return call.rm
	case "cp", "mv", "install":
		return call.copyOrMove
	case "git":
		return call.git
	}
	return map[string]tool{
		"rmdir": call.rmdir, "ln": call.ln, "rsync": call.rsync, "find": call.find, "fd": call.fd, "fdfind": call.fd,
		"tee": call.tee, "sponge": call.sponge, "truncate": call.truncate, "dd": call.dd, "touch": call.touch, "mkdir": call.mkdir, "mktemp": call.mktemp,
		"curl": call.download, "wget": call.download, "tar": call.tar, "zip": call.zip, "unzip": call.unzip,
		"patch": call.patch, "scp": call.scp, "openssl": call.openssl,
	}[name]
}

// with is the same program with other arguments.
func (c call) with(args []string) call {
	c.Args = args
	return c
}

// in is the same call from another folder.
func (c call) in(dir string) call {
	if dir != "" {
		c.Shell = c.At(dir)
	}
	return c
}

// shown makes a word fit for a message.
func shown(word string) string {
	return strings.ReplaceAll(dep.WithoutCredentials(word), unknown, "…")
}

// labelled is " (label value)", or empty with no value.
func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return " (" + label + " " + shown(value) + ")"
}
