package main

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const mostMemory, mostMemoryAt10000 = 150, 300

// releasedSpeed times what has a target against the last release, or a limit on its memory.
func (g *grader) releasedSpeed() error {
	if g.released == "" {
		g.heading("The last release: not timed without -released")
		return nil
	}
	o, err := g.organisation()
	if err != nil {
		return err
	}
	g.heading("Beside the last release")
	code, written := filepath.Join(g.scratch, "beside"), 0
	for _, stage := range []struct {
		size int
		run  func(code string) error
	}{{400, g.indexBesideReleased}, {1_000, g.pushBesideReleased}, {10_000, g.checkBesideReleased}} {
		if err := o.writeAll(code, written, stage.size); err != nil {
			return err
		}
		written = stage.size
		if err := stage.run(code); err != nil {
			return err
		}
	}
	return g.importMemory()
}

// once runs this program, or the released one, each with a home of its own.
func (g *grader) once(isReleased bool, args ...string) (timing, error) {
	return measure(1, func() *exec.Cmd {
		cmd := g.command(g.home(fmt.Sprint("released-", isReleased)), args...)
		if isReleased {
			cmd.Path = g.released
		}
		return cmd
	})
}

func (g *grader) both(args ...string) (ours, released timing, err error) {
	ours, oursErr := g.once(false, args...)
	released, err = g.once(true, args...)
	return ours, released, errors.Join(oursErr, err)
}

func (g *grader) indexBesideReleased(code string) error {
	ours, released, indexErr := g.both("index", code)
	_, _, err := g.both("advisories", "import", filepath.Join(g.data, "osv"))
	g.raceCPU("index of 400", ours, "released", released, 2)
	return errors.Join(indexErr, err, g.folderMemory(code, 400))
}

func (g *grader) folderMemory(code string, size int) error {
	checked, err := g.once(false, "check", "--offline", code)
	g.limit(fmt.Sprintf("check of a folder of %d", size), float64(checked.memory>>20), mostMemory, fmt.Sprintf("MB (%s)", checked))
	return err
}

func (g *grader) pushBesideReleased(code string) error {
	script := `for dir in "$1"/*; do (cd "$dir" && git init -q && git add . && git -c user.name=grade -c user.email=grade@acme.example commit -qm first) || exit; done`
	commit := exec.Command("sh", "-c", script, "sh", code)
	commit.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + g.scratch}
	if out, err := commit.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	if _, _, err := g.both("index", code); err != nil {
		return err
	}
	var pushes [2]timing
	for i, isReleased := range []bool{false, true} {
		team := filepath.Join(g.scratch, fmt.Sprint("team-", isReleased, ".db"))
		_, firstErr := g.once(isReleased, "team", "push", team)
		again, err := g.once(isReleased, "team", "push", team)
		if err := errors.Join(firstErr, err); err != nil {
			return err
		}
		pushes[i] = again
	}
	g.raceCPU("team push of 1,000 unchanged", pushes[0], "released", pushes[1], 10)
	return g.folderMemory(code, 1_000)
}

func (g *grader) checkBesideReleased(code string) error {
	_, _, indexErr := g.both("index", code)
	_, _, firstErr := g.both("check", "--offline") // The first check records every alert.
	ours, released, err := g.both("check", "--offline")
	if err := errors.Join(indexErr, firstErr, err); err != nil {
		return err
	}
	g.race("check of 10,000", ours, "released", released, 3)
	for _, format := range []string{"text", "json", "sarif", "compact", "markdown", "html"} {
		checked, err := g.once(false, "check", "--offline", "--format", format)
		if err != nil {
			return err
		}
		g.limit("check of 10,000 as "+format, float64(checked.memory>>20), mostMemoryAt10000, fmt.Sprintf("MB (%s)", checked))
	}
	return nil
}

// importMemory loads as many records as npm has, most of which are malware of this shape.
func (g *grader) importMemory() error {
	const records = 230_000
	dir := filepath.Join(g.scratch, "many")
	if err := os.MkdirAll(filepath.Join(dir, "npm"), 0o700); err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(dir, "npm", "all.zip"))
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	for i := range records {
		entry, err := archive.Create(fmt.Sprintf("MAL-2026-%d.json", i))
		if err != nil {
			return errors.Join(err, file.Close())
		}
		fmt.Fprintf(entry, `{"id": "MAL-2026-%[1]d", "modified": "2026-01-01T00:00:00Z", "summary": "Malicious code in package-%[1]d (npm)",
			"affected": [{"package": {"ecosystem": "npm", "name": "package-%[1]d"}, "ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}]}]}]}`, i)
	}
	if err := errors.Join(archive.Close(), file.Close()); err != nil {
		return err
	}
	imported, err := g.timeFresh("many", 1, "advisories", "import", dir)
	g.limit("advisories import of 230,000 records", float64(imported.memory>>20), mostMemory, fmt.Sprintf("MB (%s)", imported))
	return err
}
