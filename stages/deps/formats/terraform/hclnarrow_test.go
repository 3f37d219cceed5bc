package terraform

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/tools/txtar"
)

// moduleSources lists each module's source, with its line, as the library reads them.
func moduleSources(text string) (sources []string, ok bool) {
	file, faults := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
	for _, module := range hclBlocks(file.Body, "module", 1) {
		if source := hclAttribute(module.Body, "source"); source != nil {
			sources = append(sources, fmt.Sprintf("%d %s", hclLine(source), source.Range().SliceBytes([]byte(text))))
		}
	}
	return sources, !faults.HasErrors()
}

func FuzzNarrowHCL(f *testing.F) {
	samples, _ := filepath.Glob("../testdata/*/*.txtar")
	for _, sample := range samples {
		archive, err := txtar.ParseFile(sample)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			if slices.Contains([]string{".tf", ".hcl"}, path.Ext(file.Name)) {
				f.Add(string(file.Data))
			}
		}
	}
	for _, before := range []string{
		`a = "\"}"`, `a = "$${"`, `a = "%{if b}{%{endif}"`, "a = 1 # {", "a = 1 // \"", "a = /* { */ 1",
		"a = b < c / d", "a = [<<A\n]\nA\n]", "/* a */ b = 1", "a = \"${\n1\n}\"",
	} {
		f.Add(before + "\nmodule \"m\" {\n  " + before + "\n  source = \"x\"\n}\n")
	}
	f.Fuzz(func(t *testing.T, text string) {
		narrow := narrowHCL(text, func(name, _ string) bool { return name == "module" })
		if nestsTooDeep(text) || strings.Contains(text, "\r") {
			return
		}
		want, isValid := moduleSources(text)
		if got, ok := moduleSources(narrow); isValid && (!ok || !cmp.Equal(want, got)) {
			t.Errorf("want %q, got %q from:\n%s", want, got, narrow)
		}
	})
}
