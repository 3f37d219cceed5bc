package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// The modes of entries that are no regular files.
const (
	LinkMode      = "120000"
	SubmoduleMode = "160000"
)

// Entry is a path of a tree, or of the index.
type Entry struct {
	Path, Mode string
	// Blob is empty for a path that a change deletes.
	Blob string
}

// Staged is an entry of the index, with what git last saw of its file.
type Staged struct {
	Entry
	Size int64
	// Modified is in nanoseconds, and 0 when the file could have changed unnoticed in the same instant.
	Modified                        int64
	Conflicted, Sparse, IntentToAdd bool
	// Stage is 1, 2 or 3 for the base, ours and theirs of a conflict.
	Stage int
}

// Index lists the index. Callers compare files with it themselves, since git would run clean filters to do so.
func (c Checkout) Index(ctx context.Context) ([]Staged, error) {
	out, err := c.run(ctx, "ls-files", "-z", "--stage", "--debug")
	if err != nil {
		return nil, err
	}
	var written int64
	if info, err := os.Stat(filepath.Join(c.GitDir, "index")); err == nil {
		written = info.ModTime().UnixNano()
	}
	entries := make([]Staged, 0, strings.Count(out, "\x00"))
	for out != "" {
		var entry Staged
		entry, out = cutStaged(out)
		if entry.Path == "" {
			return nil, fmt.Errorf("git lists the index of %s in an unknown form", c.Dir)
		}
		if entry.Modified >= written {
			entry.Modified = 0
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func cutStaged(out string) (entry Staged, rest string) {
	const intentToAdd, skipWorktree = 1 << 29, 1 << 30
	rest = out
	upTo := func(end string) (field string) {
		field, rest, _ = strings.Cut(rest, end)
		return field
	}
	number := func(end string, base int) int64 {
		n, _ := strconv.ParseInt(upTo(end), base, 64) // A wrong figure only makes the caller read the file.
		return n
	}
	entry.Mode, entry.Blob, entry.Stage, entry.Path = upTo(" "), upTo(" "), int(number("\t", 4)), upTo("\x00")
	entry.Conflicted = entry.Stage != 0
	upTo("mtime: ")
	entry.Modified = number(":", 10)*int64(time.Second) + number("\n", 10)
	upTo("size: ")
	entry.Size = number("\tflags: ", 10)
	flags := number("\n", 16)
	entry.Sparse, entry.IntentToAdd = flags&skipWorktree != 0, flags&intentToAdd != 0
	return entry, rest
}

// Ref is a name for a commit.
type Ref struct {
	Name, Commit string
	// Object differs from Commit for an annotated tag.
	Object string
	// Current marks the branch that is checked out.
	Current bool
}

// Refs lists the refs that are no aliases of others.
func (c Checkout) Refs(ctx context.Context) ([]Ref, error) {
	out, err := c.run(ctx, "for-each-ref", "--format=%(refname)%00%(objectname)%00%(*objectname)%00%(HEAD)%00%(symref)")
	var refs []Ref
	for line := range strings.Lines(out) {
		if f := strings.Split(line, "\x00"); len(f) == 5 && f[4] == "\n" {
			ref := Ref{Name: f[0], Commit: f[1], Object: f[1], Current: f[3] == "*"}
			if f[2] != "" {
				ref.Commit = f[2]
			}
			refs = append(refs, ref)
		}
	}
	return refs, err
}

// Head is the full name of the branch that is checked out, or else a commit. It starts no process.
func (c Checkout) Head() string { return strings.TrimPrefix(readSmall(c.GitDir, "HEAD"), "ref: ") }

// HasCommit reports whether HEAD is known to name a commit. It starts no process.
func (c Checkout) HasCommit() bool {
	head := c.Head()
	return !strings.HasPrefix(head, "refs/") || readSmall(c.CommonDir, head) != "" ||
		strings.Contains(readSmall(c.CommonDir, "packed-refs")+"\n", " "+head+"\n")
}

// Worktrees lists all the checkouts of this repository that exist, the main one first.
func (c Checkout) Worktrees() []Checkout {
	var all []Checkout
	if main, ok := At(filepath.Dir(c.CommonDir)); ok && main.GitDir == c.CommonDir {
		all = append(all, main)
	}
	entries, _ := os.ReadDir(filepath.Join(c.CommonDir, "worktrees")) // Most repositories have none.
	for _, entry := range entries {
		folder := filepath.Join(c.CommonDir, "worktrees", entry.Name())
		if linked, ok := At(filepath.Dir(resolve(folder, readSmall(folder, "gitdir")))); ok {
			all = append(all, linked)
		}
	}
	return all
}

// HeardAt is when a tracking ref was last fetched or pushed; zero when git kept no trace of that.
func (c Checkout) HeardAt(ref string) (at time.Time) {
	for _, path := range []string{filepath.Join(c.GitDir, "FETCH_HEAD"), filepath.Join(c.CommonDir, ref), filepath.Join(c.CommonDir, "logs", ref)} {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 && info.ModTime().After(at) {
			at = info.ModTime()
		}
	}
	return at
}

// IsGitFolder reports whether a folder is a bare repository, or the git folder of a checkout.
func IsGitFolder(dir string) bool {
	for _, name := range []string{"objects", "refs", "HEAD"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			return false
		}
	}
	return true
}

// Bare is a repository seen from its git folder.
func Bare(dir string) Checkout { return Checkout{Dir: dir, GitDir: dir, CommonDir: dir} }
