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

// Supersedes reports whether h should replace the head that is held. A later look at the remote itself
// settles it, even after a forced push to an earlier commit. Otherwise the later commit wins, and a tie changes nothing.
func (h Head) Supersedes(held Head, now time.Time) bool {
	switch {
	case !h.HasFacts():
		return h.supersedesWithoutFacts(held)
	case !held.HasFacts() && !held.IsGone():
		return true
	case h.IsUnpushed() != held.IsUnpushed():
		return held.IsUnpushed()
	case h.Commit == held.Commit:
		return h.improves(held.Recipe)
	case h.Live && h.ReadAt.After(held.ReadAt), h.corrects(held, now):
		return true
	case held.Overrules(h, now), h.isMisdated():
		return false
	case held.isMisdated():
		return h.ReadAt.After(held.ReadAt)
	default:
		return h.CommittedAt.After(held.CommittedAt)
	}
}

func (h Head) supersedesWithoutFacts(held Head) bool {
	if held.HasFacts() {
		return h.IsGone() && h.Live && h.ReadAt.After(held.ReadAt)
	}
	return h.IsGone() != held.IsGone() && !h.ReadAt.Before(held.ReadAt)
}

// improves reports whether a recipe gives a better reading of the same commit: by newer readers, or without exclusions.
func (r Recipe) improves(held Recipe) bool {
	return r.Readers > held.Readers || r.Readers == held.Readers && r.Filter == "" && held.Filter != ""
}

// Overrules reports whether h is a look at the remote itself that came after the other head was read.
func (h Head) Overrules(other Head, now time.Time) bool {
	return h.Live && h.ReadAt.After(other.ReadAt) && !h.isFromFuture(now)
}

// isMisdated reports whether the commit is dated after it was read, so that its date says nothing of its order.
func (h Head) isMisdated() bool { return h.CommittedAt.After(h.ReadAt.Add(time.Minute)) }

func (h Head) isFromFuture(now time.Time) bool { return h.ReadAt.After(now.Add(time.Hour)) }

// corrects reports whether the held head was written by a clock that ran ahead.
// Only a head from a listing can tell, because the forge's own clock dates it.
func (h Head) corrects(held Head, now time.Time) bool {
	return h.Live && h.Listing != "" && held.isFromFuture(now) && !h.isFromFuture(now)
}

// Renews gives the held head with what h adds about the same commit, a later look or a lapse, and whether it added anything.
func (h Head) Renews(held Head, now time.Time) (Head, bool) {
	if h.Commit != held.Commit || h.IsGone() || held.IsGone() || h.IsUnpushed() != held.IsUnpushed() {
		return held, false
	}
	if h.Lapse.Cause != "" && !h.IsUnpushed() {
		if h.Lapse.Cause == held.Lapse.Cause || !h.Lapse.Since.After(held.ReadAt) || !h.Lapse.Since.After(held.Lapse.Since) {
			return held, false
		}
		held.Lapse = h.Lapse
		return held, true
	}
	isLater := h.ReadAt.After(held.ReadAt)
	if held.Lapse.Cause != "" && !held.IsUnpushed() {
		// Only the remote itself can show that a lapse is over.
		isLater = h.Live && h.ReadAt.After(held.Lapse.Since)
	}
	if !isLater && !h.corrects(held, now) {
		return held, false
	}
	held.ReadAt, held.Live, held.Lapse = h.ReadAt, h.Live, h.Lapse
	held.Listing = WiderListing(h.Listing, held.Listing)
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
