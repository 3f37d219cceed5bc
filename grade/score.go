package main

import (
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/fixtures"
)

// share is so many out of so many.
type share struct{ good, all int }

func (s share) String() string {
	if s.all == 0 {
		return "0/0"
	}
	// Rounding down keeps a near miss from reading as 100%.
	return fmt.Sprintf("%d/%d (%.1f%%)", s.good, s.all, float64(1000*s.good/s.all)/10)
}

// score is how a list of references compares with the truth.
type score struct {
	recall, precision, traps, specs share
	faults                          []string
}

func (s score) String() string {
	return fmt.Sprintf("recall %s  precision %s  traps %s  specs %s", s.recall, s.precision, s.traps, s.specs)
}

// place is what makes two rows one reference, whatever their versions.
func place(row fixtures.Row) fixtures.Row {
	row.Spec, row.Resolved = "", ""
	return row
}

// scoreOf counts any row outside the truth against precision, a repeated one too.
func scoreOf(truth fixtures.Truth, reported []fixtures.Row) score {
	s := score{recall: share{all: len(truth.References)}, precision: share{all: len(reported)}, traps: share{all: len(truth.Traps)}}
	left := slices.Clone(reported)
	for _, want := range truth.References {
		i := slices.IndexFunc(left, func(row fixtures.Row) bool { return place(row) == place(want) })
		if i < 0 {
			s.fault("missed", want)
			continue
		}
		s.recall.good, s.precision.good, s.specs.all = s.recall.good+1, s.precision.good+1, s.specs.all+1
		if left[i] == want {
			s.specs.good++
		} else {
			s.fault(fmt.Sprintf("altered to %q (resolved %q)", left[i].Spec, left[i].Resolved), want)
		}
		left = slices.Delete(left, i, i+1)
	}
	for _, trap := range truth.Traps {
		if slices.ContainsFunc(left, func(row fixtures.Row) bool { return place(row) == trap }) {
			s.fault("fell for", trap)
		} else {
			s.traps.good++
		}
	}
	for _, row := range left {
		s.fault("extra", row)
	}
	return s
}

func (s *score) fault(what string, row fixtures.Row) {
	s.faults = append(s.faults, fmt.Sprintf("%s: %s %s:%d %s %s %q (resolved %q)",
		what, row.Repository, row.File, row.Line, row.Type, row.Name, row.Spec, row.Resolved))
}
