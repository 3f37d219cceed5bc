package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// screen is an interactive session of Claude Code in tmux.
type screen struct{ *world }

// open loads a copy of the plugin, because the client writes its type declarations there.
func (w *world) open(columns int) screen {
	if _, err := exec.LookPath("tmux"); err != nil {
		w.Skip("tmux is not on PATH")
	}
	must(w.T, os.CopyFS(w.path("plugin"), os.DirFS(filepath.Join(w.top(), "plugin"))))
	w.write(w.path("home", ".claude.json"), encode(input{
		"hasCompletedOnboarding": true, "customApiKeyResponses": input{"approved": []string{dummyKey[len(dummyKey)-20:]}},
		"projects": input{w.dir: input{"hasTrustDialogAccepted": true}},
	}))
	s := screen{w}
	s.tmux("new", "-d", "-x", strconv.Itoa(columns), "-y", "40",
		"claude", "--plugin-dir", w.path("plugin"), "--permission-mode", "manual", "--allowedTools", "Bash")
	w.Cleanup(func() { s.tmux("kill-server") })
	s.await("❯")
	return s
}

func (s screen) tmux(args ...string) string {
	s.Helper()
	return s.run(append([]string{"tmux", "-u", "-f", os.DevNull, "-S", s.path("tmux")}, args...)...)
}

func (s screen) until(what string, done func(shown string) bool) string {
	s.Helper()
	for deadline := time.Now().Add(patience / 3); ; time.Sleep(100 * time.Millisecond) {
		if shown := s.tmux("capture-pane", "-p"); done(shown) {
			return shown
		} else if time.Now().After(deadline) {
			s.Fatalf("waited in vain for %s:\n%s", what, shown)
		}
	}
}

func (s screen) await(text string) string {
	s.Helper()
	return s.until(text, func(shown string) bool { return strings.Contains(shown, text) })
}

// press waits first, since the client takes keys that come at once for a paste.
func (s screen) press(key string) {
	time.Sleep(time.Second)
	s.tmux("send-keys", key)
}

// hold has the model run commands, of which the last is held, and returns the screen that asks about it.
func (s screen) hold(script ...call) string {
	s.Helper()
	s.model.play(script...)
	s.press("go")
	s.press("Enter")
	return s.await("1: Proceed")
}

// answer presses a key, and returns what the model then hears. A second prompt would keep it from hearing anything.
func (s screen) answer(key string) string {
	s.Helper()
	before := len(s.model.heard())
	s.press(key)
	s.until("the model's next request", func(shown string) bool {
		return len(s.model.heard()) > before && !strings.Contains(shown, "1: Proceed")
	})
	return s.model.last()
}

func TestThePane(t *testing.T) {
	for columns, refusals := range map[int][]string{180: {"2", "Enter", "Escape"}, 80: {"2"}} {
		t.Run(strconv.Itoa(columns), func(t *testing.T) {
			w := newWorld(t, "claude")
			w.write(w.file("packages/drafts/notes.txt"), "the only copy")
			s := w.open(columns)
			script := []call{bash("cd packages"), bash("rm -rf drafts")}
			for i, key := range refusals {
				shown := s.hold(script[min(i, 1):]...)
				w.expect(shown, "Held: rm -rf drafts", "notes.txt", "2: Cancel")
				w.expectTimes(s.answer(key), "The user cancelled it", i+1)
			}
			if columns == 80 {
				s.hold(script[1])
				s.press("Escape") // With no pane, it interrupts the turn.
				s.until("the question to go", func(shown string) bool { return !strings.Contains(shown, "1: Proceed") })
			}
			if s.hold(script[1]); !w.holds("packages/drafts/notes.txt", "the only copy") {
				t.Fatal("the command ran without consent")
			}
			if s.answer("1"); w.holds("packages/drafts/notes.txt", "") {
				t.Errorf("the command did not run after Proceed:\n%s", s.await(""))
			}
			w.expect(w.run("blastradius", "undo", "--format", "json"), "rm -rf drafts")
		})
	}
}

func TestThePaneFitsTheClientsTypes(t *testing.T) {
	w := newWorld(t, "claude", "tsc")
	w.open(180).until("the type declarations", func(string) bool {
		_, err := os.Stat(w.path("plugin", ".claude-plugin", "types", "tsconfig.json"))
		return err == nil
	})
	w.run("tsc", "--project", w.path("plugin"))
}
