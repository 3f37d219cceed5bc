package formats

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// sample is a small repository. The comment at the top of its archive lists what it holds.
type sample struct {
	path    string
	archive *txtar.Archive
	files   map[string]string
}

var update = flag.Bool("update", false, "rewrite the comments of the samples")

func (s sample) check(t *testing.T, how, got string) {
	t.Helper()
	if *update {
		s.archive.Comment = []byte(got)
		if err := os.WriteFile(s.path, txtar.Format(s.archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(string(s.archive.Comment), got); diff != "" {
		t.Errorf("%s, %s (-want +got):\n%s", s.path, how, diff)
	}
}

func formatSamples(t testing.TB, folder string) (samples []sample) {
	paths, _ := filepath.Glob("testdata/" + folder + "/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		s := sample{path, archive, map[string]string{}}
		for _, file := range archive.Files {
			s.files[file.Name] = string(file.Data)
		}
		samples = append(samples, s)
	}
	if len(samples) == 0 {
		t.Fatal("no samples")
	}
	return samples
}

func loadTexts(texts map[string]string) []dep.File {
	loader, files := load.Loader{Formats: All()}, fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return loader.Files(files, loader.Select(slices.Sorted(maps.Keys(texts))), nil, nil).Read
}

// describeFiles gives a line for each reference and each gap.
func describeFiles(files []dep.File) string {
	var out strings.Builder
	for _, file := range files {
		for _, ref := range file.References {
			fmt.Fprintf(&out, "%s:%d %s %s [%s]", file.Path, ref.Span.Line, ref.Type, ref.Name, ref.Spec)
			for _, extra := range [][2]string{{"resolved", ref.Resolved}, {"subpath", ref.Subpath}, {"hint", ref.Hint}} {
				if extra[1] != "" {
					fmt.Fprintf(&out, " %s=%s", extra[0], extra[1])
				}
			}
			out.WriteString("\n")
		}
		for _, gap := range file.Gaps {
			fmt.Fprintf(&out, "%s:%d %s: %s\n", file.Path, gap.Line, map[bool]string{false: "gap", true: "decisive gap"}[gap.Decisive], gap.Reason)
		}
	}
	return out.String()
}

func TestFormatSamples(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	saves := map[string]func(string) string{
		"clean":           func(text string) string { return text },
		"byte order mark": func(text string) string { return "\ufeff" + crlf(text) },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(text))
			return encoded
		},
	}
	for _, s := range formatSamples(t, "formats") {
		for how, save := range saves {
			saved := map[string]string{}
			for name, text := range s.files {
				saved[name] = save(text)
			}
			files := loadTexts(saved)
			s.check(t, how, describeFiles(files))
			if stored := fmt.Sprintf("%+v", files); strings.Contains(stored, "secret") {
				t.Errorf("%s: a credential is kept: %s", s.path, stored)
			}
		}
	}
}

func TestSharedCasesOfOtherFormats(t *testing.T) {
	tables, _ := filepath.Glob("../../../../shared/data/cases/*/expected.tsv")
	if len(tables) == 0 {
		t.Skip("the shared cases are missing")
	}
	for _, table := range tables {
		expected, err := os.ReadFile(table)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(string(expected), string(ecosystem.NPMPackage)) {
			continue
		}
		want := strings.Split(strings.TrimSuffix(string(expected), "\n"), "\n")[1:]
		slices.Sort(want)
		if diff := cmp.Diff(want, caseRows(t, filepath.Dir(table))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", table, diff)
		}
	}
}

func caseRows(t *testing.T, dir string) (rows []string) {
	loader := load.Loader{Formats: All()}
	tree, _ := loader.Walk(t.Context(), dir)
	change, err := loader.Tree(tree, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range change.Read {
		for _, ref := range file.References {
			rows = append(rows, strings.Join([]string{ref.File, string(ref.Type), ref.Name, ref.Spec, ref.Resolved}, "\t"))
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

// FuzzFormats changes one file of a sample. The loader turns a panic into a gap that asks for a report.
func FuzzFormats(f *testing.F) {
	var names []string
	var repositories []map[string]string
	for _, s := range formatSamples(f, "*") {
		for _, name := range slices.Sorted(maps.Keys(s.files)) {
			f.Add(uint8(len(names)), s.files[name])
			names, repositories = append(names, name), append(repositories, s.files)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		i := int(which) % len(names)
		texts := maps.Clone(repositories[i])
		texts[names[i]] = text
		files := loadTexts(texts)
		if got := describeFiles(files); strings.Contains(got, "please report this") {
			t.Fatal(got)
		}
		for _, file := range files {
			for _, ref := range file.References {
				if ref.Name == "" || ref.Span.Line < 1 {
					t.Fatalf("a reference has no name or no line: %+v", ref)
				}
			}
		}
	})
}
