package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// namedAdvisories is the rows of type ?1 whose names are in the list ?2.
const namedAdvisories = "json_each(?2) j CROSS JOIN advisories a ON a.type = ?1 AND a.name = j.value"

// Advisories gives all that is stored about the canonical names, each name's by id.
func (s *Store) Advisories(ctx context.Context, t ecosystem.Type, names []string) (_ []advisory.Advisory, err error) {
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	// Sorted names read each page once. A small cache reuses its memory, where the usual one would take new memory for every page.
	if _, err := conn.ExecContext(ctx, "PRAGMA cache_size = 24"); err != nil {
		return nil, err
	}
	defer func() {
		_, restoreErr := conn.ExecContext(context.WithoutCancel(ctx), "PRAGMA cache_size = -2000")
		err = errors.Join(err, restoreErr)
	}()
	return collect(ctx, conn, func(rows *sql.Rows, a *advisory.Advisory) error {
		var body sql.RawBytes
		a.Artifact.Type = t
		if err := errors.Join(rows.Scan(&a.Artifact.Name, &body), dep.Decode(body, a)); err != nil {
			return fmt.Errorf("the stored advisories of %s: %w", a.Artifact.Name, err)
		}
		return nil
	}, "SELECT a.name, a.body FROM "+namedAdvisories, t, jsonList(names))
}

// AdvisoriesBelow gives, for each of the names, what is stored about the names that go on from it with a slash.
func (s *Store) AdvisoriesBelow(ctx context.Context, t ecosystem.Type, names []string) (map[string][]advisory.Advisory, error) {
	below := map[string][]advisory.Advisory{}
	// "0" is the character after "/".
	_, err := collect(ctx, s.db, func(rows *sql.Rows, _ *struct{}) error {
		var name string
		var body sql.RawBytes
		a := advisory.Advisory{Artifact: dep.Artifact{Type: t}}
		if err := errors.Join(rows.Scan(&name, &a.Artifact.Name, &body), dep.Decode(body, &a)); err != nil {
			return fmt.Errorf("the stored advisories of %s: %w", a.Artifact.Name, err)
		}
		below[name] = append(below[name], a)
		return nil
	}, `SELECT j.value, a.name, a.body FROM json_each(?2) j
		CROSS JOIN advisories a ON a.type = ?1 AND a.name > j.value || '/' AND a.name < j.value || '0'`, t, jsonList(names))
	return below, err
}

// NamedBy lists the artifacts of the records that have an id, or that have it as an alias.
// A record that names none, such as a withdrawn one, gives one with no name.
func (s *Store) NamedBy(ctx context.Context, id string) ([]dep.Artifact, error) {
	return collect(ctx, s.db, scanArtifact, `SELECT a.type, a.name FROM json_each(?1) t CROSS JOIN advisories a ON a.type = t.value AND a.id = ?2
		UNION SELECT a.type, a.name FROM aliases CROSS JOIN advisories a USING (type, id) WHERE alias = upper(?2)`, jsonList(ecosystem.Covered()), id)
}

// Stamps maps the ids of records to the times of their stored revisions.
// A record that an earlier advisory.ReaderVersion stored has the zero time, so that it is fetched again.
type Stamps map[string]time.Time

// StampsByName gives the records that each of the canonical names has.
func (s *Store) StampsByName(ctx context.Context, t ecosystem.Type, names []string) (map[string]Stamps, error) {
	byName := map[string]Stamps{}
	_, err := collect(ctx, s.db, func(rows *sql.Rows, _ *struct{}) error {
		var name, id string
		var modified time.Time
		err := rows.Scan(&name, &id, instant{&modified})
		if byName[name] == nil {
			byName[name] = Stamps{}
		}
		byName[name][id] = modified
		return err
	}, "SELECT a.name, a.id, iif(a.reader < ?3, ?4, a.modified) FROM "+namedAdvisories, t, jsonList(names), advisory.ReaderVersion, time.Time{}.UnixMicro())
	return byName, err
}

// Stamps gives those of the ids that are stored for a type, withdrawn ones too.
func (s *Store) Stamps(ctx context.Context, t ecosystem.Type, ids []string) (Stamps, error) {
	return s.times(ctx, `SELECT a.id, iif(a.reader < ?3, ?4, a.modified) FROM json_each(?2) j
		CROSS JOIN advisories a ON a.type = ?1 AND a.id = j.value`, t, jsonList(ids), advisory.ReaderVersion, time.Time{}.UnixMicro())
}

// times runs a query for a text and a time.
func (s *Store) times(ctx context.Context, query string, args ...any) (map[string]time.Time, error) {
	times := map[string]time.Time{}
	_, err := collect(ctx, s.db, func(rows *sql.Rows, _ *struct{}) error {
		var key string
		var at time.Time
		err := rows.Scan(&key, instant{&at})
		times[key] = at
		return err
	}, query, args...)
	return times, err
}

// instant scans Unix microseconds, in which the zero time survives.
type instant struct{ into *time.Time }

func (i instant) Scan(value any) error {
	microseconds, ok := value.(int64)
	if !ok {
		return fmt.Errorf("%v is not a stored time", value)
	}
	*i.into = time.UnixMicro(microseconds).UTC()
	return nil
}
