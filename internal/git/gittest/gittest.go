// Package gittest makes real git repositories for tests, out of reach of the user's git settings.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Repository is a work tree in a temporary folder, on the branch main.
type Repository struct {
	t   testing.TB
	Dir string
}

// New makes an empty repository.
func New(t testing.TB) Repository {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	repo := Repository{t, dir}
	repo.Run("init", "--initial-branch=main")
	return repo
}

// At is the repository in a folder that exists.
func At(t testing.TB, dir string) Repository { return Repository{t, dir} }

// Env is what git needs to commit, with none of the user's settings.
func Env() []string {
	return []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.test", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.test",
	}
}

// Run runs git and returns its output, less the final newline.
func (r Repository) Run(args ...string) string {
	r.t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stderr, cmd.Env = r.Dir, &stderr, append(Env(), "PATH="+os.Getenv("PATH"))
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// Write puts files into the work tree.
func (r Repository) Write(files map[string]string) {
	r.t.Helper()
	for name, content := range files {
		path := filepath.Join(r.Dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			r.t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			r.t.Fatal(err)
		}
	}
}

// Commit writes the files and commits the whole work tree.
func (r Repository) Commit(files map[string]string) {
	r.t.Helper()
	r.Write(files)
	r.Run("add", "--all")
	r.Run("commit", "--allow-empty", "--message=change")
}
