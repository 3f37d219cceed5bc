package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// symbolCase is a real release of a package, and a real consumer of the release before it.
type symbolCase struct{ name, producer, oldRef, newRef, consumer, commit string }

// symbols wants 98% of the lines that a compiler or an import rejects for a missing name or a call that does not fit,
// and no file that does not break.
func (g *grader) symbols() error {
	if g.clones == "" {
		g.heading("Breaking releases: not graded without -repos")
		return nil
	}
	listed, err := readRows(filepath.Join(g.data, "symbols", "cases.tsv"), 1)
	if err != nil {
		return err
	}
	g.heading("Breaking releases: broken lines named")
	var total share
	for _, line := range listed {
		f := strings.Split(line, "\t")
		if len(f) != 8 {
			return fmt.Errorf("symbols/cases.tsv: %q has %d fields", line, len(f))
		}
		if _, err := os.Stat(g.clone(f[2])); err != nil {
			fmt.Fprintf(g.out, "      %s: not graded without %s\n", f[0], g.clone(f[2]))
			continue
		}
		found, err := g.symbolCase(symbolCase{name: f[0], producer: f[2], oldRef: f[3], newRef: f[4], consumer: f[6], commit: f[7]})
		if err != nil {
			return err
		}
		total = share{total.good + found.good, total.all + found.all}
	}
	var faults []string
	if 100*total.good < 98*total.all {
		faults = []string{"under 98%"}
	}
	g.verdict("all", total.String(), faults)
	return nil
}

func (g *grader) symbolCase(c symbolCase) (share, error) {
	want, breaking, err := g.symbolTruth(c.name)
	if err != nil {
		return share{}, err
	}
	got, err := g.brokenLines(c)
	if err != nil {
		return share{}, err
	}
	var files []string
	for _, line := range got {
		file, _, _ := strings.Cut(line, "\t")
		files = append(files, file)
	}
	missed := want.without(got)
	found := share{len(want) - len(missed), len(want)}
	g.verdict(c.name, fmt.Sprintf("%s, and %d more lines", found, len(got.without(want))), distinct(files).without(breaking).without(differencesOf(c.name)).labelled("does not break"))
	for _, line := range missed.labelled("missed") {
		fmt.Fprintln(g.out, "        "+line)
	}
	return found, nil
}

// symbolTruth gives the rows to name, as file, line and bare symbol, and the files that break in any way.
func (g *grader) symbolTruth(name string) (want, breaking rows, err error) {
	tables, err := filepath.Glob(filepath.Join(g.data, "symbols", name+".*tsv"))
	if err != nil {
		return nil, nil, err
	}
	for _, table := range tables {
		lines, err := readRows(table, 1)
		if err != nil {
			return nil, nil, err
		}
		for _, line := range lines {
			f := strings.Split(line, "\t")
			breaking = append(breaking, f[0])
			if filepath.Base(table) == name+".tsv" && slices.Contains([]string{"removed", "signature"}, f[len(f)-1]) {
				want = append(want, row(f[0], f[1], lastName(f[2])))
			}
		}
	}
	return distinct(want), distinct(breaking), nil
}

func lastName(symbol string) string { return symbol[strings.LastIndexAny(symbol, "./")+1:] }

// brokenLines indexes the consumer, and asks for the impact of the producer's release.
func (g *grader) brokenLines(c symbolCase) (rows, error) {
	dir, home := filepath.Join(g.scratch, "symbols", c.name), g.home(c.name)
	producer, consumer := filepath.Join(dir, "producer"), filepath.Join(dir, "consumer")
	if err := g.checkOut(c.producer, c.newRef, producer); err != nil {
		return nil, err
	}
	if err := g.checkOut(c.consumer, c.commit, consumer); err != nil {
		return nil, err
	}
	if err := g.ask(home, new(any), "index", consumer); err != nil {
		return nil, err
	}
	var result struct {
		Findings []struct {
			Change *struct{ Name string }
			Reach  []struct {
				Repository, File string
				Line             int
			}
		}
	}
	err := g.ask(home, &result, "impact", producer, "--base", c.oldRef, "--head", c.newRef)
	var got []string
	for _, finding := range result.Findings {
		for _, site := range finding.Reach {
			if finding.Change != nil && strings.EqualFold(site.Repository, c.consumer) {
				got = append(got, row(site.File, strconv.Itoa(site.Line), lastName(finding.Change.Name)))
			}
		}
	}
	return distinct(got), err
}

func (g *grader) clone(repository string) string {
	return filepath.Join(g.clones, strings.Replace(repository, "/", "__", 1))
}

// checkOut makes a checkout of one revision of a clone, which stays as it is.
func (g *grader) checkOut(repository, revision, dir string) error {
	for _, args := range [][]string{
		{"clone", "--quiet", "--shared", "--no-checkout", g.clone(repository), dir},
		{"-C", dir, "checkout", "--quiet", revision},
		{"-C", dir, "remote", "set-url", "origin", "https://github.com/" + repository},
	} {
		if out, err := exec.Command("git", args...).CombinedOutput(); err != nil {
			return fmt.Errorf("git %v: %w\n%s", args, err, out)
		}
	}
	return nil
}
