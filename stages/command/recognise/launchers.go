package recognise

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/text"
)

// launcher finds the programs that run a project's commands, or code.
func launcher(name string) tool {
	switch name {
	case "npm", "pnpm", "yarn", "bun":
		return call.packageManager
	case "npx", "pnpx", "bunx", "corepack", "uvx", "shx", "dotenv":
		return call.execute
	case "run-s", "run-p", "npm-run-all", "concurrently":
		return call.runAll
	case "bundle", "poetry", "pipenv", "uv", "pdm", "hatch", "pipx", "conda", "rye", "mise", "doppler", "op", "railway", "aws-vault", "direnv":
		return call.within
	case "make", "gmake":
		return call.make
	case "python", "pypy", "node", "nodejs", "tsx", "ts-node", "deno", "ruby", "perl", "php":
		return call.interpreter
	case "pwsh", "powershell", "cmd":
		return call.foreignShell
	case "ssh":
		return call.ssh
	case "blastradius":
		return call.blastradius
	}
	return nil
}

// executable follows a shell script that is named by its path.
func (c call) executable() shell.Status {
	if c.environmentSetter() && !c.has(overwriteOptions+" "+emptyOptions) {
		c.Out.Lines("#" + unknown)
		return maybe
	}
	file := c.Follow(c.Path(c.Program))
	if file.IsFile() && len(c.Launcher) > 0 && filepath.Ext(c.Program) == ".py" { // As in `uv run tool.py`.
		return c.Run(append([]string{"python", c.Program}, c.Args...)...)
	}
	if !strings.Contains(c.Program, "/") || !file.IsFile() || file.Size() > 1<<20 {
		return c.unknownProgram()
	}
	script, _ := c.Read(c.Path(c.Program))
	first, _, _ := strings.Cut(text.Normal(script), "\n")
	isShell := slices.ContainsFunc(strings.Fields(first), func(word string) bool { return shell.OneOf(filepath.Base(word), "sh bash zsh dash ksh") })
	if strings.HasPrefix(first, "#!") && !isShell || strings.Contains(script, "\x00") {
		for word := range strings.FieldsSeq(first) {
			if name := filepath.Base(word); shell.OneOf(strings.TrimRight(name, "0123456789."), "python node ruby") && !strings.Contains(c.Program, "bin/") {
				return c.Run(append([]string{name, c.Program}, c.Args...)...)
			}
		}
		c.Gap("it is not a shell script, and was not read")
		return c.unknownProgram()
	}
	words := []string{"sh", c.Program}
	if strings.Contains(first, " -e") {
		words = []string{"sh", "-e", c.Program}
	}
	return c.Run(append(words, c.Args...)...)
}

// executeValued are the options that take a value in npx and its kin.
const executeValued = nodeValued + " -p -w -c -e -f --call --from --with --python"

// execute is npx and its kin.
func (c call) execute() shell.Status {
	o := shell.Leading(c.Args, executeValued)
	if o.Has("-c --call") && c.Name != "dotenv" {
		return c.Script(o.Value("-c --call"))
	}
	words := slices.Clone(o.Operands)
	if c.Name == "dotenv" && o.Operand(0) == "run" {
		words = shell.Leading(o.From(1), "").Operands
	}
	if len(words) == 0 {
		return c.Unfollowed()
	}
	if at := strings.LastIndexByte(words[0], '@'); at > 0 {
		words[0] = words[0][:at]
	}
	if !shell.OneOf(c.Name, "dotenv uvx corepack") {
		return c.launch([]string{"npx", "--no-install"}, words)
	}
	return c.launch(c.startOf(words), words)
}

// startOf is the part of the command that comes before its last words.
func (c call) startOf(last []string) []string {
	return append([]string{c.Program}, c.Args[:len(c.Args)-len(last)]...)
}

func (c call) launch(launcher, words []string) shell.Status {
	sub := c.Sub()
	sub.Launcher = slices.Concat(sub.Launcher, launcher)
	return sub.Run(words...)
}

// within is "bundle exec", "poetry run" and their kin.
func (c call) within() shell.Status {
	const valued = "-n -p -C -c -e --name --python --with --project --directory --package --extra --group --env-file --config"
	o := shell.Leading(c.Args, valued)
	if !shell.OneOf(o.Operand(0), "run exec x") {
		return c.executable()
	}
	if i := slices.Index(c.Args, "--"); i >= 0 && shell.OneOf(c.Name, "mise doppler op aws-vault") {
		return c.launch(c.startOf(c.Args[i+1:]), c.Args[i+1:])
	}
	inner := shell.Leading(o.From(1), valued)
	if c.Name == "direnv" {
		inner.Operands = inner.From(1)
	}
	return c.in(cmp.Or(inner.Value("--directory"), o.Value("-C --directory"))).launch(c.startOf(inner.Operands), inner.Operands)
}

func (c call) ssh() shell.Status {
	const valued = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"
	o := shell.Leading(c.Args, valued)
	script := strings.Join(shell.Leading(o.From(1), valued).Operands, " ")
	if script == "" {
		script = c.In.Rest()
	}
	c.Elsewhere("on " + shown(o.Operand(0))).Script(script)
	return c.Unsure()
}

// foreignShell has a language that is not followed, so only its words can tell.
func (c call) foreignShell() shell.Status {
	if line := strings.Join(c.Args, " "); LooksDestructive(line) || hasAny(strings.Fields(strings.ToLower(line)), "rd rmdir del erase ri") {
		c.Blind("is in a language that cannot be measured, and looks destructive")
	}
	return c.Unfollowed()
}

// environmentSetter prints commands that only set up a shell, for eval.
func (c call) environmentSetter() bool {
	const (
		programs = "ssh-agent gpg-agent dircolors keychain lesspipe dbus-launch register-python-argcomplete"
		verbs    = "init virtualenv-init hook shell.bash shell.zsh --bash --zsh --init env shellenv docker-env activate " +
			"completion completions export export-credentials"
	)
	return shell.OneOf(c.Name, programs) || hasAny(c.Args[:min(len(c.Args), 2)], verbs)
}
