package python

import (
	"cmp"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// parseSetupConfig follows https://setuptools.pypa.io/en/latest/userguide/declarative_config.html.
func parseSetupConfig(source dep.Source, facts *dep.Facts) error {
	if err := tree.Conflict(source.Text); err != nil {
		return err
	}
	reader := newRequirementsReader(source, facts)
	var section, key string
	keyIndent, metadata := 0, map[string]string{}
	for line := range tree.Whole(source.Text).Split("\n") {
		written := line.TrimSpace()
		value := written.Text
		indent := len(line.Text) - len(strings.TrimLeft(line.Text, " \t"))
		onKeyLine := false
		switch {
		case value == "" || value[0] == '#' || value[0] == ';':
			continue
		case key != "" && indent > keyIndent:
		case value[0] == '[':
			section, _, _ = strings.Cut(value[1:], "]")
			key = ""
			continue
		default:
			end := strings.IndexAny(value+"=", "=:")
			key, keyIndent = strings.ReplaceAll(strings.TrimSpace(value[:end]), "-", "_"), indent
			written = written.From(min(end+1, len(value))).TrimSpace()
			onKeyLine = true
		}
		switch {
		case section == "metadata" && onKeyLine:
			metadata[key] = written.Text
			continue
		case section == "options" && key == "install_requires", section == "options.extras_require":
			reader.scope = dep.Production
		case section == "options" && key == "tests_require":
			reader.scope = dep.Development
		default:
			continue
		}
		// On its key's line, ";" parts requirements, unless quotes show that it starts a marker.
		if onKeyLine && !strings.ContainsAny(written.Text, `"'`) {
			for part := range written.Split(";") {
				reader.setupValue(part)
			}
		} else {
			reader.setupValue(written)
		}
	}
	declareSetupProject(facts, metadata["name"], metadata["version"])
	return nil
}

// declareSetupProject records the distribution that setuptools builds. A version such as "attr: pkg.VERSION" is left out.
func declareSetupProject(facts *dep.Facts, name, version string) {
	if name == "" || strings.ContainsAny(name, " %{") {
		return
	}
	if _, ok := ecosystem.PythonPackage.Versions().Parse(version); !ok {
		version = ""
	}
	read := cmp.Or(facts.Project, &dep.Project{})
	manifest.DeclareProject(facts, dep.Artifact{Type: ecosystem.PythonPackage, Name: name}, version, false)
	read.Type, read.Name, read.Version = facts.Project.Type, facts.Project.Name, facts.Project.Version
	facts.Project = read
}

func (r requirementsReader) setupValue(value tree.Token) {
	if files, isDirective := strings.CutPrefix(value.Text, "file:"); isDirective {
		for file := range strings.SplitSeq(files, ",") {
			r.include(r.source.Path, value.Line, strings.TrimSpace(file))
		}
		return
	}
	for line := range requirementLines(value) {
		// %(name)s repeats another extra, which is read where it is written.
		if !strings.HasPrefix(line.Text, "%(") {
			addRequirement(r.facts, line, r.scope)
		}
	}
}
