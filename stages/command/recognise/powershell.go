package recognise

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// FollowPowerShell is Follow for a line of PowerShell. It knows the cmdlets that change files, and follows other programs as usual.
func FollowPowerShell(line shell.Line, now time.Time) (guessed bool) {
	const placeholder = "powershell-line"
	source := line.Text
	line.Text = placeholder
	return follow(line, func(s *shell.Shell, command shell.Command) shell.Status {
		c := call{s, command, now}
		if command.Name == placeholder {
			return c.powerShell(source)
		}
		return c.run()
	})
}

type powerShell struct {
	call
	variables map[string]string
}

func (c call) powerShell(source string) shell.Status {
	const mostNesting = 20000
	if strings.Count(source, "(")+strings.Count(source, "{") > mostNesting {
		c.Unparsed = append(c.Unparsed, source)
		return maybe
	}
	p := powerShell{c, map[string]string{}}
	reader := psReader{source: source, lookup: p.variable, run: p.statement}
	for reader.at < len(source) {
		reader.block()
	}
	return maybe
}

func (p powerShell) variable(name string) string {
	if value, ok := p.variables[name]; ok {
		return value
	}
	switch name {
	case "null":
		return ""
	case "true", "false":
		return name
	case "pwd":
		return p.Dir
	case "home", "env:userprofile":
		return cmp.Or(p.Home, unknown)
	}
	if name, ok := strings.CutPrefix(name, "env:"); ok {
		return cmp.Or(p.Getenv(strings.ToUpper(name)), unknown)
	}
	return unknown
}

func (p powerShell) statement(s psStatement) {
	p.Step, p.In = &world.Step{Text: s.text}, nil
	if s.piped {
		p.In = shell.NewStream(unknown)
	}
	if s.output != "" {
		p.Overwrite(p.Path(p.localPath(s.output)), &world.Content{Text: unknown})
	}
	if len(s.words) > 2 && s.words[1] == "=" {
		name := strings.TrimPrefix(s.words[0], "$")
		p.variables[name] = unknown
		if len(s.words) == 3 && strings.ContainsAny(s.text[len(s.text)-1:], `'"`) {
			p.variables[name] = s.words[2]
			return
		}
		s.words = s.words[2:]
	}
	if !p.cmdlet(strings.ToLower(s.words[0]), readCmdlet(s.words[1:]), s.piped) {
		p.program(s.words)
	}
}

// program follows anything but the cmdlets that change files.
func (p powerShell) program(words []string) {
	name := strings.ToLower(words[0])
	verb, noun, _ := strings.Cut(name, "-")
	destroys := noun != "" && shell.OneOf(verb, "remove clear reset uninstall") && !shell.OneOf(noun, "variable module host job alias history")
	switch {
	case destroys && !readCmdlet(words[1:]).has("whatif"), name == "format-volume", strings.Contains(name, "delete"+unknown), strings.Contains(name, "::writeall"):
		p.Blind("looks destructive, and cannot be measured")
	case shell.OneOf(name, "invoke-expression iex"):
		if script := strings.Join(words[1:], " "); script != "" && world.Known(script) && !strings.Contains(script, p.Step.Text) {
			p.powerShell(script)
		} else {
			p.Blind("runs commands that cannot be known beforehand")
		}
	case strings.HasSuffix(name, ".ps1"):
		p.Gap("the script " + shown(words[0]) + " was not read")
		p.mayDestroyHere()
	case world.Known(name):
		for i, word := range words {
			words[i] = p.localPath(word)
		}
		p.Run(words...)
	}
}

// cmdletArgs has a cmdlet's parameters by their names in lower case, which may be shortened, and its positional arguments under "".
type cmdletArgs map[string][]string

func readCmdlet(words []string) cmdletArgs {
	const valued = "path literalpath filepath destination newname name value filter include exclude erroraction ea encoding itemtype type"
	args, owner := cmdletArgs{}, ""
	for _, word := range words {
		name, value, attached := strings.Cut(strings.TrimPrefix(word, "-"), ":")
		name = strings.ToLower(name)
		if !strings.HasPrefix(word, "-") || name == "" {
			args[owner] = append(args[owner], word)
			if !shell.OneOf(owner, "path literalpath include exclude") {
				owner = ""
			}
			continue
		}
		owner = ""
		for full := range strings.FieldsSeq(valued) {
			if full == name || len(name) > 2 && strings.HasPrefix(full, name) && owner == "" {
				owner = full
			}
		}
		switch {
		case attached && owner != "":
			args[owner], owner = []string{value}, ""
		case owner == "" && value != "false":
			args[name] = nil
		}
	}
	return args
}

func (a cmdletArgs) has(name string) bool {
	for given := range a {
		if given != "" && strings.HasPrefix(name, given) {
			return true
		}
	}
	return false
}

// cmdlet reports whether it knows the name.
func (p powerShell) cmdlet(name string, args cmdletArgs, piped bool) bool {
	names := slices.Concat(args["path"], args["literalpath"], args["filepath"], args[""], args["destination"], args["newname"])
	if args.has("whatif") {
		return true
	}
	switch name {
	case "remove-item", "ri", "rm", "del", "erase", "rd", "rmdir":
		if piped && len(names) == 0 {
			names = []string{unknown}
		}
		p.removeItems(names, args)
	case "move-item", "mi", "mv", "move", "copy-item", "cpi", "cp", "copy":
		p.transfer(name[0] == 'm', names, args, piped)
	case "set-location", "sl", "cd", "chdir", "push-location", "pushd":
		p.Run("pushd", p.localPath(append(names, "~")[0]))
	case "pop-location", "popd":
		p.Run("popd")
	case "set-content", "out-file", "tee-object", "tee", "export-csv", "clear-content", "clc", "new-item", "ni":
		creates := shell.OneOf(name, "new-item ni")
		isFolder := slices.ContainsFunc(slices.Concat(args["itemtype"], args["type"]), func(kind string) bool { return strings.EqualFold(kind, "directory") })
		if len(names) == 0 || args.has("append") || args.has("noclobber") || creates && (isFolder || !args.has("force")) {
			return true
		}
		for _, file := range p.glob(filepath.Join(p.localPath(names[0]), strings.Join(args["name"], ""))) {
			p.Overwrite(p.Path(file), &world.Content{Text: unknown})
		}
	default:
		return false
	}
	return true
}

func (p powerShell) removeItems(names []string, args cmdletArgs) {
	p.Step.Guessed = len(args["filter"])+len(args["include"])+len(args["exclude"]) > 0
	for _, name := range names {
		drive, _, _ := strings.Cut(strings.ToLower(name), ":")
		switch {
		case drive != strings.ToLower(name) && shell.OneOf(drive, "env variable alias function"):
		case len(args["literalpath"]) > 0:
			p.remove(p.localPath(name))
		default:
			for _, match := range p.glob(p.localPath(name)) {
				p.remove(match)
			}
		}
	}
}

// transfer is Move-Item and Copy-Item. Only the first needs -Force to replace a file.
func (p powerShell) transfer(moves bool, names []string, args cmdletArgs, piped bool) {
	words := []string{"cp", "-r", "--"}
	if moves && args.has("force") {
		words = []string{"mv", "--"}
	} else if moves {
		words = []string{"mv", "-n", "--"}
	}
	if piped {
		words = append(words, unknown)
	}
	for _, name := range names {
		words = append(words, p.glob(p.localPath(name))...)
	}
	p.Run(words...)
}

// localPath expands "~", and takes a backslash for a separator as PowerShell does on every system.
func (p powerShell) localPath(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if name == "~" || strings.HasPrefix(name, "~/") {
		return cmp.Or(p.Home, unknown) + name[1:]
	}
	return name
}
