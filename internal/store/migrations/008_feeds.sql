-- CISA's list of exploited vulnerabilities, and the EPSS scores.
CREATE TABLE exploited (cve TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE epss (cve TEXT PRIMARY KEY, score REAL NOT NULL) WITHOUT ROWID;

-- Each feed that is stored, with the date that it gives itself.
CREATE TABLE feeds (
    name    TEXT PRIMARY KEY,
    records INTEGER NOT NULL,
    as_of   TEXT NOT NULL
) WITHOUT ROWID;

-- How many alerts were open at the last check of each day.
CREATE TABLE alert_counts (day TEXT PRIMARY KEY, open INTEGER NOT NULL) WITHOUT ROWID;

-- The release cycles of endoflife.date, in its own order. A date that is not known is empty.
CREATE TABLE cycles (
    product  TEXT NOT NULL,
    name     TEXT NOT NULL,
    codename TEXT NOT NULL,
    ends     TEXT NOT NULL,
    ended    INTEGER NOT NULL,
    lts      INTEGER NOT NULL
);
