// Package share holds the nouns of repositories that have no checkout here: those read from a forge, and those that a team shares.
package share

import (
	"errors"
	"time"
)

// Head says which state of a repository's default branch some facts describe.
type Head struct {
	// Identity is host/owner/name, and Name its short form.
	Identity, Name string
	// Commit is empty for a repository that has left its forge, which it did at CommittedAt.
	Commit      string
	CommittedAt time.Time
	// ReadAt is when the facts were last found true. Live says that the remote itself was asked then, and no clone of it.
	ReadAt time.Time
	Live   bool
	// Listing is the key of the organisation or group that it was found in; empty for none.
	Listing string
	Recipe
}

// Recipe is all that decides a snapshot's facts, beside its commit.
type Recipe struct {
	// Readers grows with every release that reads files differently.
	Readers int
	// Filter marks the exclusions that were applied, and is empty for none.
	Filter string
}

// IsGone reports whether the head only records that a repository has left its forge.
func (h Head) IsGone() bool { return h.Commit == "" }

// Supersedes reports whether h's facts should replace those that are held. A later look at the remote itself
// settles it, even after a forced push to an earlier commit. Otherwise the later commit wins, and a tie changes nothing.
func (h Head) Supersedes(held Head) bool {
	switch {
	case h.Commit == held.Commit:
		return !h.IsGone() && h.Recipe != held.Recipe && h.Readers >= held.Readers
	case h.Live && h.ReadAt.After(held.ReadAt):
		return true
	case h.Live && held.Live && h.ReadAt.Before(held.ReadAt):
		return false
	default:
		return h.CommittedAt.After(held.CommittedAt)
	}
}

// Renews gives the held head as of h's later look at the same commit, and whether it was later.
func (h Head) Renews(held Head) (Head, bool) {
	if h.Commit != held.Commit || h.IsGone() || !h.ReadAt.After(held.ReadAt) {
		return held, false
	}
	if held.ReadAt, held.Live = h.ReadAt, h.Live; h.Listing != "" {
		held.Listing = h.Listing
	}
	return held, true
}

// Held is a team's row for one repository. The zero value stands for none.
type Held struct {
	Head
	// Revision counts the writes to the row, so that a writer can tell whether another came first.
	Revision int64
}

// ErrOvertaken says that another writer changed a row after it was read.
var ErrOvertaken = errors.New("another push came first")
