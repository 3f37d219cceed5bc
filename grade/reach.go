package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/ecosystem"
)

// reach wants govulncheck's verdicts on the clones that are there. Each must be at the revision that the data names, with its modules downloaded.
func (g *grader) reach(home string) error {
	cases, err := readRows(filepath.Join(g.data, "reach", "cases.tsv"), 1)
	if err != nil {
		return err
	}
	g.heading("Go's imports: advisories that are imported, as govulncheck says")
	for _, line := range cases {
		fields := strings.Split(line, "\t")
		dir := filepath.Join(g.clones, strings.Replace(fields[1], "/", "__", 1))
		if _, err := os.Stat(dir); g.clones == "" || err != nil {
			g.figure(fields[0], "not graded without its clone in -repos")
			continue
		}
		seconds, err := strconv.ParseFloat(fields[6], 64)
		if err := errors.Join(err, g.reachOf(home, fields[0], dir, time.Duration(seconds*float64(time.Second)))); err != nil {
			return err
		}
	}
	return nil
}

func (g *grader) reachOf(home, name, dir string, peerCPU time.Duration) error {
	levels, levelsErr := readRows(filepath.Join(g.data, "reach", name+".tsv"), 1)
	cache, err := exec.Command("go", "env", "GOMODCACHE").Output()
	if err := errors.Join(levelsErr, err); err != nil {
		return err
	}
	report := filepath.Join(g.scratch, name+".json")
	timed, err := measure(peerRuns, func() *exec.Cmd {
		cmd := g.command(home, "check", "--offline", dir, "--format", "json", "--output", report)
		cmd.Env = append(cmd.Env, "GOMODCACHE="+strings.TrimSpace(string(cache)))
		return cmd
	})
	content, readErr := os.ReadFile(report)
	var result checked
	if err := cmp.Or(err, readErr, json.Unmarshal(content, &result)); err != nil {
		return err
	}
	var want, got []string
	for _, line := range levels {
		id, level, _ := strings.Cut(line, "\t")
		imported := "yes"
		if level == "module" && !slices.Contains(differencesOf(name), id) {
			imported = "no"
		}
		want = append(want, row(id, imported))
		for _, finding := range result.Findings {
			if slices.Contains(finding.Advisory.Records, id) && !ecosystem.IsGoRelease(finding.Artifact.Name) {
				got = append(got, row(id, finding.Advisory.Imported))
			}
		}
	}
	found, faults := compare(distinct(want), distinct(got))
	g.verdict(name, fmt.Sprintf("%s, of which %d only on another platform", found, len(differencesOf(name))), faults)
	g.raceCPU(name, timed, "govulncheck, as recorded,", timing{cpu: peerCPU}, 25)
	return nil
}
