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
	// Commit is empty where there are no facts: for a repository that was never read, or that has left its forge.
	Commit      string
	CommittedAt time.Time
	// ReadAt is when the facts were last found true. Live says that the remote itself was asked then, and no clone of it.
	ReadAt time.Time
	Live   bool
	// Listing is the key of the organisation or group that it was found in; empty for none.
	Listing string
	Lapse   Lapse
	Recipe
}

// Recipe is all that decides a snapshot's facts, beside its commit.
type Recipe struct {
	// Readers is the formats.Generation of the release that read the files.
	Readers int
	// Filter marks the exclusions that were applied, and is empty for none.
	Filter string
}

// HasFacts reports whether a snapshot goes with the head.
func (h Head) HasFacts() bool { return h.Commit != "" }

// IsGone reports whether the head only records that a repository has left its forge.
func (h Head) IsGone() bool { return !h.HasFacts() && h.Lapse.Cause == "" }

// IsUnpushed reports whether the head's commit may be one person's alone.
func (h Head) IsUnpushed() bool { return h.Lapse.Cause == Unpushed }

// Departure is the head that removes this repository. It is dated when the repository went missing, so any later look
// at the remote outweighs it. For one that was never read here it is not Live, and so removes nobody's facts.
func (h Head) Departure(at time.Time) Head {
	return Head{Identity: h.Identity, Name: h.Name, CommittedAt: at, ReadAt: at, Live: h.HasFacts()}
}

// Supersedes reports whether h should replace the stored head. A later look at the remote itself
// settles it, even after a forced push to an earlier commit. Otherwise the later commit wins, and a tie changes nothing.
func (h Head) Supersedes(stored Head, now time.Time) bool {
	switch {
	case !h.HasFacts():
		return h.supersedesWithoutFacts(stored)
	case !stored.HasFacts() && !stored.IsGone():
		return true
	case h.IsUnpushed() != stored.IsUnpushed():
		return stored.IsUnpushed()
	case h.Commit == stored.Commit:
		return h.improves(stored.Recipe)
	case h.Live && h.ReadAt.After(stored.ReadAt), h.corrects(stored, now):
		return true
	case stored.Overrules(h, now), h.isMisdated():
		return false
	case stored.isMisdated():
		return h.ReadAt.After(stored.ReadAt)
	default:
		return h.CommittedAt.After(stored.CommittedAt)
	}
}

func (h Head) supersedesWithoutFacts(stored Head) bool {
	if stored.HasFacts() {
		return h.IsGone() && h.Live && h.ReadAt.After(stored.ReadAt)
	}
	return h.IsGone() != stored.IsGone() && !h.ReadAt.Before(stored.ReadAt)
}

// improves reports whether a recipe gives a better reading of the same commit: by newer readers, or without exclusions.
func (r Recipe) improves(stored Recipe) bool {
	return r.Readers > stored.Readers || r.Readers == stored.Readers && r.Filter == "" && stored.Filter != ""
}

// Overrules reports whether h is a look at the remote itself that came after the other head was read.
func (h Head) Overrules(other Head, now time.Time) bool {
	return h.Live && h.ReadAt.After(other.ReadAt) && !h.isFromFuture(now)
}

// isMisdated reports whether the commit is dated after it was read, so that its date says nothing of its order.
func (h Head) isMisdated() bool { return h.CommittedAt.After(h.ReadAt.Add(time.Minute)) }

func (h Head) isFromFuture(now time.Time) bool { return h.ReadAt.After(now.Add(time.Hour)) }

// corrects reports whether the stored head was written by a clock that ran ahead.
// Only a head from a listing can tell, because the forge's own clock dates it.
func (h Head) corrects(stored Head, now time.Time) bool {
	return h.Live && h.Listing != "" && stored.isFromFuture(now) && !h.isFromFuture(now)
}

// Renews gives the stored head with what h adds about the same commit, a later look or a lapse, and whether it added anything.
func (h Head) Renews(stored Head, now time.Time) (Head, bool) {
	if h.Commit != stored.Commit || h.IsGone() || stored.IsGone() || h.IsUnpushed() != stored.IsUnpushed() {
		return stored, false
	}
	if h.Lapse.Cause != "" && !h.IsUnpushed() {
		if h.Lapse.Cause == stored.Lapse.Cause || !h.Lapse.Since.After(stored.ReadAt) || !h.Lapse.Since.After(stored.Lapse.Since) {
			return stored, false
		}
		stored.Lapse = h.Lapse
		return stored, true
	}
	isLater := h.ReadAt.After(stored.ReadAt)
	if stored.Lapse.Cause != "" && !stored.IsUnpushed() {
		// Only the remote itself can show that a lapse is over.
		isLater = h.Live && h.ReadAt.After(stored.Lapse.Since)
	}
	if !isLater && !h.corrects(stored, now) {
		return stored, false
	}
	stored.ReadAt, stored.Live, stored.Lapse = h.ReadAt, h.Live, h.Lapse
	stored.Listing = WiderListing(h.Listing, stored.Listing)
	return stored, true
}

// Row is a team's row for one repository. The zero value stands for none.
type Row struct {
	Head
	// Revision counts the writes to the row, so that a writer can tell whether another came first.
	Revision int64
}

// ErrOvertaken says that another writer changed a row after it was read.
var ErrOvertaken = errors.New("another push came first")
