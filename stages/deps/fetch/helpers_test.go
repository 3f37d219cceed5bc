package fetch_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/remote/osv"
	"github.com/blastradius/blastradius/internal/remote/osv/osvtest"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/fetch"
)

func day(n int) time.Time { return time.Date(2025, 1, n, 0, 0, 0, 0, time.UTC) }

func record(id string, modified int, names ...string) string {
	return osvtest.Record(id, day(modified), "npm", "2.0.0", names...)
}

func npm(names ...string) []dep.Reference {
	refs := make([]dep.Reference, len(names))
	for i, name := range names {
		refs[i].Type, refs[i].Name = ecosystem.NPMPackage, name
	}
	return refs
}

func archive(records ...string) fstest.MapFS {
	return fstest.MapFS{"npm/all.zip": {Data: osvtest.Archive(records...)}}
}

func openStore(tb testing.TB) *store.Store {
	return openStoreAt(tb, filepath.Join(tb.TempDir(), "index.db"))
}

func openStoreAt(tb testing.TB, path string) *store.Store {
	db, err := store.Open(tb.Context(), path)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { db.Close() })
	return db
}

// world is an empty store and an OSV to ask.
type world struct {
	*testing.T
	path   string
	db     *store.Store
	server *osvtest.Server
	client *osv.Client
}

func newWorld(t *testing.T, records ...string) world {
	t.Parallel()
	server := osvtest.New(records...)
	t.Cleanup(server.Close)
	path := filepath.Join(t.TempDir(), "index.db")
	return world{t, path, openStoreAt(t, path), server, osv.New(server.Options())}
}

func (w world) online(now int) fetch.Request {
	return fetch.Request{Source: w.client, Now: day(now), MaxAge: 36 * time.Hour}
}

func offline(now int) fetch.Request { return fetch.Request{Now: day(now)} }

// expect takes the advisories as name:id, and a part of each gap's reason, after "!" for a decisive one.
func (w world) expect(request fetch.Request, refs []dep.Reference, advisories string, gaps ...string) fetch.Result {
	w.Helper()
	result, err := fetch.Advisories(w.Context(), w.db, request, slices.Values(refs))
	if err != nil {
		w.Fatal(err)
	}
	var got []string
	for artifact, list := range result.ByArtifact {
		for _, a := range list {
			got = append(got, artifact.Name+":"+a.ID)
		}
	}
	if slices.Sort(got); strings.Join(got, " ") != advisories {
		w.Errorf("advisories are %q, want %q", got, advisories)
	}
	if len(result.Gaps) != len(gaps) {
		w.Fatalf("gaps are %v, want %q", result.Gaps, gaps)
	}
	for i, gap := range result.Gaps {
		if part, decisive := strings.CutPrefix(gaps[i], "!"); gap.Decisive != decisive || !strings.Contains(gap.Reason, part) {
			w.Errorf("gap is %v, want %q", gap, gaps[i])
		}
	}
	return result
}

// expectRequests takes the paths since the last call, sorted.
func (w world) expectRequests(paths ...string) {
	w.Helper()
	var got []string
	for _, request := range w.server.Requests() {
		got = append(got, request.Path)
	}
	if slices.Sort(got); !slices.Equal(got, paths) {
		w.Errorf("requests are %q, want %q", got, paths)
	}
}

func (w world) expectAsked(names ...string) {
	w.Helper()
	if got := w.server.Asked(); !slices.Equal(got, names) {
		w.Errorf("asked about %q, want %q", got, names)
	}
}

func (w world) mustImport(folder fstest.MapFS, want ...fetch.Loaded) {
	w.Helper()
	if loaded, err := fetch.Import(w.Context(), w.db, folder); err != nil || !slices.Equal(loaded, want) {
		w.Fatalf("imported %v, %v; want %v", loaded, err, want)
	}
}

func (w world) mustSync(now, records int) {
	w.Helper()
	loaded, _, err := fetch.Sync(w.Context(), w.db, w.client, []ecosystem.Type{ecosystem.NPMPackage}, day(now))
	if want := []fetch.Loaded{npmLoaded(records, now)}; err != nil || !slices.Equal(loaded, want) {
		w.Fatalf("synced %v, %v; want %v", loaded, err, want)
	}
}

func npmLoaded(records, asOf int) fetch.Loaded {
	return fetch.Loaded{Ecosystem: "npm", Records: records, AsOf: day(asOf)}
}
