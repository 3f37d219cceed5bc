package contract

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/formats"
	"github.com/blastradius/blastradius/stages/deps/load"
)

const (
	producer = "acme/terraform-aws-net"
	released = "1.3.0"
)

// TestBreaks reads archives of a producer in before/ and after/, and its consumer in use/. Their comments list what breaks.
func TestBreaks(t *testing.T) {
	for _, name := range []string{"terraform", "actions", "gitlab", "helm"} {
		archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		consumer := readFolder(t, archive, "use", formats.All()...)
		for _, published := range Publications("github.com/"+producer, producer, readFolder(t, archive, "before", formats.All()...)) {
			for _, site := range sitesOf(published.Artifact, consumer) {
				unit := Unit{published, site.Subpath}
				changes := Compare(interfaceIn(t, archive, "before", unit), interfaceIn(t, archive, "after", unit))
				arrives := func(site Site) report.Arrival { return Arrives(site.Reference, released) }
				got = append(got, describeBreaks(Release{Unit: unit}.Breaks(changes, []Site{site}, arrives))...)
			}
		}
		slices.Sort(got)
		if diff := cmp.Diff(string(archive.Comment), strings.Join(got, "")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func readFolder(t *testing.T, archive *txtar.Archive, folder string, formats ...dep.Format) []dep.File {
	all, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	var paths []string
	for _, file := range archive.Files {
		if name, ok := relative(folder, file.Name); ok {
			paths = append(paths, name)
		}
	}
	files, err := fs.Sub(all, folder)
	if err != nil {
		t.Fatal(err)
	}
	loader := load.Loader{Formats: formats}
	return loader.Files(files, loader.Select(paths), nil, nil).Read
}

func interfaceIn(t *testing.T, archive *txtar.Archive, folder string, unit Unit) Interface {
	format := formats.Interface(unit.Type)
	format.Match = unit.Defines
	var members []dep.Member
	for _, file := range readFolder(t, archive, folder, format) {
		members = append(members, file.Members...)
	}
	return NewInterface(unit.Type, members)
}

func sitesOf(artifact dep.Artifact, files []dep.File) (sites []Site) {
	for _, file := range files {
		for _, ref := range file.References {
			if ref.Canonical() == artifact.Canonical() {
				needed := slices.DeleteFunc(slices.Clone(files), func(other dep.File) bool { return !Needs(ref, other.Path) })
				sites = append(sites, Sites(dep.Use{Reference: ref}, needed)...)
			}
		}
	}
	return sites
}

func describeBreaks(findings []report.Finding, gaps []report.Gap) (lines []string) {
	for _, finding := range findings {
		change, _ := finding.Detail.(report.Break)
		for _, row := range finding.Reach {
			parts := []string{fmt.Sprintf("%s:%d %s %s at %s", row.At.File, row.At.Line, change.Kind, change.Name, row.Arrives)}
			for _, use := range row.Uses {
				parts = append(parts, fmt.Sprintf("%s:%d", filepath.Base(use.File), use.Line))
			}
			lines = append(lines, strings.Join(parts, ", ")+"\n")
		}
	}
	for _, gap := range gaps {
		lines = append(lines, fmt.Sprintf("%s:%d gap: %s\n", gap.At.File, gap.At.Line, gap.Reason))
	}
	return lines
}
