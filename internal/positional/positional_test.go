package positional_test

import (
	"bytes"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/google/go-cmp/cmp"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/positional"
)

type (
	keyed = map[int]any
	array = []any
)

func encode(tb testing.TB, value any) []byte {
	stored, err := cbor.Marshal(value)
	if err != nil {
		tb.Fatal(err)
	}
	return stored
}

// oldFacts has every array that version 0.1.0 stored.
func oldFacts() keyed {
	span, need, mention := array{70_000, 300, 4}, array{"n", "^1", -1, 1, true}, array{2, "m", "f", 9}
	reference := keyed{1: "t", 2: "r\xff", 5: span}
	return keyed{
		1: array{reference},
		2: keyed{1: "t", 2: array{array{"p", "1", span, 1, 2, array{0}}}, 3: array{array{"d", "i", array{need}}, array{".", "", nil}}, 4: array{need}},
		6: array{keyed{6: array{mention}}}, 7: array{mention}, 9: array{array{"*", array{"@a"}}}, 24: array{keyed{1: "o", 3: reference}},
	}
}

func expectMigrated[T any](t *testing.T, migrate positional.Migration, old any, want T) {
	t.Helper()
	stored, err := migrate(encode(t, old))
	if err != nil {
		t.Fatal(err)
	}
	var got T
	if err := dep.Decode(stored, &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	current := encode(t, want)
	if again, err := migrate(current); err != nil || !bytes.Equal(again, current) {
		t.Errorf("a keyed value was changed: %v", err)
	}
}

func TestEveryFieldOfTheFactsSurvives(t *testing.T) {
	span := dep.Span{Line: 70_000, Column: 300, EndColumn: 4}
	needs := []dep.Need{{Name: "n", Spec: "^1", Package: dep.Local, Scope: dep.Development, Forced: true}}
	mentions := []dep.Mention{{Kind: dep.Output, Name: "m", File: "f", Line: 9}}
	reference := dep.Reference{Artifact: dep.Artifact{Type: "t", Name: "r\xff"}, Span: span}
	expectMigrated(t, positional.Reference(), keyed{1: "t", 2: "r\xff", 5: array{70_000, 300, 4}}, reference)
	expectMigrated(t, positional.Facts(), oldFacts(), dep.Facts{
		References: []dep.Reference{reference},
		Lock: &dep.Lock{
			Type:      "t",
			Packages:  []dep.Package{{Name: "p", Version: "1", Span: span, Scope: dep.Development, Origin: dep.URL, Needs: []int32{0}}},
			Importers: []dep.Importer{{Dir: "d", Name: "i", Needs: needs}, {Dir: "."}},
			Offers:    needs,
		},
		Calls: []dep.Call{{Names: mentions}}, Reads: mentions,
		Owners:    []dep.Ownership{{Pattern: "*", Owners: []string{"@a"}}},
		Overrides: []dep.Override{{Of: "o", With: reference}},
	})
}

func TestEveryRangeOfAnAdvisorySurvives(t *testing.T) {
	old, ranges := array{array{"1", "2", 2}}, []advisory.Range{{From: "1", To: "2", End: advisory.LastAffected}}
	want := advisory.Advisory{ID: "A", Entries: []advisory.Entry{{Ranges: ranges, Releases: ranges}}}
	expectMigrated(t, positional.Advisory(), keyed{1: "A", 8: array{keyed{2: old, 6: old}}}, want)
}

func TestAValueThatIsCutShortIsRefused(t *testing.T) {
	stored := encode(t, oldFacts())
	for size := range len(stored) {
		if _, err := positional.Facts()(stored[:size]); err == nil {
			t.Errorf("%d of %d bytes were accepted", size, len(stored))
		}
	}
}

func FuzzWellFormedCBORStaysWellFormed(f *testing.F) {
	f.Add(encode(f, oldFacts()))
	f.Fuzz(func(t *testing.T, stored []byte) {
		migrated, err := positional.Facts()(stored)
		if err == nil && cbor.Wellformed(stored) == nil && cbor.Wellformed(migrated) != nil {
			t.Errorf("%x became %x", stored, migrated)
		}
	})
}
