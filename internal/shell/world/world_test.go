package world

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/git/gittest"
)

func newRepo(t *testing.T, files map[string]string) (repo gittest.Repository, dir string) {
	repo = gittest.New(t)
	repo.Commit(files)
	dir, err := filepath.EvalSymlinks(repo.Dir)
	if err != nil {
		t.Fatal(err)
	}
	return repo, dir
}

func TestSurvivors(t *testing.T) {
	_, dir := newRepo(t, map[string]string{"d/a": "a", "d/b": "b", "c": "c"})
	at := func(name string) string { return filepath.Join(dir, name) }
	if err := os.Symlink("d", at("link")); err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct {
		change func(*World)
		gone   []string
	}{
		"remove a folder":      {func(w *World) { w.Remove(w.Find(at("d"))) }, []string{"d/a", "d/b"}},
		"remove a link":        {func(w *World) { w.Remove(w.Find(at("link"))) }, nil},
		"write through a link": {func(w *World) { w.Write(at("link/a"), &Content{Text: "new"}) }, []string{"d/a"}},
		"move onto a file":     {func(w *World) { w.Move(w.Find(at("d/a")), at("c")) }, []string{"c"}},
		"move into itself":     {func(w *World) { w.Move(w.Find(at("d")), at("d/e")) }, nil},
		"empty, but for git":   {func(w *World) { w.RemoveAllButGit(w.Find(dir)) }, []string{"c", "d/a", "d/b"}},
		"write into no folder": {func(w *World) { w.Write(at("none/c"), &Content{}) }, nil},
		"copy, then remove both": {func(w *World) {
			w.Copy(w.Find(at("d")), at("e"))
			w.Remove(w.Find(at("d")))
			w.Remove(w.Find(at("e/b")))
		}, []string{"d/b"}},
	} {
		w := New(t.Context(), "", nil)
		test.change(w)
		survivors := w.Survivors()
		gone := slices.DeleteFunc([]string{".git/HEAD", "c", "d/a", "d/b"}, func(name string) bool { return survivors.Has(at(name)) })
		if !slices.Equal(gone, test.gone) {
			t.Errorf("%s: %q are gone, want %q", name, gone, test.gone)
		}
		if content, _ := os.ReadFile(at("d/a")); string(content) != "a" {
			t.Fatalf("%s changed the disk", name)
		}
	}
}

func TestRiskLeavesOutTheHomeFolder(t *testing.T) {
	_, dir := newRepo(t, map[string]string{"home/project/a": "a"})
	w := New(t.Context(), filepath.Join(dir, "home"), nil)
	for _, name := range []string{".", "home", "home/project", "home/project", "absent"} {
		w.Risk(filepath.Join(dir, name))
	}
	if want := []string{filepath.Join(dir, "home/project")}; !slices.Equal(w.AtRisk, want) {
		t.Errorf("got %q, want %q", w.AtRisk, want)
	}
}

func TestMergeOutputIsToldFromResolutions(t *testing.T) {
	const middle = "\n1\n2\n3\n4\n5\n6\n7\n8\n"
	repo, dir := newRepo(t, map[string]string{"both": "top" + middle + "end\n", "apart": "top" + middle + "end\n"})
	repo.Run("branch", "other")
	repo.Commit(map[string]string{"both": "our top" + middle + "our end\n", "apart": "our top" + middle + "end\n"})
	repo.Run("checkout", "other")
	repo.Commit(map[string]string{"both": "their top" + middle + "their end\n", "apart": "top" + middle + "their end\n"})
	merge := exec.Command("git", "merge", "-")
	merge.Dir, merge.Env = dir, gittest.Env()
	if out, _ := merge.CombinedOutput(); !strings.Contains(string(out), "CONFLICT") {
		t.Fatalf("no conflict: %s", out)
	}
	w := New(t.Context(), "", Answers{})
	tree := w.WorktreeAt(dir)
	if tree.Operation().Verb != "merge" || tree.Conflict("both") == nil || tree.Conflict("apart") != nil || tree.CanStash() {
		t.Fatalf("the merge is not seen: %+v", tree.Operation())
	}
	written, _ := w.Read(filepath.Join(dir, "both"))
	_, second, _ := strings.Cut(written, middle)
	for text, want := range map[string]bool{
		written: true, strings.ReplaceAll(written, "HEAD", "ours"): true,
		written + "a new line\n": false, "our top" + middle + second: false, "our top" + middle + "their end\n": false,
	} {
		if tree.IsMergeOutput("both", &Content{Text: text}) != want {
			t.Errorf("want %v for:\n%s", want, text)
		}
	}
	if !tree.IsMergeOutput("apart", tree.File("apart")) {
		t.Error("a file that git merged by itself is taken for work")
	}
}
