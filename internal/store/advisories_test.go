package store_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
)

func npmRecord(id string, names ...string) advisory.Record {
	record := advisory.Record{Stamp: advisory.Stamp{ID: id}}
	for _, name := range names {
		record.Advisories = append(record.Advisories, advisory.Advisory{Artifact: dep.Artifact{Type: ecosystem.NPMPackage, Name: name}, ID: id})
	}
	return record
}

func storeWithAdvisories(t *testing.T, update store.AdvisoryUpdate) (*store.Store, string) {
	path := filepath.Join(t.TempDir(), "index.db")
	db, err := store.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	if err := db.UpdateAdvisories(t.Context(), update); err != nil {
		t.Fatal(err)
	}
	return db, path
}

func expectAdvisoryCoverage(t *testing.T, db *store.Store, want ...report.Coverage) {
	t.Helper()
	got, err := db.AdvisoryCoverage(t.Context())
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestAdvisoryUpdateThatStopsHalfwayChangesNothing(t *testing.T) {
	asOf := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	db, _ := storeWithAdvisories(t, store.AdvisoryUpdate{
		Type: ecosystem.NPMPackage, Records: []advisory.Record{npmRecord("A", "a", "b"), npmRecord("WITHDRAWN")}, Bulk: &store.Bulk{AsOf: asOf},
	})
	err := db.UpdateAdvisories(t.Context(), store.AdvisoryUpdate{
		Type: ecosystem.NPMPackage, Gone: []string{"A"}, Bulk: &store.Bulk{AsOf: asOf.Add(time.Hour)},
		Records: []advisory.Record{npmRecord("B", "b"), npmRecord("C", "c"), npmRecord("TWICE", "z", "z")},
	})
	if err == nil {
		t.Fatal("the last row was not refused")
	}
	expectAdvisoryCoverage(t, db, report.Coverage{Ecosystem: "npm", Records: 1, AsOf: asOf})
	got, err := db.Advisories(t.Context(), ecosystem.NPMPackage, []string{"a", "b", "c"})
	if diff := cmp.Diff(npmRecord("A", "a", "b").Advisories, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestForgottenLookupLeavesNoTrace(t *testing.T) {
	db, path := storeWithAdvisories(t, store.AdvisoryUpdate{
		Type:    ecosystem.NPMPackage,
		Records: []advisory.Record{npmRecord("ID-hush", "hush", "hush-sibling"), npmRecord("OLD-hush"), npmRecord("B", "kept")},
		Lookups: []store.Lookup{{Spelling: "hush", Name: "hush"}, {Spelling: "hush/path", Name: "hush"}, {Spelling: "kept", Name: "kept"}},
	})
	expectAdvisoryCoverage(t, db, report.Coverage{Ecosystem: "npm", Records: 2, Names: 2})
	err := db.ForgetLookups(t.Context(), func(a dep.Artifact) bool { return a.Name == "hush" })
	if err := errors.Join(err, db.SetExclusionMark(t.Context(), "mark")); err != nil {
		t.Fatal(err)
	}
	expectAdvisoryCoverage(t, db, report.Coverage{Ecosystem: "npm", Records: 1, Names: 1})
	for _, file := range []string{path, path + "-wal"} {
		if content, err := os.ReadFile(file); err != nil || bytes.Contains(content, []byte("hush")) {
			t.Errorf("%s still holds the name (%v)", file, err)
		}
	}
}
