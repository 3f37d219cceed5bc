package journey

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/tree"
)

// Test is one file of the tests folder.
type Test struct {
	// File is relative to the project, with "/".
	File, Summary string
	Priority      Priority
	Tags, Routes  []string
	Setup, Steps  []Step
	// SignedIn is false for a test that starts signed out.
	SignedIn bool
	Warnings []report.Gap
	// Err says why the file cannot be run; nil when it can.
	Err error
}

// Step is one sentence, with its placeholders as written.
type Step struct {
	Text string
	Line int
}

// Priority is P0, P1 or P2.
type Priority string

// Weight is what a test counts for in the score; 0 for a priority that does not exist.
func (p Priority) Weight() int { return slices.Index([]Priority{"P2", "P1", "P0"}, p) + 1 }

// AllSteps is the setup and then the steps.
func (t Test) AllSteps() []Step { return slices.Concat(t.Setup, t.Steps) }

// Tests reads every test, sorted by path. A file that cannot be read is a test with an Err.
func (f Folder) Tests() (tests []Test, err error) {
	files := os.DirFS(f.Project)
	err = fs.WalkDir(files, f.File(TestsFolder), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !isTestFile(file) {
			return err
		}
		content, err := text.Read(files, file)
		test := ParseTest(file, content)
		test.Err = cmp.Or(err, test.Err)
		tests = append(tests, test)
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	slices.SortFunc(tests, func(a, b Test) int { return strings.Compare(a.File, b.File) })
	return tests, err
}

// isTestFile leaves out the "._" twins that macOS puts in archives.
func isTestFile(file string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(file))) && !strings.HasPrefix(path.Base(file), "._")
}

// ParseTest reads one test.
func ParseTest(file, content string) Test {
	d := &document{file: file}
	root := d.section(d.open(content), "", "summary", "priority", "tags", "routes", "setup", "steps", "auth")
	test := Test{
		File: file, Summary: d.text(root, "summary"), Priority: Priority(cmp.Or(strings.ToUpper(d.text(root, "priority")), "P1")),
		Tags: d.texts(root, "tags"), Routes: d.texts(root, "routes"),
		Setup: d.steps(root, "setup"), Steps: d.steps(root, "steps"), SignedIn: d.boolean(root, "auth", true),
	}
	if test.Priority.Weight() == 0 {
		d.fail(root.Get("priority"), "priority is %q: use P0, P1 or P2", test.Priority)
		test.Priority = "P1"
	}
	if root != nil && test.Summary == "" {
		d.fail(nil, "a test needs a summary")
	}
	if root != nil && len(test.Steps) == 0 {
		d.fail(nil, "a test needs at least one entry in steps")
	}
	test.Summary, test.Warnings, test.Err = cmp.Or(test.Summary, file), d.warnings, d.err()
	return test
}

func (d *document) steps(parent *tree.Node, key string) (steps []Step) {
	if node := parent.Get(key); given(node) && !node.Is(tree.List) {
		d.fail(node, `%s must be a list, each sentence starting with "- "`, key)
	}
	for _, item := range parent.Get(key).Elements() {
		if !given(item) || item.Is(tree.Scalar) && strings.TrimSpace(item.Value) == "" {
			d.fail(item, "a step is empty")
		}
		steps = append(steps, Step{d.sentence(item), item.Line})
	}
	return steps
}

func (d *document) sentence(node *tree.Node) string {
	if given(node) && !node.Is(tree.Scalar) {
		d.fail(node, `a step must be one sentence: put one that holds ": " in quotes`)
	} else if given(node) && d.endsAtComment(node) {
		d.warn(node.Line, `YAML reads " #" as a comment, so this step ends before it: put the step in quotes, or the comment on a line of its own`)
	}
	return strings.TrimSpace(node.Text())
}

// endsAtComment reports whether a comment follows a scalar's last word, with no closing quote between them.
func (d *document) endsAtComment(node *tree.Node) bool {
	words, lines := strings.Fields(node.Value), d.lines[min(node.Line, len(d.lines))-1:]
	var read []string
	for _, line := range lines[:min(len(lines), len(words))] {
		before, _, commented := strings.Cut(line, " #")
		read = append(read, strings.Fields(before)...)
		if len(read) >= len(words) && slices.Equal(read[len(read)-len(words):], words) {
			return commented
		}
	}
	return false
}
