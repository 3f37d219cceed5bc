-- Code generated from the migrations by `go test ./internal/store -update`. DO NOT EDIT.

CREATE TABLE repositories (
    id         INTEGER PRIMARY KEY,
    -- host/owner/name of the remote, or the folder when there is none.
    identity   TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    folder     TEXT NOT NULL,    -- empty for one with no checkout here
    indexed_at INTEGER NOT NULL, -- microseconds
    packages   INTEGER NOT NULL DEFAULT 0, -- locked versions
    revision   INTEGER NOT NULL DEFAULT 0, -- counts the changes to its files
    -- The rest is of one with no checkout: the fields of share.Head, and the team that it was pulled from.
    commit_id    TEXT NOT NULL,
    committed_at INTEGER NOT NULL,
    live         INTEGER NOT NULL,
    listing      TEXT NOT NULL,
    readers      INTEGER NOT NULL,
    exclusions   TEXT NOT NULL,
    team         TEXT NOT NULL
, lapse TEXT NOT NULL DEFAULT '', lapsed_at INTEGER NOT NULL DEFAULT 0, edited INTEGER NOT NULL DEFAULT 0, newer_commit TEXT NOT NULL DEFAULT '', newer_at INTEGER NOT NULL DEFAULT 0, hidden_types TEXT NOT NULL DEFAULT '');
CREATE INDEX repositories_by_name ON repositories (name);
CREATE INDEX repositories_by_age ON repositories (indexed_at);
CREATE INDEX repositories_by_folder ON repositories (folder);
CREATE TABLE "absences" (
    identity TEXT PRIMARY KEY,
    name     TEXT NOT NULL,
    read_at  INTEGER NOT NULL
, live INTEGER NOT NULL DEFAULT 1, listing TEXT NOT NULL DEFAULT '', team TEXT NOT NULL DEFAULT '', lapse TEXT NOT NULL DEFAULT '', lapsed_at INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
CREATE TABLE files (
    repository INTEGER NOT NULL REFERENCES repositories ON DELETE CASCADE,
    path       TEXT NOT NULL,
    inputs     BLOB NOT NULL,
    facts      BLOB NOT NULL,
    UNIQUE (repository, path)
);
CREATE TABLE artifacts (
    id        INTEGER PRIMARY KEY,
    name      TEXT NOT NULL, -- canonical
    type      TEXT NOT NULL,
    consumers INTEGER NOT NULL DEFAULT 0, -- repositories with a row in refs
    UNIQUE (name, type)
);
CREATE TABLE refs (
    artifact   INTEGER NOT NULL,
    pinning    INTEGER NOT NULL,
    repository INTEGER NOT NULL REFERENCES repositories ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    version    TEXT NOT NULL,    -- the one in use, else the spec
    open       INTEGER NOT NULL, -- whether it is the spec
    file       TEXT NOT NULL,
    reference  BLOB NOT NULL,
    PRIMARY KEY (artifact, pinning, repository, position)
) WITHOUT ROWID;
CREATE INDEX refs_by_repository ON refs (repository);
CREATE TABLE versions (
    artifact     INTEGER NOT NULL,
    version      TEXT NOT NULL,
    open         INTEGER NOT NULL,
    repositories INTEGER NOT NULL,
    PRIMARY KEY (artifact, version, open)
) WITHOUT ROWID;
CREATE TABLE carriers (
    bucket   INTEGER NOT NULL,
    artifact INTEGER NOT NULL,
    version  TEXT NOT NULL,    -- the one in use, else the spec
    open     INTEGER NOT NULL, -- whether it is the spec
    origin   INTEGER NOT NULL,
    spelling TEXT NOT NULL,    -- the name as written, where that is not canonical
    subpath  TEXT NOT NULL,
    members  INTEGER NOT NULL,
    PRIMARY KEY (bucket, artifact, version, open, origin, spelling, subpath)
) WITHOUT ROWID;
CREATE TABLE publications (
    repository  INTEGER NOT NULL REFERENCES repositories ON DELETE CASCADE,
    position    INTEGER NOT NULL,
    name        TEXT NOT NULL, -- canonical
    type        TEXT NOT NULL,
    publication BLOB NOT NULL,
    PRIMARY KEY (repository, position)
) WITHOUT ROWID;
CREATE INDEX publications_by_name ON publications (name, type);
CREATE TABLE private_names (
    repository INTEGER NOT NULL REFERENCES repositories ON DELETE CASCADE,
    type       TEXT NOT NULL,
    name       TEXT NOT NULL,
    PRIMARY KEY (repository, type, name)
) WITHOUT ROWID;
CREATE TABLE gaps (
    repository INTEGER NOT NULL REFERENCES repositories ON DELETE CASCADE,
    file       TEXT NOT NULL,
    line       INTEGER NOT NULL,
    reason     TEXT NOT NULL,
    decisive   INTEGER NOT NULL,
    kind TEXT NOT NULL DEFAULT '', types TEXT NOT NULL DEFAULT '');
CREATE INDEX gaps_by_repository ON gaps (repository);
CREATE TABLE alerts (
    repository INTEGER NOT NULL REFERENCES repositories ON DELETE CASCADE,
    artifact   INTEGER NOT NULL,
    advisory   TEXT NOT NULL,
    opened_at  INTEGER NOT NULL,
    PRIMARY KEY (repository, artifact, advisory)
) WITHOUT ROWID;
CREATE TABLE marks (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE advisories (
    type     TEXT NOT NULL,
    name     TEXT NOT NULL, -- canonical
    id       TEXT NOT NULL,
    modified INTEGER NOT NULL, -- Unix microseconds, as are the other times here
    body     BLOB NOT NULL, reader INTEGER NOT NULL DEFAULT 0,
    UNIQUE (type, name, id) -- Most names have no row, and this index is far less to search than the table.
);
CREATE INDEX advisories_by_id ON advisories (type, id, modified);
CREATE TABLE aliases (
    alias TEXT NOT NULL,
    type  TEXT NOT NULL,
    id    TEXT NOT NULL,
    PRIMARY KEY (alias, type, id)
) WITHOUT ROWID;
CREATE TABLE lookups (
    type     TEXT NOT NULL,
    spelling TEXT NOT NULL, -- as sent
    name     TEXT NOT NULL, -- canonical
    at       INTEGER NOT NULL,
    PRIMARY KEY (type, spelling)
) WITHOUT ROWID;
CREATE TABLE bulk (
    type          TEXT PRIMARY KEY,
    as_of         INTEGER NOT NULL,
    newest        INTEGER NOT NULL,
    downloaded_at INTEGER NOT NULL
, reader INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
CREATE TABLE announcements (
    channel    TEXT NOT NULL,
    repository INTEGER NOT NULL REFERENCES repositories ON DELETE CASCADE,
    -- Null once nothing uses it, until watch has seen that the alert closed.
    artifact   INTEGER REFERENCES artifacts ON DELETE SET NULL,
    advisory   TEXT NOT NULL,
    UNIQUE (repository, advisory, channel, artifact)
);
CREATE INDEX announcements_by_artifact ON announcements (artifact);
CREATE TABLE channels (
    name TEXT PRIMARY KEY
) WITHOUT ROWID;
CREATE INDEX gaps_by_kind ON gaps (kind, types, repository);
CREATE INDEX repositories_in_doubt ON repositories (id) WHERE lapse <> '' OR edited OR hidden_types <> '' OR exclusions <> '';
CREATE INDEX repositories_public_only ON repositories (listing) WHERE instr(listing, ' (public)');
CREATE TRIGGER absence_ends AFTER INSERT ON repositories BEGIN
    DELETE FROM absences WHERE identity = new.identity;
END;
CREATE TABLE imports (
    repository INTEGER PRIMARY KEY REFERENCES repositories ON DELETE CASCADE,
    importers  BLOB NOT NULL
);
CREATE TABLE exploited (cve TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE epss (cve TEXT PRIMARY KEY, score REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE feeds (
    name    TEXT PRIMARY KEY,
    records INTEGER NOT NULL,
    as_of   TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE alert_counts (day TEXT PRIMARY KEY, open INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE cycles (
    product  TEXT NOT NULL,
    name     TEXT NOT NULL,
    codename TEXT NOT NULL,
    ends     TEXT NOT NULL,
    ended    INTEGER NOT NULL,
    lts      INTEGER NOT NULL
);
CREATE TABLE images (digest TEXT PRIMARY KEY, contents BLOB NOT NULL);
CREATE TABLE image_refs (
    name        TEXT NOT NULL,
    spec        TEXT NOT NULL,
    digest      TEXT NOT NULL REFERENCES images,
    resolved_at INTEGER NOT NULL, -- Unix microseconds
    newer       TEXT NOT NULL, -- the later tags that were read, separated by spaces
    PRIMARY KEY (name, spec)
) WITHOUT ROWID;
