package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// rows are lines of tab-separated fields, sorted, each once.
type rows []string

func row(fields ...string) string { return strings.Join(fields, "\t") }

func distinct(lines []string) rows { return slices.Compact(slices.Sorted(slices.Values(lines))) }

// readRows skips so many lines of header.
func readRows(path string, header int) (rows, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	lines := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' })
	return distinct(lines[min(header, len(lines)):]), nil
}

func (r rows) without(others rows) rows {
	return slices.DeleteFunc(slices.Clone(r), func(line string) bool {
		_, found := slices.BinarySearch(others, line)
		return found
	})
}

func (r rows) labelled(label string) []string {
	var lines []string
	for _, line := range r {
		lines = append(lines, label+": "+line)
	}
	return lines
}

// compare wants every row and no other.
func compare(want, got rows) (share, []string) {
	missed := want.without(got)
	return share{len(want) - len(missed), len(want)}, append(missed.labelled("missed"), got.without(want).labelled("extra")...)
}

// eachFolder visits the folders of a data set that have an expected.tsv, with the path of an isolated copy.
func (g *grader) eachFolder(set string, visit func(name, dir string) error) error {
	answers, err := filepath.Glob(filepath.Join(g.data, set, "*", "expected.tsv"))
	if err != nil {
		return err
	}
	if len(answers) == 0 {
		g.verdict(set, "", []string{"the shared data has no such folders"})
	}
	for _, answer := range answers {
		dir, err := g.isolated(filepath.Dir(answer))
		if err != nil {
			return err
		}
		if err := visit(filepath.Base(dir), dir); err != nil {
			return err
		}
	}
	return nil
}
