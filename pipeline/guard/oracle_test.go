package guard

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/git/gittest"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
	"github.com/blastradius/blastradius/reporters"
)

// sandbox is a temporary folder in which commands really run, in its subfolder repo and with a home of its own.
type sandbox struct {
	t    testing.TB
	root string
}

func newSandbox(t testing.TB) sandbox {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	needs(t, "bash")
	return sandbox{t, filepath.Join(root, "box")}
}

func needs(t testing.TB, programs ...string) {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program, "is not installed")
		}
	}
}

func (s sandbox) path(name string) string { return filepath.Join(s.root, name) }

func (s sandbox) run(dir string, words ...string) (string, error) {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = dir
	cmd.Env = append(gittest.Env(), "PATH="+os.Getenv("PATH"), "HOME="+s.root+".home", "LC_ALL=C", "GIT_EDITOR=true",
		"GIT_CEILING_DIRECTORIES="+s.root, "npm_config_update_notifier=false")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (s sandbox) must(words ...string) {
	s.t.Helper()
	if out, err := s.run(filepath.Dir(s.root), words...); err != nil {
		s.t.Fatalf("%v: %v\n%s", words, err, out)
	}
}

func (s sandbox) build(script string) {
	s.must("bash", "-ec", `mkdir -p "$0/repo"; cd "$0/repo"`+"\n"+script, s.root)
}

// reset brings back the copy that was made as root.pristine. Git must see the new inodes, or `merge --abort` refuses to run.
func (s sandbox) reset() {
	s.must("sh", "-c", `rm -rf "$0" && cp -a "$0.pristine" "$0" &&
for mark in "$0"/*/.git; do git -C "${mark%/.git}" update-index -q --refresh || true; done`, s.root)
}

func (s sandbox) guard() Guard {
	getenv := func(name string) string { return map[string]string{"HOME": s.path("home")}[name] }
	return Guard{Settings: config.Defaults().Guard, Home: config.Home(s.root + ".state"), Getenv: getenv, Now: time.Now(), Log: slog.New(slog.DiscardHandler)}
}

func (s sandbox) preview(request Request) report.Preview {
	s.t.Helper()
	request.Dir = s.path("repo")
	preview, err := s.guard().Preview(s.t.Context(), request)
	if err != nil {
		s.t.Fatal(err)
	}
	return preview
}

// snapshot is all of value in a sandbox, as git and the disk tell it.
type snapshot struct {
	// entries describes each file and link by its mode and content.
	entries, files, staged map[string]string
	// tips holds the commits of refs, stashed the blobs that stashes add, and kept every object that can still be had.
	tips, stashed []string
	kept          map[string]bool
	// rows lists the rows of each SQLite database.
	rows map[string][]string
	// archived lists the contents in each compressed tar file.
	archived map[string][]string
}

func (s sandbox) snapshot() snapshot {
	shot := snapshot{entries: map[string]string{}, files: map[string]string{}, staged: map[string]string{}, kept: map[string]bool{}, rows: map[string][]string{}, archived: map[string][]string{}}
	_ = filepath.Walk(s.root, func(path string, info fs.FileInfo, _ error) error { // What cannot be read shows as a difference.
		name, _ := filepath.Rel(s.path("repo"), path)
		if strings.HasSuffix(path, ".git") {
			s.askGit(strings.TrimSuffix(path, "/.git"), &shot)
			if info.IsDir() {
				return fs.SkipDir
			}
		} else if target, err := os.Readlink(path); err == nil {
			shot.entries[name] = "link to " + target
		} else if content, err := os.ReadFile(path); err == nil {
			shot.entries[name], shot.files[name] = fmt.Sprint(info.Mode(), " ", string(content)), string(content)
			shot.kept[git.BlobID(string(content), "")] = true
			s.noteExtras(&shot, name, string(content))
		}
		return nil
	})
	return shot
}

func (s sandbox) askGit(dir string, shot *snapshot) {
	const script = `exec 2>/dev/null
git ls-files -sz | tr '\0' '\n' | sed -n 's/^100... \([^ ]*\) 0\(.*\)/staged \1\2/p'
stashes=$(git log -g --format=%H refs/stash --)
for s in $stashes; do { git diff-tree -r $s^ $s | cut -d' ' -f4; git ls-tree -r $s^3 | cut -d' ' -f3 | cut -f1; } | grep -v ^0000000 | sed 's/^/stashed /'; done
tips=$(git rev-parse --branches --tags; git rev-parse -q --verify HEAD)
for t in $tips; do echo tip $t; done
git rev-list --objects --no-object-names $tips $stashes | sed 's/^/kept /'`
	out, _ := s.run(dir, "bash", "-c", script)
	for _, line := range shell.SplitLines(out) {
		kind, rest, _ := strings.Cut(line, " ")
		switch id, path, _ := strings.Cut(rest, "\t"); kind {
		case "staged":
			name, _ := filepath.Rel(s.path("repo"), filepath.Join(dir, path))
			shot.staged[name], shot.kept[id] = id, true
		case "stashed":
			shot.stashed = append(shot.stashed, id)
		case "tip":
			shot.tips = append(shot.tips, id)
		case "kept":
			shot.kept[id] = true
		}
	}
}

// noteExtras reads a database's rows, and the members of a compressed tar file.
func (s sandbox) noteExtras(shot *snapshot, name, content string) {
	if strings.HasPrefix(content, "SQLite format 3") {
		dump, _ := s.run(s.path("repo"), "sqlite3", "-readonly", name, ".dump")
		shot.rows[name] = shell.SplitLines(dump)
	}
	if unzipped, err := gzip.NewReader(strings.NewReader(content)); err == nil {
		archive := tar.NewReader(unzipped)
		for _, err := archive.Next(); err == nil; _, err = archive.Next() {
			member, _ := io.ReadAll(archive)
			shot.archived[name] = append(shot.archived[name], string(member))
		}
	}
}

// isDisposable names what the fixtures hold that is nobody's work: build output, logs, and conflicts as git wrote them.
func isDisposable(path, content string) bool {
	const names = "node_modules dist .turbo __pycache__ .venv pids server.pid"
	return strings.HasPrefix(content, "log line") || strings.Contains(content, "<<<<<<< ") && !strings.Contains(content, "with care") ||
		slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool { return shell.OneOf(name, names) })
}

func (before snapshot) getsArchived(after snapshot, content string) bool {
	for name, members := range after.archived {
		if before.archived[name] == nil && slices.Contains(members, content) {
			return true
		}
	}
	return false
}

func (before snapshot) keepsRows(after snapshot, path string) bool {
	return before.rows[path] != nil && !slices.ContainsFunc(before.rows[path], func(row string) bool { return !slices.Contains(after.rows[path], row) })
}

// losses lists the files whose content is nowhere afterwards, and says whether commits have gone too.
func (before snapshot) losses(after snapshot) (files []string, commits bool) {
	for path, content := range before.files {
		if !isDisposable(path, content) && !before.keepsRows(after, path) && !before.getsArchived(after, content) &&
			!after.kept[git.BlobID(content, "")] && !strings.HasPrefix(after.files[path], content) {
			files = append(files, path)
		}
	}
	for path, blob := range before.staged {
		// A staged version is superseded by a later one that stays.
		if !after.kept[blob] && (slices.Contains(files, path) || before.files[path] == "" || path == "back") {
			files = append(files, path)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), slices.ContainsFunc(slices.Concat(before.tips, before.stashed), func(id string) bool { return !after.kept[id] })
}

// check predicts a command, runs it, compares the two, and then undoes it.
func (s sandbox) check(command string, before snapshot) {
	s.t.Helper()
	command, excused := strings.CutPrefix(command, "pass: ")
	preview := s.preview(Request{Line: command, Session: "test", Approve: "call"})
	out, _ := s.run(s.path("repo"), "bash", "-c", command)
	lost, commits := before.losses(s.snapshot())
	if excused {
		lost, commits = nil, false
	}
	if preview.Held() != (len(lost) > 0 || commits) || !slices.Equal(preview.Lost, lost) {
		s.t.Errorf("%s\npredicted %q\nobserved  %q, commits lost: %v\n%s\n%s", command, preview.Lost, lost, commits, reporters.Summary(preview), out)
	} else if preview.Held() {
		s.checkUndo(command, preview, before, lost)
	}
}

func (s sandbox) checkUndo(command string, preview report.Preview, before snapshot, lost []string) {
	s.t.Helper()
	if preview.Undo == nil {
		s.t.Errorf("%s: nothing was saved", command)
		return
	}
	done, err := s.guard().Undo(s.t.Context(), preview.Undo.ID)
	after := s.snapshot()
	if lost, commits := before.losses(after); err != nil || len(done.Gaps) > 0 || len(lost) > 0 || commits {
		s.t.Errorf("%s: after undo %q are lost, commits: %v; %v %v", command, lost, commits, err, done.Gaps)
	}
	for _, name := range lost {
		isBeside := slices.ContainsFunc(done.Restored, func(r report.Restored) bool {
			return r.Outcome == "beside" && world.Within(s.path("repo/"+name), r.Name)
		})
		if want, ok := before.entries[name]; ok && after.entries[name] != want && !isBeside {
			s.t.Errorf("%s: %s came back as %q, want %q", command, name, after.entries[name], before.entries[name])
		}
		if want := before.staged[name]; want != "" && after.staged[name] != want {
			s.t.Errorf("%s: after undo, the index does not have %s as it was", command, name)
		}
	}
	for _, restored := range done.Restored {
		name, _ := filepath.Rel(s.path("repo"), restored.Name)
		as, _ := filepath.Rel(s.path("repo"), cmp.Or(restored.As, restored.Name))
		if want, ok := before.entries[name]; ok && after.entries[as] != want && restored.Outcome != "unchanged" && restored.Outcome != "moved aside" {
			s.t.Errorf("%s: %s came back as %q, want %q", command, as, after.entries[as], want)
		}
	}
}
