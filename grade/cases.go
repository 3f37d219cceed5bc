package main

import "path/filepath"

// cases wants exactly the listed references of each small repository.
func (g *grader) cases() error {
	g.heading("Cases")
	return g.eachFolder("cases", func(name, dir string) error {
		want, err := readRows(filepath.Join(dir, "expected.tsv"), 1)
		if err != nil {
			return err
		}
		references, err := g.references(g.home("empty"), dir)
		var got []string
		for _, ref := range references {
			got = append(got, row(ref.File, ref.Type, ref.Name, ref.Spec, ref.Resolved))
		}
		found, faults := compare(want, distinct(got))
		g.verdict(name, found.String(), faults)
		return err
	})
}
