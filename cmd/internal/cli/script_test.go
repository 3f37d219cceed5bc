package cli

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/blastradius/blastradius/fixtures"
	"github.com/blastradius/blastradius/internal/git/gittest"
	"github.com/blastradius/blastradius/internal/oci/ocitest"
)

var update = flag.Bool("update", false, "rewrite the golden files in the scripts")

// promptExit spares each process the second that the race detector waits at its end.
const promptExit = "GORACE=atexit_sleep_ms=0"

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"blastradius": func() {
		os.Exit(Run(context.Background(), os.Args[1:], Process{
			Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Now: scriptClock,
		}))
	}})
}

// scriptClock stands still at the samples' date, plus $LATER.
func scriptClock() time.Time {
	later, _ := time.ParseDuration(os.Getenv("LATER"))
	return fixtures.Now().Add(later)
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: *update, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("BLASTRADIUS_HOME", filepath.Join(env.WorkDir, ".state"))
			env.Vars = append(append(env.Vars, promptExit), gittest.Env()...)
			env.Values[registryKey{}] = ocitest.NewRegistry()
			return startOSV(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "samples": samples, "publish": publish, "osv": osvCommand, "zip": zipFolder, "registry": registryCommand,
		},
	})
}

// status N COMMAND... runs a command that must end with this exit status.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// samples writes the sample repositories to code/ and the sample advisories to advisories/.
func samples(ts *testscript.TestScript, _ bool, _ []string) {
	advisories, err := fixtures.Advisories()
	ts.Check(err)
	ts.Check(os.CopyFS(ts.MkAbs("advisories"), advisories))
	ts.Check(fixtures.Build(ts.MkAbs("code")))
}

// publish DIR REMOTE [TAG] makes a folder a repository with one commit.
func publish(ts *testscript.TestScript, _ bool, args []string) {
	steps := [][]string{{"init", "-q", "-b", "main"}, {"remote", "add", "origin", args[1]}, {"add", "."}, {"commit", "-qm", "first"}}
	if len(args) > 2 {
		steps = append(steps, []string{"tag", args[2]})
	}
	for _, step := range steps {
		ts.Check(ts.Exec("git", append([]string{"-C", args[0]}, step...)...))
	}
}

// zip DIR ARCHIVE packs a folder, as OSV packs an ecosystem's records.
func zipFolder(ts *testscript.TestScript, _ bool, args []string) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	ts.Check(archive.AddFS(os.DirFS(ts.MkAbs(args[0]))))
	ts.Check(archive.Close())
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[1])), 0o700))
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), packed.Bytes(), 0o600))
}
