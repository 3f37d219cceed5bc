package share

import (
	"errors"
	"io/fs"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/git"
)

// Remote is a repository that git can reach.
type Remote struct {
	git.Identity
	// URL may hold credentials, and is never stored or printed.
	URL            string
	Archived, Fork bool
	// Withdrawn marks a project that is about to be deleted, or whose repository is switched off.
	Withdrawn bool
}

// Listing is the repositories of one organisation or group.
type Listing struct {
	// Key is host/group, with PublicOnly after it for a listing made without a token.
	Key     string
	Remotes []Remote
	// Doubt says why some may be missing; empty for a complete listing.
	Doubt string
	// At is the time by the forge's clock; zero if it gave none.
	At time.Time
}

// PublicOnly marks the key of a listing that cannot show private repositories.
const PublicOnly = " (public)"

// Covers reports whether this listing would show a repository that was once found in the one with this key.
func (l Listing) Covers(key string) bool {
	return key == l.Key || strings.TrimSuffix(key, PublicOnly) == l.Key
}

// WiderListing gives the key of the listing that has just shown a repository, unless the earlier one covers that or there is none.
func WiderListing(now, earlier string) string {
	if now == "" || (Listing{Key: earlier}).Covers(now) {
		return earlier
	}
	return now
}

// ErrNoCommits says that a remote is an empty repository.
var ErrNoCommits = errors.New("it has no commits")

// Clone is the tip of a remote's default branch. A file's content is downloaded when it is first read.
type Clone interface {
	fs.FS
	Tip() git.Tip
	Paths() []string
	Submodules() []string
	// Download fetches many files in one request.
	Download(paths []string) error
	// Close removes the clone, and returns the error of any download that failed.
	Close() error
}
