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
);
CREATE INDEX repositories_by_name ON repositories (name);
CREATE INDEX repositories_by_age ON repositories (indexed_at);
CREATE INDEX repositories_by_folder ON repositories (folder);

-- Repositories that have left their forge, for the team to hear of.
CREATE TABLE departures (
    identity TEXT PRIMARY KEY,
    name     TEXT NOT NULL,
    left_at  INTEGER NOT NULL
) WITHOUT ROWID;

-- What each file says by itself, as CBOR. All other rows of a repository derive from these.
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

-- Direct references, linked to their lockfiles. An artifact's worst-pinned consumers come first.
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

-- How many repositories have each version in refs, kept so that a hook never counts rows.
CREATE TABLE versions (
    artifact     INTEGER NOT NULL,
    version      TEXT NOT NULL,
    open         INTEGER NOT NULL,
    repositories INTEGER NOT NULL,
    PRIMARY KEY (artifact, version, open)
) WITHOUT ROWID;

-- Which repositories carry a pin, directly or only in a lockfile. Bit N of members stands for the repository
-- bucket * 63 + N. The bucket comes first, so that indexing one repository writes a few pages however many there are.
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

-- What each repository produces.
CREATE TABLE publications (
    repository  INTEGER NOT NULL REFERENCES repositories ON DELETE CASCADE,
    position    INTEGER NOT NULL,
    name        TEXT NOT NULL, -- canonical
    type        TEXT NOT NULL,
    publication BLOB NOT NULL,
    PRIMARY KEY (repository, position)
) WITHOUT ROWID;
CREATE INDEX publications_by_name ON publications (name, type);

-- Packages and npm scopes that an indexed repository keeps private.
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
    unreadable INTEGER NOT NULL -- whether it stands for a whole file, or is decisive
);
CREATE INDEX unreadable_files ON gaps (repository) WHERE unreadable;
CREATE INDEX gaps_by_repository ON gaps (repository);

-- The advisories that were open at the last check of the whole index.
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
