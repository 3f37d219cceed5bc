package python

import (
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
)

// parseSetupConfig follows https://setuptools.pypa.io/en/latest/userguide/declarative_config.html.
func parseSetupConfig(source dep.Source, facts *dep.Facts) error {
	if err := tree.Conflict(source.Text); err != nil {
		return err
	}
	reader := newRequirementsReader(source, facts)
	var section, key string
	number, keyIndent := 0, 0
	for line := range strings.Lines(source.Text) {
		number++
		value := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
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
			value = strings.TrimSpace(value[min(end+1, len(value)):])
			value = withOneRequirementToALine(value)
		}
		switch {
		case section == "options" && key == "install_requires", section == "options.extras_require":
			reader.scope = dep.Production
		case section == "options" && key == "tests_require":
			reader.scope = dep.Development
		default:
			continue
		}
		reader.setupValue(number, value)
	}
	return nil
}

// withOneRequirementToALine splits a value on its key's line, where ";" may part requirements as well as start a marker.
func withOneRequirementToALine(value string) string {
	if strings.ContainsAny(value, `"'`) {
		return value
	}
	return strings.ReplaceAll(value, ";", "\n")
}

func (r requirementsReader) setupValue(number int, value string) {
	if files, isDirective := strings.CutPrefix(value, "file:"); isDirective {
		for file := range strings.SplitSeq(files, ",") {
			r.include(r.source.Path, number, strings.TrimSpace(file))
		}
		return
	}
	for _, line := range requirementLines(value) {
		// %(name)s repeats another extra, which is read where it is written.
		if !strings.HasPrefix(line, "%(") {
			addRequirement(r.facts, number, line, r.scope)
		}
	}
}
