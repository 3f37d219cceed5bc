package measure

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/glob"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// isScratch holds for what the conversation made and now deletes by name: the file itself, or a folder of its own making.
func (m *measurer) isScratch(file *File, casualty world.Casualty) bool {
	if casualty.Replaced && casualty.Named && m.isTemporary(filepath.Dir(file.Path)) {
		return true
	}
	named := casualty.Node.Origin
	if casualty.Step.Matched {
		named = filepath.Dir(named)
	}
	if !casualty.Named || m.Made == nil || m.Made(named).IsZero() {
		return false
	}
	const clockSlack = 2 * time.Second
	made := m.Made(file.Path)
	return !made.IsZero() && file.Node.Info() != nil && file.Node.Info().ModTime().After(made.Add(-clockSlack))
}

func (m *measurer) isTemporary(folder string) bool {
	temporary, _ := filepath.EvalSymlinks(cmp.Or(m.w.Getenv("TMPDIR"), m.w.Getenv("TEMP"), "/tmp")) // Without one, nothing is in it.
	return folder == temporary || folder == "/tmp" || folder == "/private/tmp"
}

// chosen matches the user's patterns: those that start with "/" or "~/" against the whole path, the others within a checkout.
func (m *measurer) chosen(patterns glob.Set, path string, where *place) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		subject := strings.TrimPrefix(filepath.ToSlash(path), "/")
		if rest, ok := strings.CutPrefix(pattern, "~/"); ok && m.w.Follow(m.w.Home) != nil {
			pattern = filepath.ToSlash(world.Join(m.w.Follow(m.w.Home).Path(), rest))
		}
		if where.tree != nil && !strings.HasPrefix(pattern, "/") {
			subject = where.relative(path)
		}
		return glob.Set{pattern}.MatchPath(subject)
	})
}
