-- The names that a repository with no checkout imports, as source.PackImporters writes them. Only `impact` and a push read them.
-- A repository without a row was indexed before imports were kept.
CREATE TABLE imports (
    repository INTEGER PRIMARY KEY REFERENCES repositories ON DELETE CASCADE,
    importers  BLOB NOT NULL
);
