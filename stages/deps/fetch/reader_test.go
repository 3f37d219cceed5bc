package fetch_test

import (
	"database/sql"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/remote/osv/osvtest"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/fetch"
)

// asEarlierReader marks all that is stored as migration 006 does.
func (w world) asEarlierReader() {
	w.Helper()
	db, err := sql.Open("sqlite", store.DataSource(w.path, time.Minute))
	if err != nil {
		w.Fatal(err)
	}
	defer db.Close()
	if _, err := db.ExecContext(w.Context(), "UPDATE advisories SET reader = 0; UPDATE bulk SET reader = 0"); err != nil {
		w.Fatal(err)
	}
	w.server.Requests()
}

func TestALookupFetchesAnEarlierReadersRecordsOnce(t *testing.T) {
	w := newWorld(t, record("A", 1, "a"))
	w.expect(w.online(2), npm("a"), "a:A")
	w.asEarlierReader()
	w.expect(offline(2), npm("a"), "a:A")
	w.expect(w.online(4), npm("a"), "a:A")
	w.expectRequests("/v1/querybatch", "/v1/vulns/A")
	w.expect(w.online(6), npm("a"), "a:A")
	w.expectRequests("/v1/querybatch")
}

func TestASyncTakesTheArchiveAgainAfterAnEarlierReader(t *testing.T) {
	w := newWorld(t, record("A", 1, "a"))
	w.mustSync(2, 1)
	w.asEarlierReader()
	w.mustSync(3, 1)
	w.expectRequests("/bulk/npm/all.zip")
	w.mustSync(4, 1)
	w.expectRequests("/bulk/npm/modified_id.csv")
}

func TestAnEcosystemThatWasNeverSyncedIsAGapUntilItIsFetched(t *testing.T) {
	w := newWorld(t, record("A", 1, "a"), osvtest.Record("C", day(1), "crates.io", "2.0.0", "c"))
	crate := []dep.Reference{{Artifact: dep.Artifact{Type: ecosystem.CargoCrate, Name: "c"}}}
	w.mustSync(2, 1)
	w.expect(offline(2), crate, "", "!no advisory data covers 1 package")
	if _, _, err := fetch.Sync(t.Context(), w.db, w.client, []ecosystem.Type{ecosystem.NPMPackage, ecosystem.CargoCrate}, day(3)); err != nil {
		t.Fatal(err)
	}
	w.expect(offline(3), crate, "c:C")
}

func TestTheAffectedCodeIsStored(t *testing.T) {
	for specific, want := range map[string][]advisory.Code{
		`{"imports":[{"path":"a/b","symbols":["T.M"],"goos":["windows"],"goarch":["arm"]},{"path":"a/c"}]}`: {
			{Path: "a/b", Symbols: []string{"T.M"}, Systems: []string{"windows"}, Architectures: []string{"arm"}}, {Path: "a/c"},
		},
		`{"affects":{"functions":["a::f"],"os":["linux"],"arch":[]},"affected_functions":null}`: {{Symbols: []string{"a::f"}, Systems: []string{"linux"}}},
		`{"affected_functions":["a::g"]}`:         {{Symbols: []string{"a::g"}}},
		`{"imports":[{"path":"a/b"},{"path":7}]}`: nil,
	} {
		t.Run(specific, func(t *testing.T) {
			w := newWorld(t)
			w.mustImport(archive(strings.Replace(record("A", 1, "a"), `"package"`, `"ecosystem_specific":`+specific+`,"package"`, 1)), npmLoaded(1, 1))
			stored := w.expect(offline(1), npm("a"), "a:A").ByArtifact[npm("a")[0].Artifact]
			if diff := cmp.Diff(want, stored[0].Entries[0].Code); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
