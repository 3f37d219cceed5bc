package git

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/git/gittest"
)

func checkoutAt(t *testing.T, dir string) Checkout {
	t.Helper()
	checkout, ok := At(dir)
	if !ok {
		t.Fatalf("%s is no checkout", dir)
	}
	return checkout
}

func TestSplitRemote(t *testing.T) {
	for remote, want := range map[string]string{
		"https://github.com/acme/web.git":              "github.com acme/web",
		"https://user:p@ss@git.example/a/b/c.git/":     "git.example a/b/c",
		"ssh://git@git.example:2222/acme/web":          "git.example acme/web",
		"git@github.com:acme/web.git":                  "github.com acme/web",
		"https://git.example/acme/web?access_token=xy": "git.example acme/web",
		"/srv/git/web.git":                             "",
		"file:///srv/git/web.git":                      "",
		"../web":                                       "",
		`C:\code\web`:                                  "",
	} {
		got := ""
		if host, name, ok := SplitRemote(remote); ok {
			got = host + " " + name
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", remote, got, want)
		}
	}
}

func TestCopiesShareTheIdentityOfTheirSource(t *testing.T) {
	repo := gittest.New(t)
	repo.Run("remote", "add", "origin", "https://token@git.example/Acme/Web.git")
	repo.Commit(map[string]string{"a": "a"})
	clone, worktree := filepath.Join(t.TempDir(), "clone"), filepath.Join(t.TempDir(), "worktree")
	repo.Run("clone", ".", clone)
	repo.Run("worktree", "add", worktree)
	for dir, isCopy := range map[string]bool{repo.Dir: false, clone: true, worktree: true} {
		want := Identity{Key: "git.example/acme/web", Name: "Acme/Web", Copy: isCopy}
		if got := checkoutAt(t, dir).Identity(); got != want {
			t.Errorf("%s: got %+v, want %+v", dir, got, want)
		}
	}
}

func TestSnapshotReadsTheForkPointAndRunsNoFilter(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(map[string]string{"dir/a b.txt": "first", ".gitattributes": "* filter=trap"})
	repo.Run("branch", "topic")
	repo.Commit(map[string]string{"dir/a b.txt": "main moved on"})
	repo.Run("switch", "topic")
	repo.Run("config", "filter.trap.smudge", "touch ran")
	checkout := checkoutAt(t, repo.Dir)
	commit, err := checkout.Base(t.Context(), "main")
	if err != nil {
		t.Fatal(err)
	}
	snapshot, err := checkout.Snapshot(t.Context(), commit)
	if err != nil {
		t.Fatal(err)
	}
	defer snapshot.Close()
	if content, err := fs.ReadFile(snapshot, "dir/a b.txt"); string(content) != "first" || err != nil {
		t.Errorf("got %q, %v", content, err)
	}
	if _, err := os.Stat(filepath.Join(repo.Dir, "ran")); err == nil {
		t.Error("the repository's filter ran")
	}
	if _, err := checkout.Base(t.Context(), "--output=x"); err == nil || !strings.Contains(err.Error(), "has no revision") {
		t.Errorf("an option passed for a revision: %v", err)
	}
}

func TestIgnoresAgreeWithGit(t *testing.T) {
	patterns := []string{
		"a", "a/", "/a", "a/b", "*.txt", "!*.txt", "!a", "**/b", "a/**", "a/**/c.txt", "b/*", "!b/c.txt", "[ab]", "?.txt",
		"{a,b}", "a ", "# a", "*", "!*/", "/*/b", "**", "b/", "!a/b/", "c.*", `\!a`, "**/a/b/",
	}
	files := []string{"c.txt", "!a", "{a,b}", "a/c.txt", "a/a", "a/b/c.txt", "a/b/a", "b/c.txt", "b/b", "b/a/c.txt", "b/a/b/d"}
	repo := gittest.New(t)
	for _, file := range files {
		repo.Write(map[string]string{file: ""})
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() string {
		var lines []string
		for range 1 + random.IntN(3) {
			lines = append(lines, patterns[random.IntN(len(patterns))])
		}
		return strings.Join(lines, "\n")
	}
	for range 120 {
		top, inner := pick(), pick()
		repo.Write(map[string]string{".gitignore": top, "b/.gitignore": inner})
		visible := strings.Split(repo.Run("ls-files", "-z", "--others", "--exclude-standard"), "\x00")
		for _, file := range files {
			if got, want := hidden(top, inner, file, false), !slices.Contains(visible, file); got != want {
				t.Fatalf("%s under %q and b/%q: hidden is %v, and to git %v", file, top, inner, got, want)
			}
		}
	}
}

// hidden follows a path down as a walk does.
func hidden(top, inner, name string, isFolder bool) bool {
	if name == "." {
		return false
	}
	rules := Ignores{}.With("", top)
	if strings.HasPrefix(name, "b/") {
		rules = rules.With("b/", inner)
	}
	return hidden(top, inner, path.Dir(name), true) || rules.Match(name, isFolder)
}
