package npm

import (
	"errors"
	"iter"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/npmspec"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

// descriptor is a request in Yarn's lockfiles: the name in the manifest, and what it asks for.
type descriptor struct {
	written string
	npmspec.Spec
}

func readYarn(b *lockfile.Builder) error {
	if isBerry(b.Text) {
		return readBerry(b)
	}
	if err := yamldoc.CheckMarks(b.Text); err != nil {
		return err
	}
	root, err := yamldoc.ScanIndented(b.Text, 0, true)
	switch {
	case err != nil:
		return err
	case len(root.Entries()) == 0 && (root.Kind != tree.Null || !strings.Contains(b.Text, "yarn lockfile v1")):
		return errors.New("it has neither entries nor Yarn's header: run `yarn install` to fill it")
	}
	readYarnClassic(b, root.Entries())
	return nil
}

// readYarnClassic reads Yarn 1's lockfile, which leaves the workspaces out.
func readYarnClassic(b *lockfile.Builder, entries []tree.Field) {
	b.Reserve(len(entries))
	answers, indexes := make(map[descriptor]int32, 2*len(entries)), make([]int32, len(entries))
	last := ""
	for i, entry := range entries {
		indexes[i] = addClassicEntry(b, entry)
		for name, value := range descriptors(entry.Key) {
			spec := npmspec.Parse(name, value)
			answers[descriptor{name, spec}], last = indexes[i], name+"@"
			b.Offer(name, spec.Range, indexes[i])
		}
	}
	for i, entry := range entries {
		for request := range npmRequests(entry.Value) {
			if to, ok := answers[descriptor{request.Key, npmspec.Parse(request.Key, request.Value.Text())}]; ok {
				b.Connect(indexes[i], to)
			} else if request.Key+"@" > last {
				// A workspace has no entry either. Entries are sorted, so it is the end that a cut loses.
				b.Missing(request.Line)
			}
		}
	}
}

func addClassicEntry(b *lockfile.Builder, entry tree.Field) int32 {
	var source npmspec.Spec
	for name, value := range descriptors(entry.Key) {
		// Where a resolution has joined an alias or address to plain ranges, that says what is installed.
		if spec := npmspec.Parse(name, value); source.Name == "" || spec.Name != name || spec.Origin != dep.Registry || spec.Local {
			source = spec
		}
	}
	version := entry.Value.Get("version").Text()
	if version == "" {
		b.Missing(entry.Line)
	}
	if isFolder(source) || version == "" {
		return dep.Local
	}
	index := b.Add(firstDescriptorName(entry), entry.Value.Get("version").Token(), dep.Package{Name: source.Name, Version: version, Origin: source.Origin})
	describeNPMEntry(b, index, entry.Value)
	return index
}

// firstDescriptorName is the name that an entry's key starts with.
func firstDescriptorName(entry tree.Field) tree.Token {
	key := entry.KeyToken().TrimPrefix(`"`)
	name, _ := npmspec.Split(key.Text)
	return key.Prefix(name)
}

// descriptors yields the name and value of each request in an entry's key.
func descriptors(key string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for text := range strings.SplitSeq(key, ",") {
			if !yield(npmspec.Split(strings.Trim(text, ` "`))) {
				return
			}
		}
	}
}

func isBerry(lock string) bool {
	return strings.HasPrefix(lock, "__metadata:") || strings.Contains(lock, "\n__metadata:") || strings.Contains(lock, "\n\"__metadata\":")
}
