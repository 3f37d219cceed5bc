package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// namedArtifacts is the rows a of type ?1 whose names are in the list ?2.
const namedArtifacts = "json_each(?2) j CROSS JOIN artifacts a ON a.name = j.value AND a.type = ?1"

// addArtifacts gives the ids of the artifacts, by canonical name, adding those that are new.
func addArtifacts(ctx context.Context, tx *sql.Tx, artifacts []dep.Artifact) (map[dep.Artifact]int64, error) {
	ids, err := artifactIDs(ctx, tx, artifacts)
	if err != nil {
		return nil, err
	}
	isKnown := func(artifact dep.Artifact) bool { return ids[artifact.Canonical()] != 0 }
	for kind, names := range namesByType(slices.DeleteFunc(artifacts, isKnown)) {
		query := "INSERT INTO artifacts (type, name) SELECT ?1, value FROM json_each(?2) RETURNING id, name"
		if err := scanIDs(ctx, tx, ids, query, kind, names); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// namesByType gives each canonical name once, sorted, so that their rows are visited in the order of the table.
func namesByType(artifacts []dep.Artifact) map[ecosystem.Type][]string {
	names := map[ecosystem.Type][]string{}
	seen := map[dep.Artifact]bool{}
	for _, artifact := range artifacts {
		artifact = artifact.Canonical()
		if !seen[artifact] {
			seen[artifact] = true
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
	ids := make(map[dep.Artifact]int64, len(artifacts))
	for kind, names := range namesByType(artifacts) {
		if err := scanIDs(ctx, db, ids, "SELECT a.id, a.name FROM "+namedArtifacts, kind, names); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

func scanIDs(ctx context.Context, db querier, ids map[dep.Artifact]int64, query string, kind ecosystem.Type, names []string) error {
	_, err := collect(ctx, db, func(rows *sql.Rows, id *int64) error {
		artifact := dep.Artifact{Type: kind}
		err := rows.Scan(id, &artifact.Name)
		ids[artifact] = *id
		return err
	}, query, kind, jsonList(names))
	return err
}

func idList(ids map[dep.Artifact]int64) string { return jsonList(slices.Collect(maps.Values(ids))) }

func scanArtifact(rows *sql.Rows, a *dep.Artifact) error { return rows.Scan(&a.Type, &a.Name) }

// Artifacts lists every artifact that a repository carries.
func (s *Store) Artifacts(ctx context.Context) ([]dep.Artifact, error) {
	return collect(ctx, s.db, scanArtifact, "SELECT type, name FROM artifacts")
}

// Similar lists the artifacts whose names could be taken for the text: it is a part of them, they are
// a part of it, or they start alike and are about as long. Those that most repositories use come first.
func (s *Store) Similar(ctx context.Context, text string) ([]dep.Artifact, error) {
	return collect(ctx, s.db, scanArtifact, `SELECT type, name FROM artifacts
		WHERE instr(lower(name), ?1) OR length(name) > 2 AND instr(?1, lower(name))
			OR lower(substr(name, 1, 1)) = substr(?1, 1, 1) AND abs(length(name) - length(?1)) <= 2
		ORDER BY consumers DESC, name, type`, strings.ToLower(text))
}
