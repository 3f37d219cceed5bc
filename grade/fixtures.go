package main

import (
	"path/filepath"

	"github.com/blastradius/blastradius/fixtures"
)

// fixtures indexes the sample repositories, and grades that index.
func (g *grader) fixtures() error {
	code, home := filepath.Join(g.scratch, "fixtures"), g.home("fixtures")
	if err := fixtures.Build(code); err != nil {
		return err
	}
	if err := g.ask(home, new(any), "index", code); err != nil {
		return err
	}
	return g.index(home)
}

func (g *grader) index(home string) error {
	truth, err := fixtures.ReadTruth()
	if err != nil {
		return err
	}
	if filepath.Base(home) == "index.db" {
		home = filepath.Dir(home)
	}
	reported, err := g.references(home, "--indexed")
	if err != nil {
		return err
	}
	result := scoreOf(truth, reported)
	g.heading("Fixtures")
	g.verdict("six repositories", result.String(), result.faults)
	return nil
}
