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
	keyIndent := 0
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
	return nil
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
