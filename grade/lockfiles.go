package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/blastradius/blastradius/internal/ecosystem"
)

// checked is the part of `check`'s JSON that is graded.
type checked struct {
	Verdict  string
	Findings []checkedFinding
}

type checkedFinding struct {
	Certainty string
	Artifact  struct{ Type, Name, Spec, Version string }
	Advisory  struct {
		Records  []string
		Imported string
	}
}

// matches has a row for each record that matches a pin. A range that no lockfile decides is named by its spec.
func (c checked) matches() rows {
	var lines []string
	for _, finding := range c.Findings {
		pin := finding.Artifact
		if finding.Certainty == "possible" && ecosystem.IsGoRelease(pin.Name) {
			continue // osv-scanner takes nothing from the go line.
		}
		version := strings.TrimPrefix(pin.Version, "v")
		if version == "" {
			version = pin.Spec
		}
		for _, id := range finding.Advisory.Records {
			lines = append(lines, row(ecosystem.Type(pin.Type).OSV(), pin.Name, version, id))
		}
	}
	return distinct(lines)
}

func (g *grader) lockfiles() error {
	home := g.home("advisories")
	if err := g.ask(home, new(any), "advisories", "import", filepath.Join(g.data, "osv")); err != nil {
		return err
	}
	return errors.Join(g.findingsOf(home, "lockfiles"), g.findingsOf(home, "ecosystems"), g.goReleases(home), g.sboms(home), g.reach(home))
}

// findingsOf wants osv-scanner's findings on each real project in a folder of the data, and SARIF that fits the schema.
func (g *grader) findingsOf(home, folder string) error {
	schema, err := jsonschema.NewCompiler().Compile(filepath.Join(g.data, "sarif-schema-2.1.0.json"))
	if err != nil {
		return err
	}
	g.heading(folder + ": advisory rows, and SARIF against its schema")
	return g.eachFolder(folder, func(name, dir string) error {
		want, err := readRows(filepath.Join(dir, "expected.tsv"), 0)
		if err != nil {
			return err
		}
		var result checked
		sarif := filepath.Join(g.scratch, name+".sarif")
		if err := g.ask(home, &result, "check", "--offline", dir, "--output", "sarif="+sarif); err != nil {
			return err
		}
		for i, line := range want {
			fields := strings.Split(line, "\t")
			want[i] = row(fields[0], fields[1], strings.TrimPrefix(fields[2], "v"), fields[3])
		}
		added := differencesOf(name)
		found, faults := compare(distinct(slices.Concat(want, added)), result.matches())
		// The parents and BOMs that hold most of these projects' versions are not in the data.
		lacksPOMs := name == "maven-petclinic" || name == "maven-dropwizard"
		if (result.Verdict == "incomplete") != lacksPOMs {
			faults = append(faults, "the verdict is "+result.Verdict)
		}
		if err := validate(schema, sarif); err != nil {
			faults = append(faults, err.Error())
		}
		figures := found.String()
		if len(added) > 0 {
			figures += fmt.Sprintf(", of which osv-scanner misses %d", len(added))
		}
		g.verdict(name, figures, faults)
		return nil
	})
}

func validate(schema *jsonschema.Schema, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	document, err := jsonschema.UnmarshalJSON(file)
	if err != nil {
		return err
	}
	return schema.Validate(document)
}

// goReleases wants osv-scanner's findings for the standard library of each release that the data lists.
func (g *grader) goReleases(home string) error {
	want, err := readRows(filepath.Join(g.data, "versions", "go-stdlib.tsv"), 0)
	if err != nil {
		return err
	}
	dir := filepath.Join(g.scratch, "go-releases")
	for _, line := range want {
		release := strings.Split(line, "\t")[2]
		module := fstest.MapFS{release + "/go.mod": {Data: []byte("module example.test/a\ntoolchain go" + release + "\n")}}
		if err := os.CopyFS(dir, module); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	var result checked
	if err := g.ask(home, &result, "check", "--offline", dir); err != nil {
		return err
	}
	got := slices.DeleteFunc(result.matches(), func(line string) bool { return !strings.HasPrefix(line, row("Go", ecosystem.GoStdlib)) })
	found, faults := compare(want, got)
	g.heading("Go's standard library: advisory rows")
	g.verdict("go-stdlib", found.String(), faults)
	return nil
}
