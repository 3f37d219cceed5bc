package journey

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

// document reads the values of one YAML file, and keeps going so that every fault is named at once.
type document struct {
	file     string
	lines    []string
	problems []error
	warnings []report.Gap
}

// open returns nil, with a problem, for anything but one map.
func (d *document) open(content string) *tree.Node {
	d.lines = strings.Split(content, "\n")
	nodes, err := yamldoc.Parse(content)
	if conflict := tree.Conflict(content); conflict != nil {
		err = conflict
	}
	switch {
	case err != nil && strings.Contains(content, "\n\t"):
		d.fail(nil, "%v: indent with spaces, not tabs", err)
	case err != nil && (strings.Contains(content, ": {{") || strings.Contains(content, "- {{")):
		d.fail(nil, "%v: put a value that starts with {{ in quotes", err)
	case err != nil:
		d.problems = append(d.problems, fmt.Errorf("%s: %w", d.file, err))
	case len(nodes) > 1:
		d.fail(nodes[1], "a second document starts here: give it a file of its own")
	case len(nodes) == 0 || !nodes[0].Is(tree.Map):
		d.fail(nil, "expected a map of keys and values")
	default:
		return nodes[0]
	}
	return nil
}

func (d *document) err() error { return errors.Join(d.problems...) }

func (d *document) fail(at *tree.Node, format string, args ...any) {
	place := d.file
	if at != nil && at.Line > 0 {
		place += ": line " + strconv.Itoa(at.Line)
	}
	d.problems = append(d.problems, fmt.Errorf("%s: %s", place, fmt.Sprintf(format, args...)))
}

func (d *document) warn(line int, format string, args ...any) {
	d.warnings = append(d.warnings, report.Gap{At: report.Location{File: d.file, Line: line}, Reason: fmt.Sprintf(format, args...)})
}

// section warns of the keys of a map that are not known. Its name is empty for the top of the file.
func (d *document) section(node *tree.Node, name string, known ...string) *tree.Node {
	if given(node) && !node.Is(tree.Map) {
		d.fail(node, "%s must be a map with the keys %s", name, strings.Join(known, ", "))
	}
	for _, field := range d.entries(node) {
		if !slices.Contains(known, field.Key) {
			d.warn(field.Line, "unknown key %q has no effect: %s", strings.TrimPrefix(name+"."+field.Key, "."), suggest(field.Key, known))
		}
	}
	return node
}

// entries refuses a key that a map gives twice, of which the parser keeps only the last.
func (d *document) entries(node *tree.Node) []tree.Field {
	for _, field := range node.Entries() {
		head, _, _ := strings.Cut(d.lines[field.Line-1], ":")
		key := strings.TrimSpace(head)
		indent := head[:len(head)-len(strings.TrimLeft(head, " "))]
		for _, line := range slices.Backward(d.lines[:field.Line-1]) {
			if text := strings.TrimSpace(line); text != "" && text[0] != '#' && !strings.HasPrefix(line, indent) {
				break
			} else if strings.HasPrefix(line, head+":") && strings.Trim(key, `"'`) == field.Key {
				d.fail(&tree.Node{Line: field.Line}, "%s is given twice, and the first would be lost", field.Key)
			}
		}
	}
	return node.Entries()
}

func suggest(key string, known []string) string {
	for _, candidate := range known {
		if levenshtein.Distance(strings.ToLower(key), candidate, nil) <= 2 {
			return fmt.Sprintf("did you mean %q?", candidate)
		}
	}
	return "the keys are " + strings.Join(known, ", ")
}
