// Package report is what every pipeline returns and every reporter renders.
package report

import (
	"time"

	"github.com/blastradius/blastradius/internal/openvex"
)

// Report is the answer about one change.
type Report struct {
	// Findings are ranked, and nothing is cut.
	Findings []Finding
	// Ignored holds the findings that a repository's settings or a VEX statement set aside.
	Ignored []Ignored
	Gaps    []Gap
	Scope   Scope
	// Changes and Cleared are what a change does to the pins, and the findings that it ends. They need Scope.Base.
	Changes []PinChange
	Cleared []Finding
	// Trend is the number of open alerts on each day that the index was checked, oldest first.
	Trend []OpenAlerts
	// Verdict is set by pipeline.Gate alone, whatever the format.
	Verdict Verdict
}

// Scope says how much a report rests on.
type Scope struct {
	// Repositories names all that were examined, with findings or without.
	Repositories []string
	// Parts gives, for a repository of which only some files and folders were examined, their paths.
	Parts map[string][]string
	// Projects gives the names of the packages that each repository defines.
	Projects map[string][]string
	// Among counts the indexed repositories, where the index showed that only some needed examining.
	Among int
	// Pins counts the references and locked packages examined, and PinsIn those of each repository.
	Pins   int
	PinsIn map[string]int
	// Advisories counts the records fetched for those pins, whether they apply or not.
	Advisories int
	// AsOf is the age of the oldest advisory data used; zero when none was.
	AsOf time.Time
	// IndexedAt is when the index's oldest repository was read; zero when no index was used.
	IndexedAt time.Time
	// Base is the revision compared against, and Existing the findings left out because it has them too.
	Base     string
	Existing int
	// Owners lists all that the repositories' CODEOWNERS files name.
	Owners []string
	// Filter words the filter that was applied, and Filtered counts the findings that it left out.
	Filter   string
	Filtered int
}

// PinChange is one package whose versions a change moves. From is empty for one that it adds, and To for one that it removes.
type PinChange struct {
	At         Location
	Type, Name string
	From, To   []string
	Direct     bool
}

// OpenAlerts is one day's count.
type OpenAlerts struct {
	Day   time.Time
	Count int
}

// Verdict is the outcome of the gate.
type Verdict string

// The verdicts.
const (
	Pass       Verdict = "pass"
	Fail       Verdict = "fail"
	Incomplete Verdict = "incomplete"
)

// Location is a place in a repository. File is relative to it, with "/".
// Lines and columns start at 1, and 0 means not known. Columns count UTF-16
// code units, as SARIF does, and EndColumn is one past the last.
type Location struct {
	Repository        string
	File              string
	Line              int
	Column, EndColumn int
}

// StaleAfter is the age at which advisories, or a repository's rows, are reported as a gap.
const StaleAfter = 7 * 24 * time.Hour

// Ignored is a finding set aside, with the reason that its owner gave.
type Ignored struct {
	Finding Finding
	Reason  string
	// Statement is the VEX statement that set it aside; nil when the repository's settings did.
	Statement *openvex.Statement
	// New says that the change under examination added the setting. Every format names such a finding.
	New bool
}

// Applying counts the OSV records that reach at least one pin.
func (r Report) Applying() int {
	records := map[string]bool{}
	seen := map[*Flaw]bool{}
	for i := range r.Findings {
		flaw := r.Findings[i].Vulnerability().Flaw
		if seen[flaw] {
			continue
		}
		seen[flaw] = true
		for _, id := range flaw.Records {
			records[id] = true
		}
	}
	return len(records)
}
