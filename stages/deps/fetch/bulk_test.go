package fetch_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/remote/osv/osvtest"
	"github.com/blastradius/blastradius/stages/deps/fetch"
)

func TestImportCoversEveryNameOfItsEcosystem(t *testing.T) {
	w := newWorld(t)
	folder := archive(record("A", 1, "a"), record("B", 3, "b"), osvtest.Withdrawn(record("W", 2, "a")))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(record("B", 4, "c"))
	folder["npm/B.json"] = &fstest.MapFile{Data: []byte(wide)}
	folder["npm/._B.json"] = &fstest.MapFile{Data: []byte("\x00\x05")}
	folder["GitHub%20Actions/C.json"] = &fstest.MapFile{Data: []byte(osvtest.Record("C", day(2), "GitHub Actions", "2", "o/r"))}
	w.mustImport(folder, fetch.Loaded{Ecosystem: "GitHub Actions", Records: 1}, npmLoaded(2, 4))
	w.expect(offline(11), npm("a", "b", "c", "clean"), "a:A c:B")
	w.expect(offline(12), npm("a"), "a:A", "8 days old")
	w.expect(offline(4), []dep.Reference{{Artifact: dep.Artifact{Type: ecosystem.GoModule, Name: "a"}}}, "", "!covers 1 package")
	w.expect(w.online(5), npm("a"), "a:A")
	w.expectRequests()
}

func TestLooseRecordsCoverNoName(t *testing.T) {
	w := newWorld(t)
	for modified := range 2 {
		w.mustImport(fstest.MapFS{"npm/A.json": {Data: []byte(record("A", 1+modified, "a"))}}, fetch.Loaded{Ecosystem: "npm", Records: 1})
		w.expect(offline(2), npm("a", "b"), "a:A", "!covers 2 packages")
	}
}

func TestOnlyANewerArchiveRemoves(t *testing.T) {
	w := newWorld(t)
	refs := npm("a", "b", "c")
	w.mustImport(archive(record("A", 2, "a"), record("B", 2, "b")), npmLoaded(2, 2))
	w.mustImport(archive(record("A", 1, "c")), npmLoaded(2, 2))
	w.mustImport(fstest.MapFS{"npm/C.json": {Data: []byte(record("C", 3, "c"))}}, npmLoaded(3, 2))
	w.expect(offline(3), refs, "a:A b:B c:C")
	w.mustImport(archive(record("A", 4, "b")), npmLoaded(1, 4))
	w.expect(offline(4), refs, "b:A")
}

func TestImportKeepsWhatALaterLookupFound(t *testing.T) {
	w := newWorld(t, record("OLD", 1, "a"), record("NEW", 4, "a"))
	w.expect(w.online(5), npm("a"), "a:NEW a:OLD")
	w.mustImport(archive(record("B", 3, "b"), record("NEW", 2, "b")), npmLoaded(3, 3))
	if result := w.expect(offline(5), npm("a"), "a:NEW a:OLD"); !result.AsOf.Equal(day(5)) {
		t.Errorf("as of %v, want the time of the lookup", result.AsOf)
	}
}

func TestBadImportChangesNothing(t *testing.T) {
	good := osvtest.Archive(record("B", 5, "a"))
	for want, folder := range map[string]fstest.MapFS{
		"no folder with the name of an ecosystem": {"all.zip": {Data: good}},
		"cut short or damaged":                    {"npm/all.zip": {Data: good[:len(good)/2]}},
		"C.json: not an OSV record":               {"npm/all.zip": {Data: good}, "npm/C.json": {Data: []byte(`{"id": "C", "aff`)}},
		"no record for this":                      archive(osvtest.Record("P", day(5), "PyPI", "2", "a")),
		"npm advisories were not":                 archive(),
		"age is not known":                        archive(osvtest.Record("B", time.Time{}, "npm", "2.0.0", "a")),
	} {
		t.Run(want, func(t *testing.T) {
			w := newWorld(t)
			w.mustImport(archive(record("A", 1, "a")), npmLoaded(1, 1))
			if _, err := fetch.Import(t.Context(), w.db, folder); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
			w.expect(offline(9), npm("a"), "a:A", "8 days old")
		})
	}
}

func TestSyncIsWholeThenIncremental(t *testing.T) {
	w := newWorld(t, record("A", 1, "a"), record("B", 1, "b"), record("C", 2, "c"))
	refs := npm("a", "b", "c", "d")
	w.mustImport(archive(record("C", 2, "c")), npmLoaded(1, 2))
	w.mustSync(3, 3)
	w.expectRequests("/bulk/npm/all.zip")

	late := osvtest.Record("LATE", day(2).Add(-time.Hour), "npm", "2.0.0", "d")
	w.server.Put(osvtest.Withdrawn(record("A", 4, "a")), late)
	w.server.Remove("B")
	w.mustSync(5, 3)
	w.expectRequests("/bulk/npm/A.json", "/bulk/npm/LATE.json", "/bulk/npm/modified_id.csv")
	w.expect(offline(5), refs, "b:B c:C d:LATE")

	w.mustSync(6, 3)
	w.expectRequests("/bulk/npm/modified_id.csv")

	w.mustSync(10, 2)
	w.expectRequests("/bulk/npm/all.zip")
	w.expect(offline(10), refs, "c:C d:LATE")
	w.expectAsked()
}

func TestFailedSyncKeepsItsAge(t *testing.T) {
	w := newWorld(t, record("A", 1, "a"), osvtest.Record("G", day(1), "Go", "2.0.0", "g"))
	w.mustSync(1, 1)
	w.server.Put(record("B", 2, "a"))
	w.server.Fail(osvtest.None, http.StatusForbidden)
	loaded, _, err := fetch.Sync(t.Context(), w.db, w.client, []ecosystem.Type{ecosystem.NPMPackage, ecosystem.GoModule}, day(3))
	if want := []fetch.Loaded{{Ecosystem: "Go", Records: 1, AsOf: day(3)}}; err == nil || !slices.Equal(loaded, want) {
		t.Errorf("got %v, %v; want %v and an error", loaded, err, want)
	}
	w.expect(offline(9), npm("a"), "a:A", "8 days old")

	w.server.Fail(osvtest.None, http.StatusNotFound)
	w.mustSync(3, 2)
}
