package main

import (
	"cmp"
	"path/filepath"
	"strconv"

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
	if err := g.index(home); err != nil {
		return err
	}
	return g.impact(home, code)
}

// impact wants every consumer that the sample changes reach, with its depth and arrival, and no other.
func (g *grader) impact(home, code string) error {
	if err := fixtures.Change(code); err != nil {
		return err
	}
	var got []string
	for _, repository := range fixtures.Changed() {
		var result struct {
			Findings []struct {
				Rule   string
				Change struct{ Kind string }
				Reach  []struct {
					Repository, File, Arrives string
					Depth                     int
				}
			}
		}
		if err := g.ask(home, &result, "impact", filepath.Join(code, repository), "--as", fixtures.Release); err != nil {
			return err
		}
		for _, finding := range result.Findings {
			for _, site := range finding.Reach {
				got = append(got, row(repository, cmp.Or(finding.Change.Kind, finding.Rule), site.Repository, site.File, strconv.Itoa(site.Depth), site.Arrives))
			}
		}
	}
	found, faults := compare(distinct(fixtures.Reach()), distinct(got))
	g.verdict("two changes: call sites, chain and arrivals", found.String(), faults)
	return nil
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
