package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/blastradius/blastradius/fixtures"
	"github.com/blastradius/blastradius/internal/git/gittest"
)

// user runs the program as a process, with a home of their own and the real time, which their commits have too.
type user struct {
	*testing.T
	home string
	vars []string
}

func newUser(t *testing.T, vars ...string) *user {
	return &user{t, t.TempDir(), vars}
}

func (u *user) command(args ...string) *exec.Cmd {
	cmd := exec.Command("blastradius", args...)
	cmd.Dir = u.home
	cmd.Env = append(gittest.Env(), "PATH="+os.Getenv("PATH"), "HOME="+u.home, "TMPDIR="+u.home, "LATER="+time.Since(fixtures.Now()).String())
	cmd.Env = append(append(cmd.Env, promptExit), u.vars...)
	return cmd
}

// run returns stdout and stderr together, and wants an exit status.
func (u *user) run(status int, args ...string) string {
	u.Helper()
	cmd := u.command(args...)
	out, _ := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != status {
		u.Errorf("%v: exit status %d, want %d\n%s", args, got, status, out)
	}
	return string(out)
}

func (u *user) state(name string) string { return filepath.Join(u.home, ".blastradius", name) }

func (u *user) configure(content string) {
	u.Helper()
	u.must(os.MkdirAll(u.state(""), 0o700))
	u.must(os.WriteFile(u.state("config.json"), []byte(content), 0o600))
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

// rows runs a command for JSON, and gives two fields of each row of a list: "a=1 b=2".
func (u *user) rows(status int, list, key, value string, args ...string) string {
	u.Helper()
	var document map[string]any
	out := u.run(status, append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(out), &document); err != nil {
		u.Fatalf("%v: %v\n%s", args, err, out)
	}
	var pairs []string
	for _, row := range document[list].([]any) {
		fields := row.(map[string]any)
		pairs = append(pairs, fmt.Sprint(fields[key], "=", fields[value]))
	}
	return strings.Join(pairs, " ")
}

// did wants a command's exit status, and what it says that it did with each repository.
func (u *user) did(status int, want string, args ...string) {
	u.Helper()
	if got := u.rows(status, "repositories", "name", "status", args...); got != want {
		u.Errorf("%v:\n got %s\nwant %s", args, got, want)
	}
}

// hasRedis wants the tag of the redis image in each indexed repository.
func (u *user) hasRedis(want string) {
	u.Helper()
	if got := u.rows(0, "references", "repository", "spec", "consumers", "redis"); got != want {
		u.Errorf("consumers of redis:\n got %s\nwant %s", got, want)
	}
}

func (u *user) says(text string, wanted ...string) {
	u.Helper()
	for _, want := range wanted {
		if unwanted, negated := strings.CutPrefix(want, "!"); strings.Contains(text, unwanted) == negated {
			u.Errorf("want %q in:\n%.2000s", want, text)
		}
	}
}

func redis(tag string) map[string]string {
	return map[string]string{"Dockerfile": "FROM redis:" + tag + "\n"}
}
