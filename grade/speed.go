package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Ours are many, since they are short and so noisy.
const ourRuns, peerRuns = 15, 3

// speed gives the named sections, or all. They time whole processes, ours and the peers', in one run on one machine.
func (g *grader) speed(names []string) ([]func() error, error) {
	all := []struct {
		name string
		run  func() error
	}{
		{"check", g.checkSpeed}, {"index", g.indexSpeed}, {"hook", g.hookSpeed}, {"growth", g.growthSpeed}, {"scale", g.scaleSpeed},
		{"released", g.releasedSpeed}, {"image", g.imageSpeed},
	}
	var sections []func() error
	for _, section := range all {
		if len(names) == 0 || slices.Contains(names, section.name) {
			sections = append(sections, section.run)
		}
	}
	if len(sections) < len(names) {
		return nil, errors.New(usage)
	}
	return sections, nil
}

func (g *grader) timeOurs(home string, args ...string) (timing, error) {
	return measure(ourRuns, func() *exec.Cmd { return g.command(home, args...) })
}

// timeFresh gives each run an empty home.
func (g *grader) timeFresh(name string, runs int, args ...string) (timing, error) {
	run := 0
	return measure(runs, func() *exec.Cmd {
		run++
		return g.command(g.home(fmt.Sprint(name, run)), args...)
	})
}

func (g *grader) against(p peer, work, dir string, ours timing) error {
	if !p.installed() {
		g.alone(work, ours, p.name)
		return nil
	}
	theirs, err := g.timePeer(p, dir, peerRuns)
	if err == nil {
		g.race(work, ours, p.name, theirs, p.target)
	}
	return err
}

func (g *grader) checkSpeed() error {
	scanner, err := g.osvScanner()
	if err != nil {
		return err
	}
	home := g.home("advisories")
	if err := g.ask(home, new(any), "advisories", "import", filepath.Join(g.data, "osv")); err != nil {
		return err
	}
	g.heading("check --offline --format json")
	for _, folder := range []string{"npm3-chat-ui", "pnpm9-tanstack-query", "."} {
		dir, err := g.isolated(filepath.Join(g.data, "lockfiles", folder))
		if err != nil {
			return err
		}
		ours, err := g.timeOurs(home, "check", "--offline", "--format", "json", dir)
		for _, p := range []peer{scanner, trivy()} {
			if err == nil {
				err = g.against(p, filepath.Base(dir), dir, ours)
			}
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(g.ecosystemsSpeed(home, scanner), g.importSpeed(scanner))
}

// ecosystemsSpeed compares the projects that the peer can read.
func (g *grader) ecosystemsSpeed(home string, scanner peer) error {
	var ours, theirs []timing
	err := g.eachFolder("ecosystems", func(_, dir string) error {
		if scanner.installed() {
			scanned, err := g.timePeer(scanner, dir, 1)
			if err != nil {
				return nil // It finds no package in some, and refuses others.
			}
			theirs = append(theirs, scanned)
		}
		checked, err := g.timeOurs(home, "check", "--offline", "--format", "json", dir)
		ours = append(ours, checked)
		return err
	})
	if err != nil || len(ours) == 0 {
		return cmp.Or(err, errors.New("osv-scanner read none of the projects"))
	}
	scanner.target = 20
	g.raceMedians(fmt.Sprintf("the median of %d projects of other ecosystems", len(ours)), ours, scanner, theirs)
	return nil
}

func (g *grader) importSpeed(scanner peer) error {
	only := filepath.Join(g.scratch, "npm-only")
	if err := os.CopyFS(filepath.Join(only, "npm"), os.DirFS(filepath.Join(g.data, "osv", "npm"))); err != nil {
		return err
	}
	ours, err := g.timeFresh("import", peerRuns, "advisories", "import", only)
	if err != nil {
		return err
	}
	g.heading("advisories import, against one scan of npm3-chat-ui")
	scanner.target = 1
	return g.against(scanner, "npm", filepath.Join(g.scratch, "data", "npm3-chat-ui"), ours)
}

func (g *grader) indexSpeed() error {
	if g.clones == "" {
		g.heading("index: not timed without -repos")
		return nil
	}
	names, err := g.cloneNames()
	if err != nil {
		return err
	}
	g.heading("index")
	var first, again, theirs []timing
	for _, name := range names {
		dir := filepath.Join(g.clones, name)
		fresh, freshErr := g.timeFresh(name, ourRuns, "index", dir)
		unchanged, err := g.timeOurs(g.home(name+"1"), "index", dir)
		if err := errors.Join(freshErr, err); err != nil {
			return err
		}
		first, again = append(first, fresh), append(again, unchanged)
		g.figure(name, fmt.Sprintf("%s; unchanged %s", fresh, unchanged))
		if renovate().installed() {
			extracted, err := g.timePeer(renovate(), dir, 1)
			theirs = append(theirs, extracted)
			if err != nil {
				return err
			}
		}
	}
	g.raceMedians("median repository", first, renovate(), theirs)
	g.figure("median repository, unchanged", median(again).String())
	return nil
}

func (g *grader) raceMedians(work string, ours []timing, p peer, theirs []timing) {
	if len(theirs) == 0 {
		g.alone(work, median(ours), p.name)
		return
	}
	g.race(work, median(ours), p.name, median(theirs), p.target)
}
