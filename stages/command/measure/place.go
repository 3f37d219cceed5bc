package measure

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/shell/world"
	"github.com/blastradius/blastradius/internal/text"
)

// place is what is known of one real folder.
type place struct {
	// tree is its checkout, and gitFolder the git folder that it is part of.
	tree        *world.Worktree
	gitFolder   string
	rebuildable bool

	path   string
	parent *place
	rules  git.Ignores
	ruled  bool
}

func (m *measurer) placeOf(folder string) *place {
	if known := m.places[folder]; known != nil {
		return known
	}
	p := &place{path: folder}
	if above := filepath.Dir(folder); above != folder {
		p.parent = m.placeOf(above)
		p.tree, p.gitFolder, p.rebuildable = p.parent.tree, p.parent.gitFolder, p.parent.rebuildable
	}
	m.places[folder] = p
	if git.IsGitFolder(folder) {
		p.gitFolder = folder
	} else if checkout, ok := git.At(folder); ok && p.gitFolder == "" {
		p.tree, p.parent, p.rebuildable = m.w.RealWorktree(checkout), nil, false
	} else if !p.rebuildable && p.parent != nil {
		p.rebuildable = m.isOutput(p)
	}
	return p
}

func (p *place) relative(path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, world.Join(p.tree.Own.Dir, "")))
}

// entry is nil for a file that is not tracked.
func (p *place) entry(path string) *git.Staged {
	if p.tree == nil || p.gitFolder != "" {
		return nil
	}
	return p.tree.Staged()[p.relative(path)]
}

func (p *place) tracked(folder string) bool {
	return p.tree != nil && p.tree.Tracks(p.relative(folder))
}

// ignores goes by the ignore files as they really are, for a path in this folder.
func (p *place) ignores(path string, isFolder bool) bool {
	if p.tree == nil {
		return false
	}
	return p.parent != nil && p.parent.ignores(p.path, true) || p.ignoreRules().Match(p.relative(path), isFolder)
}

func (p *place) ignoreRules() git.Ignores {
	if !p.ruled {
		own, _ := text.Read(os.DirFS(p.path), ".gitignore") // Most folders have none.
		p.ruled = true
		if p.parent == nil {
			p.rules = p.tree.Excludes().With("", own)
		} else {
			p.rules = p.parent.ignoreRules().With(p.relative(p.path)+"/", own)
		}
	}
	return p.rules
}
