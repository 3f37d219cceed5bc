package store

import (
	"context"
	"database/sql"
	"strconv"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/version"
)

// The queries here are about the repositories other than one, and take no longer as those grow in number.

// Spread is how the other repositories use an artifact.
type Spread struct {
	Repositories int
	// First and Last are the versions that sort first and last as text, so they are equal if all are.
	First, Last string
}

// ownVersions is 1 for a row v of versions that repository ?3 counts in.
const ownVersions = `EXISTS (SELECT 1 FROM refs INDEXED BY refs_by_repository
	WHERE repository = ?3 AND artifact = v.artifact AND version = v.version AND open = v.open)`

// Spreads is keyed by canonical artifact.
func (s *Store) Spreads(ctx context.Context, artifacts []dep.Artifact, except int64) (map[dep.Artifact]Spread, error) {
	const end = "(SELECT version FROM versions v WHERE artifact = a.id AND repositories > " + ownVersions + " ORDER BY version"
	spreads := map[dep.Artifact]Spread{}
	for kind, names := range namesByType(artifacts) {
		_, err := collect(ctx, s.db, func(rows *sql.Rows, spread *Spread) error {
			artifact := dep.Artifact{Type: kind}
			err := rows.Scan(&artifact.Name, &spread.Repositories, &spread.First, &spread.Last)
			spreads[artifact] = *spread
			return err
		}, `SELECT a.name, consumers - EXISTS (SELECT 1 FROM refs INDEXED BY refs_by_repository WHERE repository = ?3 AND artifact = a.id),
			coalesce(`+end+` LIMIT 1), ''), coalesce(`+end+` DESC LIMIT 1), '')
			FROM `+namedArtifacts, kind, jsonList(names), except)
		if err != nil {
			return nil, err
		}
	}
	return spreads, nil
}

// VersionCount is how many of the other repositories hold one version.
type VersionCount struct {
	version.Wanted
	Repositories int
}

const oneArtifact = "(SELECT id FROM artifacts WHERE type = ?1 AND name = ?2)"

// Versions lists what the other repositories hold of an artifact.
func (s *Store) Versions(ctx context.Context, artifact dep.Artifact, except int64) ([]VersionCount, error) {
	return collect(ctx, s.db, func(rows *sql.Rows, v *VersionCount) error { return rows.Scan(&v.Text, &v.Open, &v.Repositories) },
		`SELECT version, open, repositories - `+ownVersions+` AS others FROM versions v WHERE artifact = `+oneArtifact+` AND others > 0`,
		artifact.Type, artifact.Canonical().Name, except)
}

// FirstUses gives one reference from each of the worst-pinned other repositories, by name. With versions, it takes only
// references that hold one of them. It chooses among a bounded number, so its time does not grow with the index.
func (s *Store) FirstUses(ctx context.Context, artifact dep.Artifact, except int64, versions []string, most int) ([]dep.Use, error) {
	// A repository may come once for each pinning. A limit that is a parameter would have the query compiled twice.
	candidates, wanted := strconv.Itoa(most*int(version.SHA+1)), strconv.Itoa(most)
	return collect(ctx, s.db, scanUse, `SELECT `+label+`, r.id, file, reference FROM (SELECT r.id, r.name, r.identity, file, reference
		FROM (SELECT pinning, repository, min(position), file, reference FROM refs WHERE artifact = `+oneArtifact+` AND repository <> ?3
			AND (?4 = '[]' OR version IN (SELECT value FROM json_each(?4))) GROUP BY pinning, repository ORDER BY pinning, repository LIMIT `+candidates+`)
		CROSS JOIN repositories r ON r.id = repository GROUP BY r.id ORDER BY min(pinning), r.name, r.identity LIMIT `+wanted+`) r`,
		artifact.Type, artifact.Canonical().Name, except, jsonList(versions))
}
