package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/store"
)

const concurrentDownloads = 16

// refresh asks OSV about the packages and stores what it can get. It tallies those left without a whole answer.
func (w wanted) refresh(ctx context.Context, db *store.Store, request Request, tally *tally) ([]store.Lookup, error) {
	// After one failure, the other types are spared the same wait.
	if len(w.packages) == 0 || tally.failure != nil {
		tally.unanswered.add(w.kind, w.names()...)
		return nil, nil
	}
	stored, err := db.StampsByName(ctx, w.kind, w.names())
	if err != nil {
		return nil, err
	}
	hits, err := request.Source.Query(ctx, w.kind, w.spellings())
	if err != nil {
		tally.fail(err, w.kind, w.names()...)
		return nil, ctx.Err()
	}
	update := w.complete(ctx, request, hits, stored, tally)
	return update.Lookups, db.UpdateAdvisories(ctx, update)
}

// complete downloads the records behind the hits, which are in the order of w.spellings.
// A package counts as looked up only when it has them all.
func (w wanted) complete(ctx context.Context, request Request, hits [][]advisory.Stamp, stored map[string]store.Stamps, tally *tally) store.AdvisoryUpdate {
	needs, all := make([]map[string]bool, len(w.packages)), map[string]bool{}
	for i, p := range w.packages {
		needs[i], hits = outdated(slices.Concat(hits[:len(p.spellings)]...), stored[p.name]), hits[len(p.spellings):]
		maps.Copy(all, needs[i])
	}
	got, err := download(ctx, slices.Sorted(maps.Keys(all)), request.Source.Record)
	for i, p := range w.packages {
		got.dropUnrelated(dep.Artifact{Type: w.kind, Name: p.name}, needs[i])
	}
	update := store.AdvisoryUpdate{Type: w.kind, Records: slices.Collect(maps.Values(got.records))}
	listed := map[string]bool{}
	for i, p := range w.packages {
		if id, lacking := got.lacks(needs[i], listed); lacking {
			tally.fail(cmp.Or(err, fmt.Errorf("it lists %s, but has no such record for that package", id)), w.kind, p.name)
			continue
		}
		for _, spelling := range p.spellings {
			update.Lookups = append(update.Lookups, store.Lookup{Spelling: spelling, Name: p.name, At: request.Now})
		}
	}
	update.Gone = slices.DeleteFunc(slices.Collect(maps.Keys(got.missing)), func(id string) bool { return listed[id] })
	return update
}

// outdated maps the ids to download to whether the answer lists them. One that it
// no longer lists is fetched too, since only the record tells what became of it.
func outdated(hits []advisory.Stamp, stored store.Stamps) map[string]bool {
	ids := map[string]bool{}
	for id := range stored {
		ids[id] = false
	}
	for _, hit := range hits {
		delete(ids, hit.ID)
		if lacks(stored, hit) {
			ids[hit.ID] = true
		}
	}
	return ids
}

// lacks reports whether the store needs this revision. One without a time is always needed. The store keeps times to the microsecond.
func lacks(stored store.Stamps, stamp advisory.Stamp) bool {
	modified, ok := stored[stamp.ID]
	return !ok || stamp.Modified.IsZero() || stamp.Modified.Truncate(time.Microsecond).After(modified)
}

// downloads holds the records that came, and the ids that the source says it does not have.
type downloads struct {
	records map[string]advisory.Record
	missing map[string]bool
}

// dropUnrelated forgets the records that an answer lists for a package, and that say nothing about it.
// Stored, such a record would pass for a clean answer.
func (d downloads) dropUnrelated(artifact dep.Artifact, needs map[string]bool) {
	isAbout := func(a advisory.Advisory) bool {
		return a.Artifact.Type == artifact.Type && strings.EqualFold(a.Artifact.Name, artifact.Name)
	}
	for id, isListed := range needs {
		record := d.records[id]
		if isListed && !record.Withdrawn && !slices.ContainsFunc(record.Advisories, isAbout) {
			delete(d.records, id)
		}
	}
}

// lacks finds a needed record that did not come, and notes all such among those that an answer lists.
func (d downloads) lacks(needs, listed map[string]bool) (id string, lacking bool) {
	for need, isListed := range needs {
		if _, ok := d.records[need]; !ok && (isListed || !d.missing[need]) {
			id, lacking = max(id, need), true
			listed[need] = true
		}
	}
	return id, lacking
}

// download stops at the first failure, and gives what it has by then.
func download(ctx context.Context, ids []string, get func(context.Context, string) (advisory.Record, error)) (downloads, error) {
	got := downloads{map[string]advisory.Record{}, map[string]bool{}}
	var mutex sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentDownloads)
	for _, id := range ids {
		group.Go(func() error {
			record, err := get(ctx, id)
			mutex.Lock()
			defer mutex.Unlock()
			if errors.Is(err, advisory.ErrNotFound) {
				got.missing[id] = true
				return nil
			}
			if err == nil {
				got.records[id] = record
			}
			return err
		})
	}
	return got, group.Wait()
}
