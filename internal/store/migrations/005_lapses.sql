-- The fields of share.Lapse, for a repository with no checkout.
ALTER TABLE repositories ADD COLUMN lapse TEXT NOT NULL DEFAULT '';
ALTER TABLE repositories ADD COLUMN lapsed_at INTEGER NOT NULL DEFAULT 0; -- microseconds

-- The fields of store.Divergence, for a checkout.
ALTER TABLE repositories ADD COLUMN edited INTEGER NOT NULL DEFAULT 0;
ALTER TABLE repositories ADD COLUMN newer_commit TEXT NOT NULL DEFAULT '';
ALTER TABLE repositories ADD COLUMN newer_at INTEGER NOT NULL DEFAULT 0; -- seconds
ALTER TABLE repositories ADD COLUMN hidden_types TEXT NOT NULL DEFAULT '';
CREATE INDEX repositories_in_doubt ON repositories (id) WHERE lapse <> '' OR edited OR hidden_types <> '' OR exclusions <> '';
CREATE INDEX repositories_public_only ON repositories (listing) WHERE instr(listing, ' (public)');

-- Repositories that are known of and have no rows: with a lapse, those never read; without, those that have left their forge.
ALTER TABLE departures RENAME TO absences;
ALTER TABLE absences RENAME COLUMN left_at TO read_at;
ALTER TABLE absences ADD COLUMN live INTEGER NOT NULL DEFAULT 1;
ALTER TABLE absences ADD COLUMN listing TEXT NOT NULL DEFAULT '';
ALTER TABLE absences ADD COLUMN team TEXT NOT NULL DEFAULT '';
ALTER TABLE absences ADD COLUMN lapse TEXT NOT NULL DEFAULT '';
ALTER TABLE absences ADD COLUMN lapsed_at INTEGER NOT NULL DEFAULT 0;
DELETE FROM absences WHERE identity IN (SELECT identity FROM repositories);
CREATE TRIGGER absence_ends AFTER INSERT ON repositories BEGIN
    DELETE FROM absences WHERE identity = new.identity;
END;
