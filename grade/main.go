// Command grade scores blastradius from the outside, through its binary and its JSON.
//
//	go run ./grade              the fixtures, and the shared data when it is there
//	go run ./grade index HOME   an index of the fixtures, however it was filled
//	go run ./grade symbols      real breaking releases alone
//	go run ./grade images       real images alone
//	go run ./grade speed        times beside the peers found on PATH
//
// It exits 1 on any miss, extra row, altered spec or missed target.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

const usage = "usage: grade [-shared DIR] [-repos DIR] [-released FILE] [-image FILE] [index HOME | symbols | images | speed [check|index|hook|growth|scale|released|image]...]; all but index need the shared data"

// grader holds what every section needs.
type grader struct {
	out io.Writer
	// data and clones are the folders of the shared data and of the public repositories; empty when absent.
	data, clones string
	// released is the program of the last release; empty when absent.
	released string
	// fullImage is the archive of a full-size Debian image; empty when absent.
	fullImage string
	// scratch holds the binary and every index.
	scratch string
	failed  bool
}

func main() {
	shared := flag.String("shared", "../shared", "the `folder` of shared data")
	clones := flag.String("repos", "", "a `folder` with a clone named OWNER__NAME for each repository in data/repos/repos.tsv and data/symbols/cases.tsv")
	released := flag.String("released", "", "the `program` of the last release, to be timed beside this one")
	image := flag.String("image", "", "the `archive` of a full-size Debian image, to be timed beside osv-scanner")
	flag.Parse()
	g := &grader{out: os.Stdout, clones: *clones, released: *released, fullImage: *image}
	if _, err := os.Stat(filepath.Join(*shared, "data")); err == nil {
		g.data, _ = filepath.Abs(filepath.Join(*shared, "data"))
	}
	if err := g.run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "grade:", err)
		os.Exit(2)
	}
	if g.failed {
		os.Exit(1)
	}
}

func (g *grader) run(args []string) (err error) {
	sections, err := g.sections(args)
	if err != nil {
		return err
	}
	if g.scratch, err = os.MkdirTemp("", "blastradius-grade-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(g.scratch)) }()
	for _, section := range append([]func() error{g.build}, sections...) {
		if err := section(); err != nil {
			return err
		}
	}
	return nil
}

func (g *grader) sections(args []string) ([]func() error, error) {
	switch {
	case len(args) == 0 && g.data == "":
		fmt.Fprintln(g.out, "No shared data, so only the fixtures are graded.")
		return []func() error{g.fixtures}, nil
	case len(args) == 0:
		return []func() error{g.fixtures, g.cases, g.lockfiles, g.repositories, g.symbols, g.images}, nil
	case len(args) == 2 && args[0] == "index":
		return []func() error{func() error { return g.index(args[1]) }}, nil
	case len(args) == 1 && args[0] == "symbols" && g.data != "":
		return []func() error{g.symbols}, nil
	case len(args) == 1 && args[0] == "images" && g.data != "":
		return []func() error{g.images}, nil
	case args[0] == "speed" && g.data != "":
		return g.speed(args[1:])
	default:
		return nil, errors.New(usage)
	}
}

// verdict prints one line of the result, and what is wrong under it.
func (g *grader) verdict(name, figures string, faults []string) {
	word := "ok"
	if len(faults) > 0 {
		word, g.failed = "FAIL", true
	}
	fmt.Fprintf(g.out, "%-4s  %-48s  %s\n", word, name, figures)
	for _, fault := range faults {
		fmt.Fprintln(g.out, "        "+fault)
	}
}

func (g *grader) heading(text string) { fmt.Fprintf(g.out, "\n%s\n", text) }
