package nuget

import (
	"errors"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tree"
)

// readLock joins the tables of all the target frameworks. Entries of the type Project are the solution's own.
func readLock(b *lockfile.Builder) error {
	root, err := jsondoc.Parse(b.Text)
	if err != nil {
		return err
	}
	b.CheckVersion(root.Get("version"), 3)
	targets := root.Get("dependencies")
	if !targets.Is(tree.Map) {
		return errors.New("it has no dependencies: run `dotnet restore --force-evaluate`")
	}
	feeds := readFeeds(b.Source)
	project := dep.Importer{Dir: "."}
	indexes := map[string]map[string]int32{}
	for _, target := range targets.Entries() {
		// A table for one runtime, as in net8.0/linux-x64, holds only what differs from the framework's.
		framework, _, _ := strings.Cut(target.Key, "/")
		if indexes[framework] == nil {
			indexes[framework] = map[string]int32{}
		}
		for _, entry := range target.Value.Entries() {
			index := addEntry(b, entry, feeds)
			indexes[framework][strings.ToLower(entry.Key)] = index
			need := b.Need(entry.Key, requested(entry), index, dep.Production)
			if entry.Value.Get("type").Text() == "Direct" && !slices.Contains(project.Needs, need) {
				project.Needs = append(project.Needs, need)
			}
		}
		connect(b, target.Value, indexes[framework])
	}
	b.Lock.Importers = []dep.Importer{project}
	return nil
}

// requested writes the range "[1.0.0, )" as a project does.
func requested(entry tree.Field) string {
	text := entry.Value.Get("requested").Text()
	if minimum, isOpen := strings.CutSuffix(text, ", )"); isOpen && strings.HasPrefix(minimum, "[") {
		return minimum[1:]
	}
	return text
}

func addEntry(b *lockfile.Builder, entry tree.Field, feeds feeds) int32 {
	version := entry.Value.Get("resolved")
	if entry.Value.Get("type").Text() == "Project" {
		return dep.Local
	}
	if version.Text() == "" {
		b.Missing(entry.Line)
		return dep.Local
	}
	index := b.Add(entry.KeyToken(), version.Token(), dep.Package{Name: entry.Key, Version: version.Text(), Origin: feeds.originOf(entry.Key)})
	b.Describe(index, "", "sha512-"+entry.Value.Get("contentHash").Text())
	return index
}

func connect(b *lockfile.Builder, entries *tree.Node, indexes map[string]int32) {
	for _, entry := range entries.Entries() {
		for _, need := range entry.Value.Get("dependencies").Entries() {
			if to, ok := indexes[strings.ToLower(need.Key)]; ok {
				b.Connect(indexes[strings.ToLower(entry.Key)], to)
			}
		}
	}
}
