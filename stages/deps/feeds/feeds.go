// Package feeds loads the lists that are fetched whole beside OSV's records, so that nothing about a repository is sent.
package feeds

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/internal/text"
)

// Feed is one list.
type Feed struct {
	// Name is shown to people, and keys the store.
	Name string
	// URL is its publisher's address, and Path is where a mirror has it.
	URL, Path string
	// Patterns fit the names under which people save it.
	Patterns []string
	// read parses all of it before anything is stored.
	read func(text string) (content, error)
}

// content is a feed that has been read. Its date is zero if it gives none.
type content struct {
	asOf    time.Time
	records int
	save    func(context.Context, *store.Store, report.Coverage) error
}

// All lists the feeds.
func All() []Feed { return []Feed{kev(), epss(), endOfLife()} }

// maxSize bounds a feed, packed or unpacked.
const maxSize = 256 << 20

// Load stores the feed, unless the store's copy is newer. A feed that gives no date counts as from undated.
func (f Feed) Load(ctx context.Context, db *store.Store, from io.Reader, undated time.Time) (report.Coverage, error) {
	read, err := f.parse(from)
	if err != nil {
		return report.Coverage{}, fmt.Errorf("the stored %s data was not changed: %w", f.Name, err)
	}
	loaded := report.Coverage{Ecosystem: f.Name, Records: read.records, AsOf: read.asOf}
	if loaded.AsOf.IsZero() {
		loaded.AsOf = undated
	}
	stored, err := db.Feeds(ctx)
	if i := slices.IndexFunc(stored, func(c report.Coverage) bool { return c.Ecosystem == f.Name && c.AsOf.After(loaded.AsOf) }); i >= 0 {
		return stored[i], err
	}
	return loaded, errors.Join(err, read.save(ctx, db, loaded))
}

func (f Feed) parse(from io.Reader) (content, error) {
	whole, err := textOf(io.LimitReader(from, maxSize))
	if err != nil {
		return content{}, err
	}
	read, err := f.read(whole)
	if err == nil && read.records == 0 {
		return read, errors.New("it has no records")
	}
	return read, err
}

// Import loads each feed that lies in a folder, or in a folder within it. Of several copies it takes the last by name.
// A name in only keeps it to that one file.
func Import(ctx context.Context, db *store.Store, folder fs.FS, only string) ([]report.Coverage, error) {
	var loaded []report.Coverage
	var failures error
	for _, feed := range All() {
		names := feed.copiesIn(folder, only)
		if len(names) == 0 {
			continue
		}
		name := slices.MaxFunc(names, func(a, b string) int { return strings.Compare(path.Base(a), path.Base(b)) })
		one, err := feed.loadFile(ctx, db, folder, name)
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", name, err))
			continue
		}
		loaded = append(loaded, one)
	}
	return loaded, failures
}

var datePattern = text.LazyRegexp(`\d{4}-\d\d-\d\d`)

// firstDate is zero for a text that holds none.
func firstDate(text string) time.Time {
	day, _ := time.Parse(time.DateOnly, datePattern().FindString(text))
	return day
}

func (f Feed) copiesIn(folder fs.FS, only string) []string {
	var names []string
	for _, pattern := range f.Patterns {
		// The patterns are valid.
		here, _ := fs.Glob(folder, pattern)
		below, _ := fs.Glob(folder, "*/"+pattern)
		names = slices.Concat(names, here, below)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		info, err := fs.Stat(folder, name)
		return err == nil && info.IsDir() || only != "" && name != only || strings.HasSuffix(name, "_schema.json")
	})
}

func (f Feed) loadFile(ctx context.Context, db *store.Store, folder fs.FS, name string) (report.Coverage, error) {
	file, err := folder.Open(name)
	if err != nil {
		return report.Coverage{}, err
	}
	defer file.Close()
	return f.Load(ctx, db, file, firstDate(path.Base(name)))
}

// textOf reads all of a feed, unpacked if it is packed.
func textOf(from io.Reader) (string, error) {
	saved, err := io.ReadAll(from)
	if err == nil && bytes.HasPrefix(saved, []byte("\x1f\x8b")) {
		var unpacked io.Reader
		if unpacked, err = gzip.NewReader(bytes.NewReader(saved)); err == nil {
			saved, err = io.ReadAll(io.LimitReader(unpacked, maxSize))
		}
	}
	if len(saved) >= maxSize {
		return "", fmt.Errorf("it is over the limit of %d MiB", maxSize>>20)
	}
	return text.Decode(string(saved)).Text, err
}
