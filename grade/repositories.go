package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// cloneNames are the folders of the public repositories.
func (g *grader) cloneNames() ([]string, error) {
	listed, err := readRows(filepath.Join(g.data, "repos", "repos.tsv"), 1)
	var names []string
	for _, line := range listed {
		name, _, _ := strings.Cut(line, "\t")
		names = append(names, strings.Replace(name, "/", "__", 1))
	}
	return names, err
}

// repositories wants 99% of what Renovate extracts, and a reason for each other row.
func (g *grader) repositories() error {
	if g.clones == "" {
		g.heading("Public repositories: not graded without -repos")
		return nil
	}
	names, err := g.cloneNames()
	if err != nil {
		return err
	}
	g.heading("Public repositories: Renovate's rows found")
	var total share
	for _, name := range names {
		found, err := g.repository(name)
		if err != nil {
			return err
		}
		total = share{total.good + found.good, total.all + found.all}
	}
	var faults []string
	if 100*total.good < 99*total.all {
		faults = []string{"under 99%"}
	}
	g.verdict("all", total.String(), faults)
	return nil
}

func (g *grader) repository(name string) (share, error) {
	want, err := readRows(filepath.Join(g.data, "repos", name+".tsv"), 1)
	if err != nil {
		return share{}, err
	}
	references, err := g.references(g.home("empty"), filepath.Join(g.clones, name))
	var lines []string
	for _, ref := range references {
		lines = append(lines, row(ref.File, ref.Type, ref.Name, ref.Spec))
	}
	got := distinct(lines)
	missed, explained := want.without(got), differencesOf(name)
	found := share{len(want) - len(missed), len(want)}
	g.verdict(name, fmt.Sprintf("%s, and %d more", found, len(got.without(want))),
		append(missed.without(explained).labelled("missed"), explained.without(missed).labelled("no longer a difference")...))
	return found, err
}
