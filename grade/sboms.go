package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// sboms writes each real project as CycloneDX, SPDX and OpenVEX. Each document must fit its schema,
// and each SBOM must give the advisories that the project's exact versions give.
func (g *grader) sboms(home string) error {
	schemas, err := g.sbomSchemas()
	if err != nil {
		return err
	}
	g.heading("SBOM and VEX: schemas, and the advisory rows read back from both SBOMs")
	visit := func(name, dir string) error {
		file := func(format string) string { return filepath.Join(g.scratch, "sboms", name, format, "document."+format) }
		var direct checked
		checkErr := g.ask(home, &direct, "check", "--offline", dir, "--output", "openvex="+file("openvex"))
		sbomErr := g.ask(home, new(any), "sbom", dir, "--output", "cyclonedx="+file("cyclonedx"), "--output", "spdx="+file("spdx"))
		if err := errors.Join(checkErr, sbomErr); err != nil {
			return err
		}
		var faults []string
		for format, schema := range schemas {
			// OpenVEX has no valid form for a document without statements.
			if err := validate(schema, file(format)); err != nil && (format != "openvex" || len(direct.matches()) > 0) {
				faults = append(faults, err.Error())
			}
		}
		var found share
		for _, format := range []string{"cyclonedx", "spdx"} {
			var again checked
			if err := g.ask(home, &again, "check", "--offline", file(format)); err != nil {
				return err
			}
			var differences []string
			found, differences = compare(direct.ofExactVersions().matches(), again.ofExactVersions().matches())
			faults = append(faults, differences...)
		}
		g.verdict(name, found.String(), faults)
		return nil
	}
	return errors.Join(g.eachFolder("lockfiles", visit), g.eachFolder("ecosystems", visit))
}

func (c checked) ofExactVersions() checked {
	c.Findings = slices.DeleteFunc(slices.Clone(c.Findings), func(f checkedFinding) bool { return f.Artifact.Version == "" || f.Certainty != "affected" })
	return c
}

// sbomSchemas is keyed by the name of the format.
func (g *grader) sbomSchemas() (map[string]*jsonschema.Schema, error) {
	compiler, dir := jsonschema.NewCompiler(), filepath.Join(g.data, "schemas")
	for _, name := range []string{"jsf-0.82.schema.json", "spdx.schema.json"} {
		content, err := os.ReadFile(filepath.Join(dir, "cyclonedx", name))
		if err != nil {
			return nil, err
		}
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(content))
		if err := errors.Join(err, compiler.AddResource("http://cyclonedx.org/schema/"+name, document)); err != nil {
			return nil, err
		}
	}
	schemas := map[string]*jsonschema.Schema{}
	for format, name := range map[string]string{"cyclonedx": "bom-1.6", "spdx": "spdx-2.3", "openvex": "openvex-0.2.0"} {
		schema, err := compiler.Compile(filepath.Join(dir, format, name+".schema.json"))
		if err != nil {
			return nil, err
		}
		schemas[format] = schema
	}
	return schemas, nil
}
