package yamldoc

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	oracle "go.yaml.in/yaml/v3"

	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/tree"
)

// leaves maps the path of each scalar and null to its text and line.
type leaves map[string]string

func (l leaves) addOurs(path string, n *tree.Node) {
	switch n.Kind {
	case tree.Null:
		l[path] = "null"
	case tree.Scalar:
		l[path] = leaf(n.Value, n.Line)
	}
	for i, item := range n.Items {
		l.addOurs(fmt.Sprintf("%s[%d]", path, i), item)
	}
	for _, field := range n.Fields {
		l.addOurs(path+"."+field.Key, field.Value)
	}
}

func (l leaves) addOracles(path string, n *oracle.Node) {
	switch {
	case n.Kind == oracle.AliasNode:
		l.addOracles(path, n.Alias)
	case n.Kind == oracle.SequenceNode:
		for i, item := range n.Content {
			l.addOracles(fmt.Sprintf("%s[%d]", path, i), item)
		}
	case n.Kind == oracle.MappingNode:
		var fields map[string]oracle.Node
		if n.Decode(&fields) != nil {
			l[unjudged] = ""
		}
		for key, value := range fields {
			l.addOracles(path+"."+key, &value)
		}
	case n.Style&(oracle.LiteralStyle|oracle.FoldedStyle) != 0:
		l[path] = leaf(n.Value, n.Line+1)
	case n.Tag == "!!null" || n.Value == "" && n.Style == oracle.TaggedStyle:
		l[path] = "null"
	default:
		l[path] = leaf(n.Value, n.Line)
	}
}

// unjudged marks a text with keys that the oracle refuses: duplicates and collections.
const unjudged = "unjudged"

// leaf evens out white space, where the two libraries fold long scalars differently.
func leaf(value string, line int) string {
	return fmt.Sprintf("%s @%d", strings.Join(strings.Fields(value), " "), line)
}

func oracleLeaves(source string) (leaves, bool) {
	want, decoder := leaves{}, oracle.NewDecoder(strings.NewReader(source))
	for count := 0; ; {
		var doc oracle.Node
		if err := decoder.Decode(&doc); err != nil {
			_, refused := want[unjudged]
			return want, errors.Is(err, io.EOF) && !refused
		}
		if doc.Content[0].Tag != "!!null" {
			want.addOracles(fmt.Sprint(count), doc.Content[0])
			count++
		}
	}
}

// agree compares with the oracle, and reports whether the oracle could read the text.
func agree(t *testing.T, name, source string) bool {
	t.Helper()
	want, ok := oracleLeaves(source)
	if !ok {
		return false
	}
	docs, err := Parse(source)
	if err != nil {
		t.Errorf("%s: %v", name, err)
		return true
	}
	got := leaves{}
	for i, doc := range docs {
		got.addOurs(fmt.Sprint(i), doc)
	}
	for path, value := range want {
		if got[path] == value {
			delete(got, path)
			delete(want, path)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-oracle +ours):\n%.900s", name, diff)
	}
	return true
}

func TestAgreesWithOracle(t *testing.T) {
	for name, source := range map[string]string{
		"numbers as written":     "a: 1.10\nb: 0x1F\nc: 010\nd: 1e3\ne: 1_000\nf: yes\ng: .inf\n",
		"nulls":                  "a:\nb: ~\nc: null\nd: 'null'\ne: ''\nf:\n  -\n  - x\n",
		"empty documents":        "---\n---\na: 1\n---\n# nothing\n---\n\n---\nb: 2\n...\n---\nc: 3\n",
		"text after a marker":    "--- # one\na: 1\n--- {b: 2}\n--- !tagged\nc: 3\n",
		"lookalike markers":      "a: |\n  ---\n  x\nb: 1\n",
		"directives":             "# c\n%YAML 1.1\n---\na: 1\n",
		"own keys beat merged":   "x: &x {a: 1, b: 1}\ny:\n  a: 2\n  <<: *x\nz:\n  <<: *x\n  b: 3\n",
		"earlier merge wins":     "x: &x {a: 1}\ny: &y {a: 2, b: 2}\nz:\n  <<: [*x, *y]\n",
		"merge of a merge":       "x: &x\n  a: 1\ny: &y\n  <<: *x\nz:\n  <<: *y\n",
		"anchor set twice":       "a: &x 1\nb: *x\nc: &x 2\nd: *x\n",
		"anchor with no value":   "a: &x\nb: *x\nc: &y\n",
		"tag with no value":      "s:\n  ports: !reset\n  image: a\nt: !reset # why\nu: 1\n",
		"tags with values":       "a: !override\n  - x\nb: !reference [c, d]\ne: !!str 1.10\nf: !x\n  g: h\n",
		"block scalars":          "a: >-\n  x\n  y\nb: |+\n  z\n\nc: |2\n    w\nd: |\ne: 1\n",
		"scalars on many lines":  "a: x\n  y\n\n  z\nb: \"p\n  q\\\n  r\"\nc: 'm\n\n  n'\nd: 1\n",
		"value on the next line": "a:\n  # why\n  x\nb:\n\n  'y'\n",
		"flow":                   "a: [x, {b: c}, [d]]\ne: {f: 'g',\n  h: \"i:j\", k: l:1.0}\n",
		"json":                   "{\n\t\"a\": [1,2],\n\t\"b\":{\"c\":\"\\u00e9\"}\n}\n",
		"tabs between tokens":    "a:\tx\t# c\nb: y\t\nc:\n  - z\n",
		"trailing spaces":        "a: x   \nb:   \n  - y  \n   \nc: 'z'  \n",
		"list at the key's edge": "a:\n- b: 1\n  c:\n  - d\n-\ne: 2\n",
		"explicit key":           "? a\n: b\n",
		"no last line end":       "a:\n  b: |\n    x",
	} {
		if !agree(t, name, source) {
			t.Errorf("%s: the oracle refuses it", name)
		}
	}
}

func TestAgreesWithOracleOnCorpus(t *testing.T) {
	dir := os.Getenv("BLASTRADIUS_TEST_YAML")
	if dir == "" {
		t.Skip("BLASTRADIUS_TEST_YAML names no folder of real YAML files")
	}
	files, compared := os.DirFS(dir), 0
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if ext := filepath.Ext(path); err != nil || entry.IsDir() || ext != ".yaml" && ext != ".yml" {
			return err
		}
		source, err := text.Read(files, path)
		if strings.Contains(path, "/templates/") {
			source = MaskTemplate(source)
		}
		for _, word := range []string{"image", "uses", "name"} {
			if lost := lostByNarrowing(source, word); len(lost) > 0 {
				t.Errorf("%s: %.300s", path, lost)
			}
		}
		if agree(t, path, source) {
			compared++
		}
		return err
	})
	if err != nil || compared == 0 {
		t.Fatalf("compared %d files: %v", compared, err)
	}
	t.Logf("compared %d files", compared)
}
