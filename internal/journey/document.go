package journey

import (
	"errors"
	"fmt"
	"math"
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
	for _, field := range node.Entries() {
		if !slices.Contains(known, field.Key) {
			d.warn(field.Line, "unknown key %q has no effect: %s", strings.TrimPrefix(name+"."+field.Key, "."), suggest(field.Key, known))
		}
	}
	return node
}

func suggest(key string, known []string) string {
	for _, candidate := range known {
		if levenshtein.Distance(strings.ToLower(key), candidate, nil) <= 2 {
			return fmt.Sprintf("did you mean %q?", candidate)
		}
	}
	return "the keys are " + strings.Join(known, ", ")
}

func given(node *tree.Node) bool { return node != nil && node.Kind != tree.Null }

func (d *document) text(parent *tree.Node, key string) string {
	node := parent.Get(key)
	if given(node) && !node.Is(tree.Scalar) {
		d.fail(node, "%s must be text: put it in quotes", key)
	}
	return strings.TrimSpace(node.Text())
}

// texts lets one value stand for a list of one.
func (d *document) texts(parent *tree.Node, key string) (texts []string) {
	for _, item := range parent.Get(key).OneOrMany() {
		if text := strings.TrimSpace(item.Text()); text != "" {
			texts = append(texts, text)
		} else {
			d.fail(item, "%s must be a list of text", key)
		}
	}
	return texts
}

func (d *document) boolean(parent *tree.Node, key string, fallback bool) bool {
	switch value := d.text(parent, key); strings.ToLower(value) {
	case "":
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
		return false
	default:
		d.fail(parent.Get(key), "%s is %q: use true or false", key, value)
	}
	return fallback
}

func (d *document) number(parent *tree.Node, key string, fallback float64, whole bool) float64 {
	value := d.text(parent, key)
	if value == "" {
		return fallback
	}
	number, err := ParsePositive(value, whole)
	if err != nil {
		d.fail(parent.Get(key), "%s: %v", key, err)
	}
	return number
}

func (d *document) count(parent *tree.Node, key string, fallback int) int {
	return int(d.number(parent, key, float64(fallback), true))
}

// ParsePositive reads a limit.
func ParsePositive(text string, whole bool) (float64, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case err != nil || math.IsNaN(number) || number <= 0:
		return 0, fmt.Errorf("%q is not a number above 0", text)
	case whole && number != math.Trunc(number):
		return 0, fmt.Errorf("%q is not a whole number", text)
	}
	return min(number, math.MaxInt32), nil
}
