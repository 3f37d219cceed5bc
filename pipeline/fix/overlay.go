package fix

import (
	"io/fs"
	"maps"
	"slices"
	"sync"
	"testing/fstest"

	"github.com/blastradius/blastradius/internal/dep"
)

// overlay is a repository's files, with some changed in memory.
type overlay struct {
	base    fs.FS
	changed map[string]string
	// originals holds each file as it was first read for a change, to notice if someone edits it meanwhile.
	originals *sync.Map
}

func newOverlay(base fs.FS) overlay { return overlay{base: base, originals: new(sync.Map)} }

func (o overlay) holder(name string) fs.FS {
	if content, ok := o.changed[name]; ok {
		return fstest.MapFS{name: {Data: []byte(content)}}
	}
	if content, ok := o.originals.Load(name); ok {
		return fstest.MapFS{name: {Data: []byte(content.(string))}}
	}
	return o.base
}

// Open implements fs.FS.
func (o overlay) Open(name string) (fs.File, error) { return o.holder(name).Open(name) }

// Stat implements fs.StatFS.
func (o overlay) Stat(name string) (fs.FileInfo, error) { return fs.Stat(o.holder(name), name) }

// original is a file's content before any change. From the first call on, the overlay no longer reads that file from its base.
func (o overlay) original(name string) string {
	if content, ok := o.originals.Load(name); ok {
		return content.(string)
	}
	saved, err := fs.ReadFile(o.base, name)
	if err == nil {
		o.originals.Store(name, string(saved))
	}
	return string(saved)
}

// saved is a file's bytes; empty for one that is missing.
func (o overlay) saved(name string) string {
	if content, ok := o.changed[name]; ok {
		return content
	}
	return o.original(name)
}

func (o overlay) with(name, content string) overlay {
	if content != o.saved(name) {
		changed := map[string]string{}
		maps.Copy(changed, o.changed)
		changed[name] = content
		o.changed = changed
	}
	return o
}

func (o overlay) edited(edits []dep.Edit) overlay {
	byFile := map[string][]dep.Edit{}
	for _, edit := range edits {
		byFile[edit.File] = append(byFile[edit.File], edit)
	}
	for name, ofFile := range byFile {
		o = o.with(name, dep.ApplyEdits(o.saved(name), ofFile))
	}
	return o
}

// since lists the files that differ from an earlier overlay's.
func (o overlay) since(earlier overlay) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(o.changed)), func(name string) bool { return o.changed[name] == earlier.saved(name) })
}
