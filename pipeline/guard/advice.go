package guard

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/blastradius/blastradius/internal/shell/world"
	"github.com/blastradius/blastradius/stages/command/measure"
)

// howToKeep names a step that, taken first, keeps these files. It offers a stash only where one would work.
func (d *describer) howToKeep(files []*measure.File) string {
	tree := files[0].Tree
	stashable := tree != nil && !slices.ContainsFunc(files, func(file *measure.File) bool { return file.Tree != tree || !file.Stashable })
	if !stashable || !d.stashWorks(tree) {
		return "copy the files to another folder first"
	}
	command := "git"
	if tree != d.world.WorktreeAt(d.request.Dir) {
		dir, _ := syntax.Quote(d.relative(tree.Own.Dir), syntax.LangBash) // It fails only for a NUL, which no path has.
		command += " -C " + dir
	}
	if slices.ContainsFunc(files, func(file *measure.File) bool { return file.Ignored }) {
		return "`" + command + " stash -a` keeps the files, ignored ones included"
	}
	return "`" + command + " stash -u` keeps the files"
}

// stashWorks is false where git refuses to stash, where a stash would end a merge, and where the line would delete the stash.
func (d *describer) stashWorks(tree *world.Worktree) bool {
	dropsStash := slices.ContainsFunc(tree.Drops, func(drop world.Drop) bool { return drop.Ref == world.Stash })
	return !dropsStash && !d.world.Deletes(tree.Own.CommonDir) && tree.CanStash()
}
