package e2e

import (
	"context"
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

const (
	modulesVariable = "BLASTRADIUS_TEST_NODE_MODULES"
	// binariesVariable is how TestMain hands the tests the program that it built.
	binariesVariable = "BLASTRADIUS_TEST_BINARIES"
	dummyKey         = "not-a-key-only-a-test-0000000000"
	patience         = 3 * time.Minute
)

func TestMain(m *testing.M) {
	if err := withProgram(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func withProgram(m *testing.M) error {
	dir, err := os.MkdirTemp("", "e2e")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if os.Getenv(modulesVariable) != "" {
		if out, err := exec.Command("go", "build", "-o", dir, "../../blastradius").CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, out)
		}
	}
	if err := os.Setenv(binariesVariable, dir); err != nil {
		return err
	}
	m.Run()
	return nil
}

// world is a user with a scratch home, the sample repositories indexed, and nothing of the real environment but PATH.
type world struct {
	*testing.T
	root string
	// dir is where commands run: the sample acme/web, committed.
	dir   string
	env   []string
	model *model
}

// newWorld puts the clients first on PATH, and skips the test without those it needs.
func newWorld(t *testing.T, needed ...string) *world {
	t.Helper()
	clients := filepath.Join(os.Getenv(modulesVariable), ".bin")
	for _, program := range needed {
		if _, err := os.Stat(filepath.Join(clients, program)); err != nil || !filepath.IsAbs(clients) {
			t.Skipf("%s names no node_modules folder that holds %s", modulesVariable, program)
		}
	}
	// Clients put sockets here, whose paths must be short.
	root, err := os.MkdirTemp("", "w")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(root) }) // A client's last write may come late.
	root, err = filepath.EvalSymlinks(root)
	must(t, err)
	w := &world{T: t, root: root, dir: filepath.Join(root, "code", "web"), model: newModel(t)}
	w.env = append(gittest.Env(),
		"PATH="+strings.Join([]string{os.Getenv(binariesVariable), clients, os.Getenv("PATH")}, string(os.PathListSeparator)),
		"HOME="+w.path("home"), "TMPDIR="+w.path("tmp"), "CLAUDE_CODE_TMPDIR="+w.path("tmp"), "XDG_RUNTIME_DIR="+w.path("tmp"),
		"TERM=xterm-256color", "LANG=C.UTF-8", "HTTPS_PROXY="+w.model.URL, "NO_PROXY=127.0.0.1",
		"ANTHROPIC_API_KEY="+dummyKey, "ANTHROPIC_BASE_URL="+w.model.URL, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	)
	w.furnish()
	return w
}

func (w *world) furnish() {
	advisories, err := fixtures.Advisories()
	must(w.T, err, os.Mkdir(w.path("home"), 0o700), os.Mkdir(w.path("tmp"), 0o700), fixtures.Build(w.path("code")))
	must(w.T, os.CopyFS(w.path("advisories"), advisories))
	w.run("git", "add", "--all")
	w.run("git", "commit", "--message=samples")
	w.run("blastradius", "advisories", "import", w.path("advisories"))
	w.run("blastradius", "index", w.path("code"))
}

func must(t *testing.T, failures ...error) {
	t.Helper()
	for _, err := range failures {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func (w *world) path(names ...string) string {
	return filepath.Join(append([]string{w.root}, names...)...)
}

// file is a path in the repository.
func (w *world) file(name string) string { return filepath.Join(w.dir, name) }

func (w *world) write(path, content string) {
	w.Helper()
	must(w.T, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
}

// holds reports whether a file of the repository exists and has this text in it.
func (w *world) holds(name, text string) bool {
	content, err := os.ReadFile(w.file(name))
	return err == nil && strings.Contains(string(content), text)
}

// run goes through env, so that the program is found on the world's PATH and not on the test's.
func (w *world) run(args ...string) string {
	w.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "env", args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = w.dir, w.env, time.Second
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.Fatalf("%q: %v\n%s", args, err, out)
	}
	return string(out)
}

func (w *world) expect(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Errorf("%q is not in:\n%s", part, text[max(len(text)-1200, 0):])
		}
	}
}

func (w *world) expectTimes(text, part string, want int) {
	w.Helper()
	if got := strings.Count(text, part); got != want {
		w.Errorf("%q stands %d times, want %d, in:\n%s", part, got, want, text[max(len(text)-1200, 0):])
	}
}

// addUnresolved gives the repository a reference that only a reader can work out.
func (w *world) addUnresolved() {
	w.write(w.file("tools/Dockerfile"), "# BASE is always memcached:1.6\nARG BASE\nFROM ${BASE}\n")
}

// captureRequest is part of what an agent is asked about that reference.
const captureRequest = "could not resolve the dependencies"

func (w *world) recording() input {
	return input{"repository": w.dir, "dependencies": []input{
		{"type": "docker_image", "identifier": "memcached", "version_spec": "1.6", "file_path": "tools/Dockerfile", "line_number": 1},
	}}
}
