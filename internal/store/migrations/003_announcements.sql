-- The alerts that watch has announced, on each of its channels. A check that records an alert announces nothing.
CREATE TABLE announcements (
    channel    TEXT NOT NULL,
    repository INTEGER NOT NULL REFERENCES repositories ON DELETE CASCADE,
    -- Null once nothing uses it, until watch has seen that the alert closed.
    artifact   INTEGER REFERENCES artifacts ON DELETE SET NULL,
    advisory   TEXT NOT NULL,
    UNIQUE (repository, advisory, channel, artifact)
);
CREATE INDEX announcements_by_artifact ON announcements (artifact);

-- The channels that have heard what was open when they began.
CREATE TABLE channels (
    name TEXT PRIMARY KEY
) WITHOUT ROWID;
