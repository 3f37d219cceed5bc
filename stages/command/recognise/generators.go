package recognise

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

const (
	// overwriteOptions tell a generator to go ahead although its target is not empty.
	overwriteOptions = "-f --force --overwrite --overwrite-if-exists --force-overwrite --overwrite-existing --clobber"
	// emptyOptions tell a tool to delete all that its target folder holds.
	emptyOptions = "--clear --clean --force-clean --forceClean --emptyOutDir --empty-out-dir --cleanDestinationDir --delete-dir-on-start"
	// folderOptions name the folder that a tool fills.
	folderOptions = "-d -o --outDir --out-dir --outdir --output --output-dir --output-path --dest --destination --site-dir --dir --directory"
)

// generator follows the tools that fill a folder or a file from a template or a server, and reports whether this is one.
func (c call) generator() bool {
	if c.Away != "" || len(c.Args) == 0 || c.isOwnScript(c.Name) {
		return false
	}
	switch {
	case shell.OneOf(c.Name, "venv virtualenv"), c.Name == "uv" && c.Args[0] == "venv":
		o := c.options("-p --python --prompt")
		if c.Name == "uv" {
			o.Operands = []string{cmp.Or(o.Operand(1), ".venv")}
		}
		for _, dir := range o.Operands {
			if o.Has("--clear -c") && !c.rehearses() {
				c.empties(dir)
			}
		}
	case strings.HasPrefix(c.Name, "create-"), shell.OneOf(c.Name, "degit tiged giget cookiecutter copier"), c.isInitializer():
		c.scaffold()
	case strings.HasPrefix(c.Name, "shadcn") && c.Args[0] == "add":
		c.addComponents()
	case c.Name == "gh" && len(c.Args) > 1 && shell.OneOf(c.Args[0]+"/"+c.Args[1], "pr/checkout pr/co repo/sync"):
		c.forcedCheckout()
	case c.Name == "json.tool":
		if o := c.options("--indent"); len(o.Operands) == 2 && o.Operands[0] != o.Operands[1] {
			c.rewrites(o.Operands[1])
		}
	case c.has("pull env:pull") && c.pullEnvironment():
	case c.Name == "dotenv-vault" && c.Args[0] == "pull" && len(c.Args) == 1:
		c.rewrites(".env")
	default:
		return false
	}
	return true
}

// pullEnvironment is `vercel env pull` and its kin, and reports whether this is one.
func (c call) pullEnvironment() bool {
	o := c.options("--environment --git-branch --cwd --token -t --scope -S --path")
	file := o.Value("--path")
	if o.Operand(0) == "env" && o.Operand(1) == "pull" {
		file = cmp.Or(file, o.Operand(2))
	} else if o.Operand(0) != "env:pull" {
		return false
	}
	c.in(o.Value("--cwd")).rewrites(cmp.Or(file, ".env.local"))
	return true
}

// isInitializer holds for `npm create NAME` and the like.
func (c call) isInitializer() bool {
	return shell.OneOf(c.Name, "npm pnpm yarn bun") && shell.OneOf(c.Args[0], "create init") && len(c.Args) > 1 && !strings.HasPrefix(c.Args[1], "-")
}

// scaffold is a project generator. It refuses a folder that is not empty, unless it is forced.
func (c call) scaffold() {
	args := slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return arg == "--" })
	o := shell.Parse(args, folderOptions+" -t --template -m --mode --example -e --package-manager --packageManager")
	template, first := c.Name, 1
	switch {
	case c.isInitializer():
		template, first = "create-"+o.Operand(1), 2
	case c.Name == "copier":
		first = 2
	case strings.HasPrefix(c.Name, "create-"):
		first = 0
	}
	dir := cmp.Or(o.Value(folderOptions), o.Operand(first), ".")
	switch {
	case c.rehearses() || !o.Has(overwriteOptions+" "+emptyOptions):
	case c.Name == "cookiecutter", strings.HasPrefix(template, "create-") && o.Operand(first) == "":
		c.mayDestroyHere() // It asks for the name of the folder.
	case o.Has(emptyOptions) || strings.HasPrefix(template, "create-vite") || strings.HasPrefix(template, "create-vue"):
		c.empties(dir)
	default:
		c.mayOverwrite(dir)
	}
}

// empties deletes what a folder holds, before the tool fills it again.
func (c call) empties(dir string) {
	c.Step.Rewrites = true
	if !world.Known(c.Path(dir)) {
		c.Blind("empties a folder that cannot be known beforehand")
		return
	}
	if folder := c.Follow(c.Path(dir)); folder.IsDir() {
		c.RemoveAllButGit(folder)
	}
}

// mayOverwrite takes the worst case for a template whose files are not known: it replaces every file.
func (c call) mayOverwrite(dir string) {
	c.Step.Guessed = true
	c.empties(dir)
}

func (c call) rewrites(file string) {
	if !c.rehearses() {
		c.Step.Rewrites = true
		c.Overwrite(c.Path(file), &world.Content{Text: unknown})
	}
}

// addComponents is `shadcn add`, which writes each component into a folder named ui. It also replaces the components that they need.
func (c call) addComponents() {
	o := c.options("-c --cwd -p --path")
	if !o.Has("-o --overwrite") || c.rehearses() {
		return
	}
	c = c.in(o.Value("-c --cwd"))
	c.mayDestroyHere()
	folder := filepath.Base(cmp.Or(o.Value("-p --path"), "ui"))
	c.walk(c.Follow(c.Dir), "", func(node *world.Node, name string) bool {
		_, inside, found := strings.Cut("/"+name, "/"+folder+"/")
		component, _, _ := strings.Cut(strings.ReplaceAll(inside, "/", "."), ".")
		isNamed := slices.ContainsFunc(o.From(1), func(operand string) bool { return strings.TrimSuffix(filepath.Base(operand), ".json") == component })
		if found && node.IsFile() && (isNamed || o.Has("-a --all")) {
			c.rewrites(name)
		}
		return !strings.HasPrefix(node.Name, ".") && !world.IsCache(node.Name)
	})
}

// forcedCheckout is gh resetting a branch to the remote's. A pull request's number does not say which branch: it may be the current one.
func (c call) forcedCheckout() {
	o := c.options("-b --branch -R --repo -s --source")
	tree := c.WorktreeAt(c.Dir)
	if !o.Has("-f --force") || tree == nil || c.rehearses() || o.Operand(0) == "repo" && o.Operand(2) != "" {
		return
	}
	c.Means()
	c.WantedGit, c.Step.Guessed, c.Step.Rewrites = true, true, true
	if c.Answers == nil {
		return
	}
	gitCall{c, tree}.force(tree.Tree(tree.Tip()), false)
	branch := world.Heads + cmp.Or(o.Value("-b --branch"), o.Operand(2))
	if tree.Refs()[branch] == "" {
		branch = tree.Branch()
		if o.Operand(0) == "pr" && shell.OneOf(branch, world.Heads+"main "+world.Heads+"master") {
			return
		}
	}
	if upstream := tree.Refs()[tree.Upstream(branch)]; upstream != "" {
		c.Step.Safer = saferForBranch
		tree.Force(branch, upstream)
	}
}
