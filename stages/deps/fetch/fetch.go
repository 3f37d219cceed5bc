// Package fetch gets advisories into the store and out of it, and says which names they do not cover.
package fetch

import (
	"context"
	"iter"
	"os"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
)

// Source is OSV. It is called concurrently, and gives advisory.ErrNotFound for what it lacks.
type Source interface {
	// Query lists the records of each name. It is the only call that sends names.
	Query(ctx context.Context, t ecosystem.Type, names []string) ([][]advisory.Stamp, error)
	Record(ctx context.Context, id string) (advisory.Record, error)
	// Archive fills the file with the zip of all the type's records.
	Archive(ctx context.Context, t ecosystem.Type, file *os.File) error
	// Changes lists the records of the bulk download that were modified at or after a time.
	Changes(ctx context.Context, t ecosystem.Type, since time.Time) ([]advisory.Stamp, error)
	BulkRecord(ctx context.Context, t ecosystem.Type, id string) (advisory.Record, error)
}

// Request says when to ask OSV, and about what.
type Request struct {
	// Source is nil when offline.
	Source Source
	// Refresh asks about every name. Otherwise an answer younger than MaxAge stands.
	Refresh bool
	MaxAge  time.Duration
	Now     time.Time
	// Privacy picks out the references whose names must not be sent; nil for none.
	Privacy func(dep.Reference) Privacy
	// UseBulk allows the bulk download where asking by name would miss records.
	UseBulk bool
}

// Result is what is known of the references.
type Result struct {
	// ByArtifact is keyed by canonical artifact.
	ByArtifact map[dep.Artifact][]advisory.Advisory
	// Records counts the distinct records in ByArtifact.
	Records int
	// AsOf is the age of the oldest answer; zero when there is none.
	AsOf time.Time
	// Unchecked are the canonical names that no data covers.
	Unchecked []string
	// WithoutBulk are the distributions of which nothing is stored.
	WithoutBulk []ecosystem.Type
	Gaps        []report.Gap
}

// Advisories gives the advisories of the references, first asking OSV about those whose answers are too old.
// A failure of OSV is a gap beside what is stored, and no error.
func Advisories(ctx context.Context, db *store.Store, request Request, refs iter.Seq[dep.Reference]) (Result, error) {
	result := Result{ByArtifact: map[dep.Artifact][]advisory.Advisory{}}
	records := map[string]bool{}
	tally := tally{bulkFailures: map[ecosystem.Type]error{}}
	for _, wanted := range gather(refs, request.Privacy) {
		// Coverage is read first, so that an import in between cannot make it promise more than was read.
		if err := wanted.cover(ctx, db, request, &tally); err != nil {
			return Result{}, err
		}
		advisories, err := wanted.stored(ctx, db)
		if err != nil {
			return Result{}, err
		}
		for _, a := range advisories {
			result.ByArtifact[a.Artifact] = append(result.ByArtifact[a.Artifact], a)
			records[a.ID] = true
		}
	}
	result.Records, result.AsOf, result.Gaps = len(records), tally.oldest, tally.gaps(request)
	result.Unchecked, result.WithoutBulk = tally.unchecked(), tally.withoutBulk
	return result, nil
}

func (w wanted) stored(ctx context.Context, db *store.Store) ([]advisory.Advisory, error) {
	names := w.names()
	advisories, err := db.Advisories(ctx, w.kind, names)
	if err != nil || w.kind != ecosystem.GoModule {
		return advisories, err
	}
	inPackages, err := goPackageAdvisories(ctx, db, names)
	return append(advisories, inPackages...), err
}

// cover brings the names up to date where it may, and tallies how well each is covered.
func (w wanted) cover(ctx context.Context, db *store.Store, request Request, tally *tally) error {
	known, err := readCoverage(ctx, db, w)
	if err != nil {
		return err
	}
	if w.kind.IsOfImages() {
		w.coverInBulk(ctx, db, request, known.bulk, tally)
		return nil
	}
	// GitHub ignores the case of a name and the API does not, so actions are asked by name only if their small download fails.
	if request.Source != nil && w.kind == ecosystem.GitHubAction && request.UseBulk &&
		(request.Refresh || !within(known.bulk, request.MaxAge, request.Now)) {
		if w.takeBulk(ctx, db, request, tally) {
			known.bulk, request.Source = request.Now, nil
		}
	}
	if request.Source != nil {
		due := w.only(func(p *pkg) bool { return !isKeptBack(p) && (request.Refresh || !known.fresh(p, request)) })
		answered, err := due.refresh(ctx, db, request, tally)
		if err != nil {
			return err
		}
		for _, lookup := range answered {
			known.lookups[lookup.Spelling] = lookup.At
		}
	}
	if request.Source != nil && request.UseBulk && tally.failure == nil && w.lacksBulk(known, request) {
		if w.takeBulk(ctx, db, request, tally) {
			known.bulk = request.Now
		}
	}
	if w.kind == ecosystem.GitHubAction && known.bulk.IsZero() && len(known.lookups) > 0 {
		tally.actionsByName = true
	}
	for i := range w.packages {
		tally.add(w.kind, &w.packages[i], known.asOf(&w.packages[i]), request.Now)
	}
	return nil
}

// coverInBulk is for a distribution, where the names of one image select thousands of records. It sends no name.
func (w wanted) coverInBulk(ctx context.Context, db *store.Store, request Request, asOf time.Time, tally *tally) {
	isDue := request.Refresh || !within(asOf, request.MaxAge, request.Now)
	if request.Source != nil && request.UseBulk && isDue && w.takeBulk(ctx, db, request, tally) {
		asOf = request.Now
	}
	if asOf.IsZero() {
		tally.withoutBulk = append(tally.withoutBulk, w.kind)
		return
	}
	tally.add(w.kind, &w.packages[0], asOf, request.Now)
}

// takeBulk syncs the type's bulk data, and reports whether that worked.
func (w wanted) takeBulk(ctx context.Context, db *store.Store, request Request, tally *tally) bool {
	err := syncer{db, request.Source, w.kind, request.Now}.run(ctx)
	if err != nil {
		tally.bulkFailures[w.kind] = err
	}
	return err == nil
}

// lacksBulk reports whether a name that is kept back, and that may well be a public package's, has no fresh answer.
func (w wanted) lacksBulk(known coverage, request Request) bool {
	return slices.ContainsFunc(w.packages, func(p pkg) bool {
		return isKeptBack(&p) && (p.claimedElsewhere || p.namedIndex) && (request.Refresh || !known.fresh(&p, request))
	})
}

// coverage is since when the names of one type are known.
type coverage struct {
	bulk    time.Time
	lookups map[string]time.Time
}

func readCoverage(ctx context.Context, db *store.Store, w wanted) (coverage, error) {
	bulk, err := db.Bulk(ctx, w.kind)
	if err != nil {
		return coverage{}, err
	}
	lookups, err := db.Lookups(ctx, w.kind, append(w.spellings(), w.only(isKeptBack).names()...))
	return coverage{bulk.AsOf, lookups}, err
}

// asOf is zero for a package that is not covered.
func (c coverage) asOf(p *pkg) time.Time { return later(c.bulk, c.lookedUp(p)) }

// lookedUp is the time of the oldest answer among the package's spellings.
func (c coverage) lookedUp(p *pkg) time.Time {
	if isKeptBack(p) {
		return c.lookups[p.name] // It may have been sent for another repository.
	}
	return c.lookups[slices.MinFunc(p.spellings, func(a, b string) int { return c.lookups[a].Compare(c.lookups[b]) })]
}

func (c coverage) fresh(p *pkg, request Request) bool {
	return within(c.bulk, request.MaxAge, request.Now) || within(c.lookedUp(p), request.MaxAge, request.Now)
}

// within distrusts a time in the future, which would otherwise stay fresh for as long as a clock was wrong.
func within(at time.Time, age time.Duration, now time.Time) bool {
	return !at.After(now) && now.Sub(at) < age
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
