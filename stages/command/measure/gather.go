package measure

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// gather lists the real files at or below a node that are now nowhere on the disk.
func (m *measurer) gather(node *world.Node, casualty world.Casualty) {
	const plenty = 2000
	if m.w.Stopped() || m.suspects > plenty && m.impatient() {
		m.Partial = true
		return
	}
	if node.Unreadable {
		m.unreadable(node, casualty)
		return
	}
	file := m.note(node, casualty)
	if file != nil && file.Fate == Rebuildable && node.IsDir() && !m.hasTracked(file) && !m.holdsMoved(node) {
		m.count(node, casualty)
		return
	}
	children := node.Children()
	if node.Unreadable {
		m.unreadable(node, casualty)
	}
	if file != nil && file.Fate != Rebuildable && !m.Partial {
		world.Stat(children)
	}
	for _, child := range children {
		m.gather(child, casualty)
	}
}

func (m *measurer) unreadable(node *world.Node, casualty world.Casualty) {
	if !slices.ContainsFunc(m.w.Hazards, func(h world.Hazard) bool { return h.Step == casualty.Step }) {
		m.w.Step = casualty.Step
		m.w.Blind("deletes " + node.Origin + ", which cannot be read")
	}
}

// holdsMoved reports whether the line has put something from elsewhere into a folder.
func (m *measurer) holdsMoved(folder *world.Node) bool {
	return slices.ContainsFunc(folder.Looked(), func(node *world.Node) bool {
		return node.Origin != world.Join(folder.Origin, node.Name) || node.IsDir() && m.holdsMoved(node)
	})
}

func (m *measurer) hasTracked(folder *File) bool {
	return folder.Tree != nil && m.placeOf(folder.Path).tracked(folder.Path)
}

// count sizes up a rebuildable folder, for as long as that is quick.
func (m *measurer) count(folder *world.Node, casualty world.Casualty) {
	if !m.Counts || m.impatient() {
		return
	}
	for _, node := range folder.Children() {
		if node.IsDir() {
			m.count(node, casualty)
		} else {
			m.Files = append(m.Files, &File{Node: node, Step: casualty.Step, Fate: Rebuildable, Path: node.Origin, Size: node.Size()})
		}
	}
}

// note makes the first, cheap judgement. It is nil for what survives, or has been noted.
func (m *measurer) note(node *world.Node, casualty world.Casualty) *File {
	if node.Origin == "" || m.seen[node.Origin] || m.survivors.Has(node.Origin) {
		return nil
	}
	if len(m.w.Casualties) > 1 {
		m.seen[node.Origin] = true
	}
	where := m.placeOf(filepath.Dir(node.Origin))
	if node.IsDir() {
		where = m.placeOf(node.Origin)
	}
	file := &File{Node: node, Step: casualty.Step, Path: node.Origin, Tree: where.tree}
	file.Fate = m.firstFate(file, where, casualty)
	if file.Fate == Lost && file.blob == "" {
		m.suspects++
	}
	if node.IsFile() {
		file.Size = node.Size()
	}
	if casualty.Replaced && node == casualty.Node || file.Fate == Lost {
		if after := m.w.Find(node.Origin); after.IsFile() || after.IsLink() {
			file.After = m.w.ID(after.Content())
		}
	}
	m.Files = append(m.Files, file)
	return file
}

func (m *measurer) firstFate(file *File, where *place, casualty world.Casualty) Fate {
	node, entry := file.Node, where.entry(file.Path)
	switch {
	case where.gitFolder != "":
		return m.fateInGitFolder(file, where.gitFolder)
	case node.Name == ".git" && node.IsFile():
		return Kept
	case entry == nil && (where.rebuildable || !node.IsDir() && m.isBuilt(file, where)), m.chosen(m.Rebuildable, file.Path, where):
		return Rebuildable
	case !node.IsFile() || node.Size() == 0:
		return Kept
	case entry != nil && where.tree.Unchanged(node, entry):
		file.blob = entry.Blob
		if m.keepOf(where.tree.Repo).staysStaged(where.tree, entry) {
			return Kept
		}
	case entry == nil && isRuntimeFile(file, where):
		return Runtime
	}
	if entry != nil {
		file.InIndex = entry.Blob
		if m.isMergeOutput(where.tree, entry, &world.Content{Origin: file.Path, Blob: file.blob}) {
			return Kept
		}
	}
	file.named = entry == nil && m.isScratch(file, casualty) || m.chosen(m.Allow, file.Path, where)
	return Lost
}

func (m *measurer) fateInGitFolder(file *File, folder string) Fate {
	if file.Path == folder {
		m.GitFolders = append(m.GitFolders, folder)
	}
	if repo := m.w.RepoOf(git.Bare(folder)); m.isDestroyed(repo) {
		m.keepOf(repo).destroyedBy = file.Step
		return Internal
	}
	first, _, _ := strings.Cut(filepath.ToSlash(strings.TrimPrefix(file.Path, folder)[min(1, len(file.Path)-len(folder)):]), "/")
	if !file.Node.IsFile() || shell.OneOf(filepath.Ext(file.Path), ".lock .sample .pid .log .swp") || strings.HasSuffix(first, "_HEAD") ||
		strings.HasSuffix(first, "MSG") || shell.OneOf(first, "rebase-merge rebase-apply sequencer rr-cache worktrees") {
		return Kept
	}
	return Lost
}

func (m *measurer) isMergeOutput(tree *world.Worktree, entry *git.Staged, content *world.Content) bool {
	if !entry.Conflicted && (tree.Operation().Merged == "" || m.w.Same(tree.Tree(tree.RealTip())[entry.Path], content)) {
		return false // What is committed stays only if its commit does.
	}
	return tree.IsMergeOutput(entry.Path, content)
}
