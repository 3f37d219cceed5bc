package recognise

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// unknownProgram goes by the conventions of command lines. It holds only where they name a folder that is emptied or
// overwritten. Where they only hint at harm, the command passes and the unsaved work in its path is saved first.
func (c call) unknownProgram() shell.Status {
	const (
		destructiveOptions = "--force --overwrite --overwrite-if-exists --clobber --delete --purge --prune --reset --wipe --hard " + emptyOptions
		destructiveVerbs   = "clean clear reset purge prune wipe nuke destroy delete remove rm revert restore eject"
		// These act on packages, databases, processes or terminals, and not on the project's files.
		elsewhere = "pip pip3 pipx apt apt-get dnf yum apk brew gem conda systemctl kill pkill tput tmux grep rg man " +
			"pg_dump pg_dumpall mysqldump"
	)
	if c.Away != "" || shell.OneOf(c.Name, elsewhere) || c.rehearses() {
		return c.Unfollowed()
	}
	o := c.options(folderOptions + " -t --template --out --outfile --output-file")
	c.watchOutputs(o)
	folder := o.Value(folderOptions)
	scaffolds := shell.OneOf(o.Operand(0), "init new create scaffold") && o.Has(overwriteOptions)
	if scaffolds {
		folder = cmp.Or(folder, o.Operand(max(len(o.Operands)-1, 1)))
	}
	isFolder := c.Follow(c.Path(folder)).IsDir()
	switch {
	case isFolder && o.Has(emptyOptions):
		c.empties(folder)
	case isFolder && (scaffolds || o.Has("--overwrite --clobber")):
		c.mayOverwrite(folder)
	case scaffolds || o.Has(destructiveOptions) || hasAny(o.Operands[:min(len(o.Operands), 2)], destructiveVerbs) ||
		strings.Contains(c.Program, "/") && LooksDestructive(c.Name):
		c.mayDestroyHere()
	}
	return c.Unfollowed()
}

// mayDestroyHere has the unsaved work saved that is in the working folder, or at a path that an argument names.
func (c call) mayDestroyHere() {
	c.Gap("it may delete or overwrite files, and what it does is not known")
	c.RiskFolder(c.Dir)
	for _, arg := range c.Args {
		if _, value, ok := strings.Cut(arg, "="); ok {
			arg = value
		}
		c.Risk(c.Path(arg))
	}
}

// watchOutputs notes where a program may create files, and has an existing output file saved.
func (c call) watchOutputs(o shell.Options) {
	c.Watch(c.Dir)
	for _, value := range o.Each {
		if strings.Contains(value, "/") {
			c.Watch(filepath.Dir(c.Path(value)))
		}
	}
	for _, operand := range o.Operands {
		if strings.Contains(operand, "/") && c.Find(c.Path(operand)) == nil {
			c.Watch(filepath.Dir(c.Path(operand)))
		}
	}
	for _, name := range o.Values("-o --out --output --outfile --output-file") {
		switch node := c.Follow(c.Path(name)); {
		case node == nil && world.Known(name) && filepath.Ext(name) != "":
			c.Write(c.Path(name), &world.Content{Text: unknown})
		case node.IsFile() && !isBuildProduct(node):
			c.Risk(c.Path(name))
		}
	}
}

func isBuildProduct(node *world.Node) bool {
	return node.Info() == nil || node.Info().Mode()&0o100 != 0 || slices.ContainsFunc(strings.Split(filepath.ToSlash(node.Origin), "/"), world.IsCache)
}
