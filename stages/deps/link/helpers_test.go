package link_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/stages/deps/formats"
	"github.com/blastradius/blastradius/stages/deps/load"
)

const shared = "../../../../shared/data"

func loader() load.Loader {
	return load.Loader{Formats: formats.All()}
}

func read(t testing.TB, l load.Loader, files fs.FS) dep.Repository {
	t.Helper()
	var paths []string
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return dep.Repository{Name: "acme/app", Files: l.Files(files, l.Select(paths), nil, nil).Read}
}

func sharedFolders(t testing.TB, pattern string) []string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(shared, pattern, "expected.tsv"))
	if len(files) == 0 {
		t.Skip("no shared data")
	}
	for i := range files {
		files[i] = filepath.Dir(files[i])
	}
	return files
}

func readLines(t testing.TB, path string) []string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimRight(string(data), "\n"), "\n")
}

// describe writes an inventory as a line for each reference, pin and gap.
func describe(inventory dep.Inventory) string {
	var out strings.Builder
	for _, ref := range inventory.References {
		fmt.Fprintf(&out, "ref %s:%d %s %q = %q%s\n", ref.File, ref.Span.Line, ref.Name, ref.Spec, ref.Resolved, marks(ref))
	}
	for _, pin := range inventory.Pins {
		if pin.Lockfile == "" {
			fmt.Fprintf(&out, "range %s:%d %s %q users=%d\n", pin.File, pin.Span.Line, pin.Name, pin.Spec, len(pin.Users))
			continue
		}
		fmt.Fprintf(&out, "pin %s:%d %s@%s%s users=%d %v\n", pin.File, pin.Span.Line, pin.Name, pin.Resolved, marks(pin.Reference), len(pin.Users), pin.Paths(false))
	}
	for _, gap := range inventory.Gaps {
		fmt.Fprintf(&out, "gap %s:%d decisive=%t %s\n", gap.At.File, gap.At.Line, gap.Decisive, gap.Reason)
	}
	return out.String()
}

func marks(ref dep.Reference) string {
	return [...]string{"", " dev", " peer"}[ref.Scope] + [...]string{"", " git", " url", " private", " folder"}[ref.Origin]
}
