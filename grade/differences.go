package main

import (
	_ "embed"
	"strings"
)

// knownDifferences has a line for each row on which a peer is wrong: the data's name, the row, and why.
//
//go:embed known_differences.tsv
var knownDifferences string

func differencesOf(name string) rows {
	var lines []string
	for line := range strings.Lines(knownDifferences) {
		if rest, ok := strings.CutPrefix(line, name+"\t"); ok {
			lines = append(lines, rest[:strings.LastIndexByte(rest, '\t')])
		}
	}
	return distinct(lines)
}
