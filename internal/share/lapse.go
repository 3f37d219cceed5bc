package share

import "time"

// Lapse says why a head may not be the state of its remote. The zero value is for none.
type Lapse struct {
	Cause Cause
	Since time.Time
}

// Cause is a kind of lapse. The values are stored.
type Cause string

// The causes of a lapse.
const (
	// Missing is a repository that its group's listing no longer gives.
	Missing Cause = "missing"
	// Unfetched is one that could not be fetched.
	Unfetched Cause = "unfetched"
	// Deferred is one that --limit left out, and that has never been read.
	Deferred Cause = "deferred"
	// Unpushed is a snapshot of a local branch, whose commit the remote may not have.
	Unpushed Cause = "unpushed"
	// PartlyListed is a whole group, whose listing was cut short.
	PartlyListed Cause = "partly-listed"
)

// KeepMissing is how long a missing repository keeps its rows.
const KeepMissing = 30 * 24 * time.Hour
