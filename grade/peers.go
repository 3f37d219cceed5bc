package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// peer is another tool that does the same work on a folder.
type peer struct {
	name string
	args []string
	// target is how many times faster we mean to be.
	target float64
}

func (p peer) installed() bool {
	_, err := exec.LookPath(p.name)
	return err == nil
}

func (g *grader) timePeer(p peer, dir string, runs int) (timing, error) {
	return measure(runs, func() *exec.Cmd {
		cmd := exec.Command(p.name, p.args...)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + g.scratch}
		return cmd
	})
}

// osvScanner works offline, on the same records as we do.
func (g *grader) osvScanner() (peer, error) {
	cache, records := filepath.Join(g.scratch, "osv-cache"), os.DirFS(filepath.Join(g.data, "osv"))
	// The folder's name depends on its version.
	err := errors.Join(os.RemoveAll(cache), os.CopyFS(filepath.Join(cache, "osv-scanner"), records), os.CopyFS(filepath.Join(cache, "osv-scalibr"), records))
	return peer{name: "osv-scanner", target: 100, args: []string{
		"scan", "source", "--offline", "--local-db-path", cache, "--format", "json", "--recursive", ".",
	}}, err
}

// trivy only lists packages.
func trivy() peer {
	return peer{name: "trivy", target: 3, args: []string{
		"fs", "--format", "cyclonedx", "--include-dev-deps", "--offline-scan", "--skip-version-check", "--disable-telemetry", "--quiet", ".",
	}}
}

func renovate() peer {
	return peer{name: "renovate", target: 150, args: []string{"--platform=local", "--dry-run=extract", "--onboarding=false", "--require-config=ignored"}}
}
