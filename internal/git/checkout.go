package git

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/blastradius/blastradius/internal/text"
)

// Checkout is a work tree.
type Checkout struct {
	Dir string
	// GitDir is the work tree's own git folder. CommonDir differs from it in a linked worktree.
	GitDir, CommonDir string
}

// At returns the checkout whose top is dir. It reads a few small files and starts no process.
func At(dir string) (Checkout, bool) {
	if dir == "" {
		return Checkout{}, false
	}
	gitDir := filepath.Join(dir, ".git")
	if target, ok := strings.CutPrefix(readSmall(dir, ".git"), "gitdir: "); ok {
		gitDir = resolve(dir, target)
	}
	if _, err := os.Stat(filepath.Join(gitDir, "HEAD")); err != nil {
		return Checkout{}, false
	}
	return Checkout{Dir: dir, GitDir: gitDir, CommonDir: resolve(gitDir, readSmall(gitDir, "commondir"))}, true
}

// Enclosing returns the nearest checkout at or above an absolute folder.
func Enclosing(dir string) (Checkout, bool) {
	for {
		checkout, ok := At(dir)
		if ok || filepath.Dir(dir) == dir {
			return checkout, ok
		}
		dir = filepath.Dir(dir)
	}
}

// IsSubmodule reports whether another repository's git folder holds this one's.
func (c Checkout) IsSubmodule() bool {
	_, inside, _ := strings.Cut(filepath.ToSlash(c.CommonDir), "/.git/")
	return strings.Contains("/"+inside, "/modules/")
}

// Excludes is the text of the checkout's own ignore file, which is never committed.
func (c Checkout) Excludes() string { return readSmall(c.CommonDir, "info/exclude") }

// readSmall returns "" for a file that is absent, as most of these are.
func readSmall(dir, name string) string {
	content, _ := text.Read(os.DirFS(dir), name)
	return strings.TrimSpace(content)
}

func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
