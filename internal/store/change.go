package store

import (
	"context"
	"database/sql"
	"errors"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
)

// Change replaces the files that were read, and drops those that are gone.
type Change struct {
	Repository Repository
	Read       []dep.File
	Gone       []string
	// Whole says that Read is all that the repository has.
	Whole bool
	// Imports are the packed importers of a repository that has no checkout; nil to leave them, unless the change is Whole.
	Imports []byte
	// Link makes the inventory that the repository's other rows are derived from.
	Link func([]dep.File) dep.Inventory
}

// prepared is a change with all the work done that needs no lock: merging, linking and encoding.
type prepared struct {
	Change
	// revision is that of the files which it was merged with; 0 for a new repository.
	revision int64
	// isNew says that there are no rows to replace.
	isNew bool

	files    []fileRow
	gone     []string
	refs     []referenceRow
	pins     []pinRow
	packages int
	private  []dep.Artifact
	// published and gaps come from the inventory, which is not kept.
	published []dep.Publication
	gaps      []report.Gap
}

// Update writes one change in one transaction.
func (s *Store) Update(ctx context.Context, change Change) error {
	ready, err := prepare(ctx, s.db, change)
	if err != nil {
		return err
	}
	return s.writeAll(ctx, []*prepared{ready})
}

// Batch writes many repositories to a transaction. They share most of their packages, so most rows are then written once.
// It is safe for concurrent use.
type Batch struct {
	store   *Store
	mu      sync.Mutex
	waiting []*prepared
	// writing keeps a second full batch from polling for SQLite's lock.
	writing sync.Mutex
}

// NewBatch starts with nothing waiting. The caller ends it with Flush.
func (s *Store) NewBatch() *Batch { return &Batch{store: s} }

// Add writes the waiting changes once they fill a bucket of carriers, which also bounds how long the lock is held.
func (b *Batch) Add(ctx context.Context, change Change) error {
	ready, err := prepare(ctx, b.store.db, change)
	if err != nil {
		return err
	}
	b.mu.Lock()
	b.waiting = append(b.waiting, ready)
	isFull := len(b.waiting) >= bucketSize
	b.mu.Unlock()
	if !isFull {
		return nil
	}
	return b.Flush(ctx)
}

// Flush writes what is waiting.
func (b *Batch) Flush(ctx context.Context) error {
	b.mu.Lock()
	changes := b.waiting
	b.waiting = nil
	b.mu.Unlock()
	if len(changes) == 0 {
		return nil
	}
	b.writing.Lock()
	defer b.writing.Unlock()
	return b.store.writeAll(ctx, changes)
}

func prepare(ctx context.Context, db querier, change Change) (*prepared, error) {
	// The revision is read first, so a write between the two queries shows as another revision later.
	id, revision, err := revisionOf(ctx, db, change.Repository.Identity)
	if err != nil {
		return nil, err
	}
	p := &prepared{Change: change, revision: revision, isNew: id == 0, gone: change.Gone}
	read, after := change.Read, change.Read
	if !change.Whole {
		before, err := readFiles(ctx, db, id)
		if err != nil {
			return nil, err
		}
		read = dep.Inherit(read, before)
		after = dep.Merge(before, read, change.Gone)
	}
	inventory := change.Link(after)
	p.pins, p.published, p.gaps = pinRows(inventory), inventory.Publishes, inventory.Gaps
	p.packages, p.private = lockedCount(after), dep.Repository{Files: after}.PrivateNames()
	var filesErr error
	p.files, filesErr = fileRows(read)
	p.refs, err = referenceRows(inventory.References)
	return p, errors.Join(filesErr, err)
}

func revisionOf(ctx context.Context, db querier, identity string) (id, revision int64, err error) {
	err = db.QueryRowContext(ctx, "SELECT id, revision FROM repositories WHERE identity = ?", identity).Scan(&id, &revision)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, 0, nil
	}
	return id, revision, err
}
