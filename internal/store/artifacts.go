package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// namedArtifacts selects the ids of the artifacts of type ?1 whose names are in the list ?2.
const namedArtifacts = "SELECT a.id FROM json_each(?2) j CROSS JOIN artifacts a ON a.name = j.value AND a.type = ?1"

// replaceCarried writes only the difference, since most changes to a lockfile add or remove few names.
func replaceCarried(ctx context.Context, tx *sql.Tx, repository int64, before, after []dep.File) error {
	had, has := carried(before), carried(after)
	for kind, names := range namesByType(has, had) {
		_, err := tx.ExecContext(ctx, `INSERT OR IGNORE INTO artifacts (type, name) SELECT ?1, value FROM json_each(?2);
			INSERT OR IGNORE INTO carriers SELECT id, ?3 FROM (`+namedArtifacts+`)`, kind, jsonList(names), repository)
		if err != nil {
			return err
		}
	}
	for kind, names := range namesByType(had, has) {
		_, err := tx.ExecContext(ctx, `DELETE FROM carriers WHERE repository = ?3 AND artifact IN (`+namedArtifacts+`);
			DELETE FROM alerts WHERE repository = ?3 AND artifact IN (`+namedArtifacts+`);
			DELETE FROM artifacts WHERE id IN (`+namedArtifacts+`)
				AND NOT EXISTS (SELECT 1 FROM carriers WHERE artifact = artifacts.id)`, kind, jsonList(names), repository)
		if err != nil {
			return err
		}
	}
	return nil
}

type artifactSet = map[dep.Artifact]bool

func canonicalSet(artifacts []dep.Artifact) artifactSet {
	set := artifactSet{}
	for _, artifact := range artifacts {
		set[artifact.Canonical()] = true
	}
	return set
}

func carried(files []dep.File) artifactSet {
	set := artifactSet{}
	for _, file := range files {
		for artifact := range file.Artifacts() {
			set[artifact.Canonical()] = true
		}
	}
	return set
}

// namesByType sorts the names, so that their rows are visited in the order of the table.
func namesByType(set, except artifactSet) map[dep.Type][]string {
	names := map[dep.Type][]string{}
	for artifact := range set {
		if !except[artifact] {
			names[artifact.Type] = append(names[artifact.Type], artifact.Name)
		}
	}
	for _, list := range names {
		slices.Sort(list)
	}
	return names
}

// artifactIDs is keyed by canonical artifact, and leaves out those that no repository carries.
func artifactIDs(ctx context.Context, db querier, artifacts []dep.Artifact) (map[dep.Artifact]int64, error) {
	ids := map[dep.Artifact]int64{}
	for kind, names := range namesByType(canonicalSet(artifacts), nil) {
		_, err := collect(ctx, db, func(rows *sql.Rows, id *int64) error {
			artifact := dep.Artifact{Type: kind}
			err := rows.Scan(id, &artifact.Name)
			ids[artifact] = *id
			return err
		}, "SELECT id, name FROM artifacts WHERE id IN ("+namedArtifacts+")", kind, jsonList(names))
		if err != nil {
			return nil, err
		}
	}
	return ids, nil
}

func idList(ids map[dep.Artifact]int64) string { return jsonList(slices.Collect(maps.Values(ids))) }

func scanArtifact(rows *sql.Rows, a *dep.Artifact) error { return rows.Scan(&a.Type, &a.Name) }

// Similar lists the artifacts whose names could be taken for the text: it is a part of them, they are
// a part of it, or they start alike and are about as long. Those that most repositories use come first.
func (s *Store) Similar(ctx context.Context, text string) ([]dep.Artifact, error) {
	return collect(ctx, s.db, scanArtifact, `SELECT type, name FROM artifacts
		WHERE instr(lower(name), ?1) OR length(name) > 2 AND instr(?1, lower(name))
			OR lower(substr(name, 1, 1)) = substr(?1, 1, 1) AND abs(length(name) - length(?1)) <= 2
		ORDER BY consumers DESC, name, type`, strings.ToLower(text))
}
