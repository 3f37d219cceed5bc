package recognise

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/tree"
)

// project is a folder with a package.json.
type project struct {
	dir      string
	manifest *tree.Node
}

func (c call) projectAt(dir string) (project, bool) {
	content, ok := c.Read(world.Join(dir, "package.json"))
	if !ok {
		return project{}, false
	}
	manifest, err := jsondoc.Parse(text.Normal(content))
	if err != nil {
		c.Gap("its package.json cannot be read")
	}
	return project{dir, manifest}, true
}

func (c call) enclosingProject() (project, bool) {
	for folder := c.Follow(c.Dir); folder != nil; folder = folder.Parent() {
		if found, ok := c.projectAt(folder.Path()); ok {
			return found, true
		}
	}
	return project{}, false
}

func (c call) packageManager() shell.Status {
	command := c.nodeCommand()
	c = c.in(command.dir)
	verb, rest, members, o := command.verb, command.rest, command.members, command.all
	switch {
	case command.lead.Has("-e"):
		return c.code(command.lead.Value("-e"))
	case c.Name == "bun" && verb == "run" && len(rest) > 0 && c.Follow(c.Path(rest[0])).IsFile():
		return c.programFile(rest[0], rest[1:])
	case c.Name == "bun" && filepath.Ext(verb) != "" && c.Follow(c.Path(verb)).IsFile():
		return c.programFile(verb, rest)
	case shell.OneOf(verb, "exec dlx x"):
		return c.with(c.Args[slices.Index(c.Args, verb)+1:]).execute()
	case shell.OneOf(verb, "unpublish") && !o.Has("--dry-run"):
		c.External("removes "+shown(cmp.Or(o.Operand(1), "the package"))+" from the registry", "add `--dry-run`, or use `npm deprecate`")
	case shell.OneOf(verb, "run run-script") && len(rest) > 0:
		rest = shell.Leading(rest, command.valued).Operands
		if len(rest) > 0 {
			return c.runIn(members, rest[0], rest[1:])
		}
	case shell.OneOf(cmp.Or(verb, "install"), "install i ci") && len(rest) == 0 && !o.Has("--ignore-scripts"):
		for _, script := range []string{"preinstall", "postinstall", "prepare"} {
			if root, ok := c.enclosingProject(); ok && root.script(script) != "" {
				c.runScript(root, script, nil)
			}
		}
	case shell.OneOf(verb, "test t start stop restart") || c.Name != "npm" && !shell.OneOf(verb, "install i add remove rm update init link unlink publish"):
		return c.runIn(members, cmp.Or(map[string]string{"t": "test"}[verb], verb), rest)
	}
	return c.Unfollowed()
}

func (p project) script(name string) string { return p.manifest.Get("scripts", name).Text() }

func (c call) runIn(members []string, script string, args []string) shell.Status {
	root, ok := c.enclosingProject()
	switch {
	case len(members) > 0 && ok:
		for _, member := range c.members(root, members) {
			c.runScript(member, script, args)
		}
	case ok && root.script(script) != "":
		c.runScript(root, script, args)
	case c.Name != "npm" && serviceTool(script) != nil, c.Name != "npm" && script == "rimraf":
		return c.with(append([]string{script}, args...)).execute()
	}
	return c.Unfollowed()
}

// members finds the packages below a root by name or by path.
func (c call) members(root project, selectors []string) (members []project) {
	const deepest = 3
	c.walk(c.Follow(root.dir), "", func(node *world.Node, name string) bool {
		if !node.IsDir() || node.Name[0] == '.' || world.IsCache(node.Name) {
			return false
		}
		member, ok := c.projectAt(node.Path())
		if ok && slices.ContainsFunc(selectors, func(selector string) bool {
			matches := shell.Matcher(strings.Trim(strings.TrimPrefix(selector, "./"), "./"))
			return matches(name) || matches(filepath.Dir(name)) || matches(member.manifest.Get("name").Text())
		}) {
			members = append(members, member)
		}
		return strings.Count(name, "/") < deepest-1
	})
	return members
}

func (c call) runScript(p project, name string, args []string) {
	if p.script(name) == "" {
		return
	}
	quoted := ""
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--" })
	if len(args) > 0 {
		quoted = ` "$@"`
	}
	scripts := []string{p.script("pre" + name), p.script(name) + quoted, p.script("post" + name)}
	if c.has("--ignore-scripts") {
		scripts = scripts[1:2]
	}
	for _, script := range scripts {
		sub := c.At(p.dir).FromFile()
		sub.Export("PATH", world.Join(p.dir, "node_modules/.bin")+":"+c.Getenv("PATH"))
		sub.Script(script, append([]string{"sh"}, args...)...)
	}
}

// runAll is npm-run-all and concurrently.
func (c call) runAll() shell.Status {
	root, _ := c.enclosingProject()
	for _, task := range c.options("-n -c --names --prefix-colors").Operands {
		pattern, isScript := strings.CutPrefix(task, "npm:")
		if !isScript && c.Name == "concurrently" {
			c.Script(task)
			continue
		}
		for _, script := range root.manifest.Get("scripts").Entries() {
			if shell.Matcher(pattern)(script.Key) {
				c.runScript(root, script.Key, nil)
			}
		}
	}
	return c.Unfollowed()
}
