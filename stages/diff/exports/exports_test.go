package exports

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/source"
)

// TestReleases reads archives whose first line is "TYPE NAME FOLDER", with "published" after it for built files.
// Files under old/ and new/ are one version's and those under both/ are shared. Without any under old/, that version is unknown.
// The files under use/ are the consumer's, and want is the verdict.
func TestReleases(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, file := range archives {
		t.Run(filepath.Base(file), func(t *testing.T) {
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			comparison := &Comparison{Before: openVersion(t, archive, "old/"), After: openVersion(t, archive, "new/")}
			var got, want strings.Builder
			for _, entry := range archive.Files {
				if name, ok := strings.CutPrefix(entry.Name, "use/"); ok {
					got.WriteString(verdictOn(t, comparison, name, string(entry.Data)))
				} else if entry.Name == "want" {
					want.Write(entry.Data)
				}
			}
			if diff := cmp.Diff(want.String(), got.String()); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func openVersion(t *testing.T, archive *txtar.Archive, prefix string) *Package {
	var own txtar.Archive
	var paths []string
	isKnown := false
	for _, file := range archive.Files {
		if top, name, _ := strings.Cut(file.Name, "/"); top == "both" || top+"/" == prefix {
			own.Files = append(own.Files, txtar.File{Name: name, Data: file.Data})
			paths = append(paths, name)
			isKnown = isKnown || top != "both"
		}
	}
	content, err := txtar.FS(&own)
	if err != nil {
		t.Fatal(err)
	}
	if !isKnown {
		return nil
	}
	header, _, _ := strings.Cut(string(archive.Comment), "\n")
	words := strings.Fields(header)
	files := NewFiles(content, paths)
	files.IsPublished = strings.HasSuffix(header, " published")
	return files.Open(dep.Artifact{Type: ecosystem.Type(words[0]), Name: words[1]}, words[2])
}

func verdictOn(t *testing.T, comparison *Comparison, file, content string) string {
	imports, err := source.UsesOf(file, content)
	if err != nil {
		t.Fatal(err)
	}
	var lines strings.Builder
	verdict := comparison.Judge(file, imports)
	for _, broken := range verdict.Breaks {
		fmt.Fprintf(&lines, "%s:%d %v %s: %s\n", file, broken.At, broken.Later, broken.Module, comparison.Describe(broken.Change).Summary)
	}
	for _, guarded := range verdict.Guarded {
		fmt.Fprintf(&lines, "%s:%d guarded %s: %s\n", file, guarded.At, guarded.Module, comparison.Describe(guarded.Change).Summary)
	}
	for _, doubt := range verdict.Doubts {
		fmt.Fprintf(&lines, "%s:%d %s? %s\n", file, doubt.At, doubt.Name, doubt.Reason)
	}
	return lines.String()
}
