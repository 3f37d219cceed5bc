package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/blastradius/blastradius/fixtures"
)

// hookEvent is what a client sends. Its input is JSON.
type hookEvent struct{ event, dir, tool, input, prompt string }

// payload has a session of its own each time, so that nothing is suppressed as a repeat.
func (e hookEvent) payload() *strings.Reader {
	return strings.NewReader(fmt.Sprintf(`{"hook_event_name": %q, "session_id": %q, "cwd": %q, "prompt": %q, "tool_name": %q, "tool_input": %s}`,
		e.event, rand.Text(), e.dir, e.prompt, e.tool, cmp.Or(e.input, "{}")))
}

func (g *grader) hook(home string, event hookEvent) func() *exec.Cmd {
	return func() *exec.Cmd {
		cmd := g.command(home, "hook")
		cmd.Stdin = event.payload()
		return cmd
	}
}

// hookRace is a tool call that is about to run.
type hookRace struct {
	name, tool, input string
	// says is a part of our answer; empty for silence.
	says   string
	target float64
}

func (g *grader) hookSpeed() error {
	code := filepath.Join(g.scratch, "hooked")
	if err := errors.Join(fixtures.Build(code), fixtures.Change(code)); err != nil {
		return err
	}
	dir := filepath.Join(code, fixtures.Changed()[0])
	g.heading("hook")
	return g.raceHooks(g.home("hooked"), dir,
		hookRace{"a harmless command", "Bash", `{"command": "git status && go test ./... | tail"}`, "", 10},
		hookRace{"a file that is no manifest", "Read", `{"file_path": "main.go"}`, "", 10},
		hookRace{"a destructive command, measured and saved", "Bash", `{"command": "git reset --hard"}`, `"ask"`, 3},
	)
}

func (g *grader) injectSpeed(home, dir string) error {
	return g.raceHooks(home, dir,
		hookRace{"hook: reading package.json, at 10,000", "Read", `{"file_path": "package.json"}`, "other repos", 6},
		hookRace{"hook: editing a Dockerfile, at 10,000", "Write", `{"file_path": "Dockerfile", "content": "FROM node:26"}`, "left behind", 6},
	)
}

// raceHooks gives the peer a harmless command each time, since it reads no manifest and measures nothing.
func (g *grader) raceHooks(home, dir string, events ...hookRace) error {
	const name = "cc-safety-net"
	for _, event := range events {
		ours := g.hook(home, hookEvent{event: "PreToolUse", dir: dir, tool: event.tool, input: event.input})
		if out, err := ours().Output(); err != nil || !strings.Contains(string(out), event.says) || event.says == "" && len(out) > 0 {
			return errors.Join(err, fmt.Errorf("%s: the hook answered %q", event.name, out))
		}
		timed, err := measure(3*ourRuns, ours)
		if err != nil {
			return err
		}
		if !(peer{name: name}).installed() {
			g.alone(event.name, timed, name)
			continue
		}
		theirs, err := measure(ourRuns, func() *exec.Cmd {
			cmd := exec.Command(name, "hook", "--coding-cli")
			cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + g.scratch}
			cmd.Stdin = hookEvent{event: "PreToolUse", dir: dir, tool: "Bash", input: `{"command": "git status"}`}.payload()
			return cmd
		})
		if err != nil {
			return err
		}
		g.race(event.name, timed, name, theirs, event.target)
	}
	return nil
}
