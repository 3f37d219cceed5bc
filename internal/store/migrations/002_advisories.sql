-- What each OSV record says about each artifact, as CBOR. A record that says nothing
-- of its type, such as a withdrawn one, keeps its stamp in a row with an empty name.
CREATE TABLE advisories (
    type     TEXT NOT NULL,
    name     TEXT NOT NULL, -- canonical
    id       TEXT NOT NULL,
    modified INTEGER NOT NULL, -- Unix microseconds, as are the other times here
    body     BLOB NOT NULL,
    UNIQUE (type, name, id) -- Most names have no row, and this index is far less to search than the table.
);
CREATE INDEX advisories_by_id ON advisories (type, id, modified);

-- The other ids of each record, in upper case.
CREATE TABLE aliases (
    alias TEXT NOT NULL,
    type  TEXT NOT NULL,
    id    TEXT NOT NULL,
    PRIMARY KEY (alias, type, id)
) WITHOUT ROWID;

-- The names that OSV has answered for, one by one.
CREATE TABLE lookups (
    type     TEXT NOT NULL,
    spelling TEXT NOT NULL, -- as sent
    name     TEXT NOT NULL, -- canonical
    at       INTEGER NOT NULL,
    PRIMARY KEY (type, spelling)
) WITHOUT ROWID;

-- The types whose every name is covered by bulk data.
CREATE TABLE bulk (
    type          TEXT PRIMARY KEY,
    as_of         INTEGER NOT NULL,
    newest        INTEGER NOT NULL,
    downloaded_at INTEGER NOT NULL
) WITHOUT ROWID;
