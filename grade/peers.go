package main

import (
	"os"
	"os/exec"
	"path/filepath"
)

// peer is another tool that does the same work on a folder.
type peer struct {
	name      string
	args, env []string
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
		cmd.Dir, cmd.Env = dir, append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + g.scratch}, p.env...)
		return cmd
	})
}

// osvScanner works offline, on the same records as we do.
func (g *grader) osvScanner() (peer, error) {
	cache := filepath.Join(g.scratch, "osv-cache")
	var err error
	for _, folder := range []string{"osv-scanner", "osv-scalibr"} {
		if err == nil {
			err = os.CopyFS(filepath.Join(cache, folder), os.DirFS(filepath.Join(g.data, "osv")))
		}
	}
	return peer{
		name: "osv-scanner", target: 50, env: []string{"OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY=" + cache},
		args: []string{"scan", "source", "--offline", "--format", "json", "--recursive", "."},
	}, err
}

// trivy only lists packages.
func trivy() peer {
	return peer{name: "trivy", target: 3, args: []string{
		"fs", "--format", "cyclonedx", "--include-dev-deps", "--offline-scan", "--skip-version-check", "--disable-telemetry", "--quiet", ".",
	}}
}

func renovate() peer {
	return peer{name: "renovate", target: 100, args: []string{"--platform=local", "--dry-run=extract", "--onboarding=false", "--require-config=ignored"}}
}
