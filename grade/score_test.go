package main

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/fixtures"
)

func TestEachKindOfFaultLowersItsFigureAndFails(t *testing.T) {
	truth, err := fixtures.ReadTruth()
	if err != nil {
		t.Fatal(err)
	}
	first := func(change func(*fixtures.Row)) []fixtures.Row {
		changed := slices.Clone(truth.References)
		change(&changed[0])
		return changed
	}
	with := func(extra fixtures.Row) []fixtures.Row { return append(slices.Clone(truth.References), extra) }
	for name, test := range map[string]struct {
		reported []fixtures.Row
		lowered  string
	}{
		"the truth":      {truth.References, ""},
		"nothing":        {nil, "recall"},
		"a miss":         {truth.References[1:], "recall"},
		"an unlisted":    {with(fixtures.Row{Name: "invented"}), "precision"},
		"a repeat":       {with(truth.References[0]), "precision"},
		"a trap":         {with(truth.Traps[0]), "precision traps"},
		"a lost caret":   {first(func(r *fixtures.Row) { r.Spec += "0" }), "specs"},
		"a wrong lock":   {first(func(r *fixtures.Row) { r.Resolved += "0" }), "specs"},
		"another type":   {first(func(r *fixtures.Row) { r.Type = "other" }), "recall precision"},
		"a shifted line": {first(func(r *fixtures.Row) { r.Line++ }), "recall precision"},
	} {
		result := scoreOf(truth, test.reported)
		var lowered []string
		for i, figure := range []share{result.recall, result.precision, result.traps, result.specs} {
			if figure.good < figure.all {
				lowered = append(lowered, []string{"recall", "precision", "traps", "specs"}[i])
			}
		}
		g := grader{out: io.Discard}
		g.verdict(name, result.String(), result.faults)
		if got := strings.Join(lowered, " "); got != test.lowered || g.failed != (test.lowered != "") {
			t.Errorf("%s: lowered %q and failed is %v, want %q lowered", name, got, g.failed, test.lowered)
		}
	}
}

func TestCompareWantsEveryRowAndNoOther(t *testing.T) {
	found, faults := compare(distinct([]string{"b", "a"}), distinct([]string{"c", "b", "b"}))
	if found != (share{1, 2}) || !slices.Equal(faults, []string{"missed: a", "extra: c"}) {
		t.Errorf("got %v, %q", found, faults)
	}
}

func TestANearMissIsNotAHundredPercent(t *testing.T) {
	if got := (share{9999, 10000}).String(); got != "9999/10000 (99.9%)" {
		t.Error(got)
	}
}
