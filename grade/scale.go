package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// scaleSpeed indexes organisations of growing size, and asks each the same questions.
func (g *grader) scaleSpeed() error {
	sizes := []int{100, 1_000, 10_000}
	o, err := g.organisation()
	if err != nil {
		return err
	}
	code, written := filepath.Join(g.scratch, "organisation"), 0
	var first, last timing
	g.heading("Organisations, with 800 locked packages in each repository")
	for _, size := range sizes {
		if err := o.writeAll(code, written, size); err != nil {
			return err
		}
		written = size
		if last, err = g.indexOrganisation(g.home(fmt.Sprint(size)), code, size); err != nil {
			return err
		}
		// The smallest is too short to judge by.
		if size == sizes[1] {
			first = last
		}
	}
	g.limit("index: ten times the repositories", float64(last.wall)/float64(first.wall), 12, "times the time")
	g.limit("index: memory at 10,000", float64(last.memory>>20), 300, "MB")
	small, large := g.home(fmt.Sprint(sizes[0])), g.home(fmt.Sprint(sizes[2]))
	return errors.Join(g.sameQuestions(small, large), g.injectSpeed(large, filepath.Join(code, "service-0")), g.wholeCheck(large))
}

func (g *grader) indexOrganisation(home, code string, size int) (timing, error) {
	indexed, err := measure(1, func() *exec.Cmd { return g.command(home, "index", code) })
	info, statErr := os.Stat(filepath.Join(home, "index.db"))
	if err := errors.Join(err, statErr); err != nil {
		return indexed, err
	}
	g.figure(fmt.Sprint("index ", size), fmt.Sprintf("%s; %.1f KB a repository", indexed, float64(info.Size())/float64(size)/1000))
	return indexed, g.ask(home, new(any), "advisories", "import", filepath.Join(g.data, "osv"))
}

func (g *grader) sameQuestions(small, large string) error {
	producer, err := g.changedModule()
	if err != nil {
		return err
	}
	for _, question := range []struct {
		name string
		args []string
		most float64
	}{
		{"consumers", []string{"consumers", plantedModule}, 3},
		{"consumers --version", []string{"consumers", plantedPackage, "--version", "<4"}, 3},
		{"alerts --id", []string{"alerts", "--offline", "--id", plantedAdvisory}, 3},
		{"impact", []string{"impact", producer}, 2},
	} {
		few, fewErr := g.timeOurs(small, question.args...)
		many, err := g.timeOurs(large, question.args...)
		if err := errors.Join(fewErr, err); err != nil {
			return err
		}
		g.limit(question.name+": 10,000 against 100", float64(many.wall)/float64(few.wall), question.most, fmt.Sprintf("times (%s against %s)", many, few))
	}
	return nil
}

// changedModule is the planted module's repository, with its variable removed.
func (g *grader) changedModule() (string, error) {
	dir := filepath.Join(g.scratch, "network")
	if err := writeFiles(dir, map[string]string{"main.tf": "variable \"cidr\" {}\n"}); err != nil {
		return "", err
	}
	git := exec.Command("sh", "-c", "git init && git remote add origin https://"+plantedModule+" && git add . && git -c user.name=grade -c user.email=grade@acme.example commit -m first")
	git.Dir, git.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + g.scratch}
	if out, err := git.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return dir, writeFiles(dir, map[string]string{"main.tf": ""})
}

func (g *grader) wholeCheck(home string) error {
	ours, checkErr := measure(1, func() *exec.Cmd { return g.command(home, "check", "--offline") })
	scanner, scannerErr := g.osvScanner()
	dir, err := g.isolated(filepath.Join(g.data, "lockfiles"))
	if err := errors.Join(checkErr, scannerErr, err); err != nil {
		return err
	}
	scanner.target = 1
	return g.against(scanner, "check of 10,000, against 20 lockfiles", dir, ours)
}
