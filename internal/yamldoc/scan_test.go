package yamldoc

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/tree"
)

func sameTree(a, b *tree.Node) bool {
	if a.Kind != b.Kind || a.Value != b.Value || len(a.Items) != len(b.Items) || len(a.Fields) != len(b.Fields) {
		return false
	}
	for i := range a.Items {
		if !sameTree(a.Items[i], b.Items[i]) {
			return false
		}
	}
	for i, field := range a.Fields {
		if other := b.Fields[i]; field.Key != other.Key || field.Line != other.Line || !sameTree(field.Value, other.Value) {
			return false
		}
	}
	return true
}

func expectLibraryTree(t *testing.T, text string) {
	t.Helper()
	for _, document := range Split(text) {
		got, err := ScanIndented(document.Text, document.LinesBefore, false)
		want, libraryErr := document.Parse()
		if err != nil || libraryErr != nil || !sameTree(got, want) {
			t.Errorf("the trees differ on %.200q (scanner: %v, library: %v)", document.Text, err, libraryErr)
		}
	}
}

func scannedForms() []string {
	return []string{
		"a: 1.10\n# note\n\nb:\n  c: x # note\n  'd@1': \"y\"\n",
		"'it''s': 'a ''b'''\nempty: ''\nescaped: \"a\\\"b\\u00e9\"\n",
		"a@https://x.example.test/a.tgz#b: {tarball: https://x.example.test/a.tgz, n: [a, 'b']}\nc: {}\n",
		"a:\n  resolution:\n    {\n      integrity: sha512-a==,\n      os: [linux],\n    }\n  b: c\n",
		"list:\n  - a\n  - '@b/c'\n  - d: 1\n    e: 2\n",
		"? long@1(a@2)\n: version: 1\n  b: c\nnext:\n",
		"---\na: 1\n---\nb: 2",
	}
}

func TestScannerAgreesWithTheLibrary(t *testing.T) {
	for _, text := range scannedForms() {
		expectLibraryTree(t, text)
	}
}

func TestScannerAgreesWithTheLibraryOnRealLockfiles(t *testing.T) {
	pnpm, _ := filepath.Glob("../../../shared/data/*/*/pnpm-lock.yaml")
	berry, _ := filepath.Glob("../../../shared/data/*/*berry*/yarn.lock")
	if len(pnpm) == 0 {
		t.Skip("no shared data")
	}
	for _, path := range append(pnpm, berry...) {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			t.Parallel()
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			expectLibraryTree(t, string(data))
		})
	}
}

func TestOtherYAMLGoesToTheLibrary(t *testing.T) {
	for _, text := range []string{
		"x: &v one two\na: *v\n", "a: one\n  two\n", "a: 'one\n  two'\n", "a: !!str one two\n",
		"b:\n- c\na: one two\n", "<<: {a: one two}\n", `{"a":"one two"}`,
	} {
		roots, err := ScanLockfile(text, nil)
		if err != nil || len(roots) != 1 || roots[0].Get("a").Text() != "one two" {
			t.Errorf("%q: %v, %v", text, roots, err)
		}
	}
}

func TestLargeDamagedTextStaysFromTheLibrary(t *testing.T) {
	_, err := ScanLockfile(strings.Repeat("#\n", maxLibraryText)+"a: {b: ", nil)
	if err == nil || !strings.Contains(err.Error(), "not what the package manager writes") {
		t.Errorf("got %v", err)
	}
}

func TestScannerSkipsBlockScalars(t *testing.T) {
	root, err := ScanIndented("a:\n  deprecated: |-\n    see: this\n\n      and {that\n  b: c\n", 0, false)
	if err != nil || len(root.Get("a").Entries()) != 2 || root.Get("a", "b").Text() != "c" {
		t.Errorf("got %v, %v", root, err)
	}
}

func TestScannerRefusesDeepNesting(t *testing.T) {
	for _, unit := range []string{"[", "- - a: [", "{a: "} {
		if _, err := ScanIndented("a:\n  "+strings.Repeat(unit, 100_000), 0, false); err == nil {
			t.Errorf("%q was accepted", unit)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, text := range scannedForms() {
		f.Add(text, false)
	}
	f.Add("\"a@^1\", a@^1.1:\n  version \"1.1.0\"\n  dependencies:\n    \"@b/c\" \"^2\"\n", true)
	f.Fuzz(func(t *testing.T, text string, classic bool) {
		root, err := ScanIndented(text, 0, classic)
		if (root == nil) == (err == nil) {
			t.Fatalf("got %v with error %v", root, err)
		}
		for _, field := range root.Entries() {
			if field.Value == nil || field.Line < 1 || field.Line > strings.Count(text, "\n")+1 {
				t.Fatalf("bad field %+v", field)
			}
		}
	})
}
