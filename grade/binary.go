package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/blastradius/blastradius/fixtures"
)

func (g *grader) binary() string { return filepath.Join(g.scratch, "blastradius") }

func (g *grader) build() error {
	build := exec.Command("go", "build", "-o", g.binary(), "github.com/blastradius/blastradius/cmd/blastradius")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	return nil
}

// home is a BLASTRADIUS_HOME of the grader's own.
func (g *grader) home(name string) string { return filepath.Join(g.scratch, "homes", name) }

// command sees none of the user's settings.
func (g *grader) command(home string, args ...string) *exec.Cmd {
	cmd := exec.Command(g.binary(), args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + g.scratch, "BLASTRADIUS_HOME=" + home}
	// No run may reach OSV, so its addresses are a closed port of this machine.
	cmd.Env = append(cmd.Env, "BLASTRADIUS_OSV_API_URL=http://127.0.0.1:1", "BLASTRADIUS_OSV_BULK_URL=http://127.0.0.1:1")
	return cmd
}

// ask decodes a command's JSON. An exit status is no error while there is a document, since findings set one.
func (g *grader) ask(home string, document any, args ...string) error {
	var stderr bytes.Buffer
	cmd := g.command(home, append(args, "--format", "json")...)
	cmd.Stderr = &stderr
	out, runErr := cmd.Output()
	if err := json.Unmarshal(out, document); err != nil {
		return fmt.Errorf("blastradius %v: %w\n%s", args, errors.Join(runErr, err), &stderr)
	}
	return nil
}

// references runs `list`.
func (g *grader) references(home string, args ...string) ([]fixtures.Row, error) {
	var listed struct{ References []fixtures.Row }
	err := g.ask(home, &listed, slices.Concat([]string{"list"}, args)...)
	return listed.References, err
}

// isolated copies a folder out of any repository that encloses it, whose name and ignore rules would apply.
func (g *grader) isolated(dir string) (string, error) {
	target := filepath.Join(g.scratch, "data", filepath.Base(dir))
	if _, err := os.Stat(target); err == nil {
		return target, nil
	}
	return target, os.CopyFS(target, os.DirFS(dir))
}
