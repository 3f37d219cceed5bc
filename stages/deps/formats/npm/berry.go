package npm

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/npmspec"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

// berryLock is the lockfile of Yarn 2 and later.
type berryLock struct {
	*lockfile.Builder
	answers map[descriptor]int32
	named   map[string][]descriptor
	// requested are the descriptors that some entry asks for. The others come from resolutions and catalogs.
	requested map[descriptor]bool
}

func readBerry(b *lockfile.Builder) error {
	documents, err := yamldoc.ScanLockfile(b.Text, nil)
	for _, root := range documents {
		b.CheckVersion(root.Get("__metadata", "version"), 10)
		entries := slices.DeleteFunc(root.Entries(), func(entry tree.Field) bool { return entry.Key == "__metadata" })
		y := berryLock{b, make(map[descriptor]int32, 2*len(entries)), make(map[string][]descriptor, len(entries)), map[descriptor]bool{}}
		y.read(entries)
	}
	if err == nil && !slices.ContainsFunc(b.Lock.Importers, func(i dep.Importer) bool { return i.Dir == "." }) {
		b.Missing(strings.Count(b.Text, "\n"))
	}
	return err
}

func (y berryLock) read(entries []tree.Field) {
	y.Reserve(len(entries))
	indexes := make([]int32, len(entries))
	for i, entry := range entries {
		indexes[i] = y.addEntry(entry)
		describeRanges(y.Builder, indexes[i], entry.Value)
		for name, value := range descriptors(entry.Key) {
			d := berryDescriptor(name, value)
			y.answers[d], y.named[name] = indexes[i], append(y.named[name], d)
		}
		for _, request := range entry.Value.Get("dependencies").Entries() {
			y.requested[berryDescriptor(request.Key, request.Value.Text())] = true
		}
	}
	for i, entry := range entries {
		_, resolution := npmspec.Split(entry.Value.Get("resolution").Text())
		if dir, isWorkspace := strings.CutPrefix(resolution, "workspace:"); isWorkspace {
			y.addWorkspace(dir, entry.Value)
			continue
		}
		for _, request := range entry.Value.Get("dependencies").Entries() {
			targets, _ := y.find(request)
			for _, to := range targets {
				y.Connect(indexes[i], to)
			}
		}
	}
}

// berryDescriptor drops what Yarn adds to a manifest's value: "npm:" before a range, and "::" parameters.
func berryDescriptor(name, value string) descriptor {
	value, _, _ = strings.Cut(value, "::")
	if plain, ok := strings.CutPrefix(value, "npm:"); ok && !strings.Contains(plain, "@") {
		value = plain
	}
	return descriptor{name, npmspec.Parse(name, value)}
}

func (y berryLock) addEntry(entry tree.Field) int32 {
	source, version := berryDescriptor(npmspec.Split(entry.Value.Get("resolution").Text())), entry.Value.Get("version").Text()
	if source.Name == "" || version == "" {
		y.Missing(entry.Line)
		return dep.Local
	}
	if isFolder(source.Spec) {
		return dep.Local
	}
	// Its checksum is that of Yarn's own cache file, so it is no hash of the published package.
	return y.Add(firstDescriptorName(entry), entry.Value.Get("version").Token(), dep.Package{Name: source.Name, Version: version, Origin: source.Origin})
}

// find answers a request. One that a resolution or catalog rewrote has no entry, so its name decides.
func (y berryLock) find(request tree.Field) (targets []int32, rewritten bool) {
	if to, ok := y.answers[berryDescriptor(request.Key, request.Value.Text())]; ok {
		return []int32{to}, false
	}
	candidates := slices.DeleteFunc(slices.Clone(y.named[request.Key]), func(d descriptor) bool { return y.requested[d] })
	if len(candidates) == 0 {
		candidates = y.named[request.Key]
	}
	for _, d := range candidates {
		if !slices.Contains(targets, y.answers[d]) {
			targets = append(targets, y.answers[d])
		}
	}
	if len(targets) == 0 {
		y.Missing(request.Line)
	}
	return targets, true
}

// addWorkspace leaves scopes to the manifest, because the lockfile has all dependencies in one table.
func (y berryLock) addWorkspace(dir string, entry *tree.Node) {
	importer := dep.Importer{Dir: dir}
	for _, request := range entry.Get("dependencies").Entries() {
		targets, rewritten := y.find(request)
		spec := berryDescriptor(request.Key, request.Value.Text()).Range
		_, inherits := npmspec.Catalog(request.Value.Text())
		if inherits {
			spec = ""
			for _, d := range y.named[request.Key] {
				// A package may share the catalog's range, and then find has chosen another entry.
				if !slices.Contains(targets, y.answers[d]) {
					y.Offer(request.Key, d.Range, y.answers[d])
				}
			}
		}
		for _, to := range targets {
			need := y.Need(request.Key, spec, to, dep.Production)
			need.Forced = rewritten && !inherits
			importer.Needs = append(importer.Needs, need)
		}
	}
	y.Lock.Importers = append(y.Lock.Importers, importer)
}
