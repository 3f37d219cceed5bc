-- The fields Kind and Types of report.Gap. A row without types bears on every type until its repository is read again.
ALTER TABLE gaps ADD COLUMN kind TEXT NOT NULL DEFAULT '';
ALTER TABLE gaps ADD COLUMN types TEXT NOT NULL DEFAULT '';
UPDATE gaps SET kind = iif(decisive OR line = 0, 'unreadable', 'unresolved');
UPDATE gaps SET kind = 'unlocked' WHERE NOT decisive AND (reason LIKE 'no lockfile covers %' OR reason LIKE '% is out of date for %');
DROP INDEX unreadable_files;
ALTER TABLE gaps DROP COLUMN unreadable;
CREATE INDEX gaps_by_kind ON gaps (kind, types, repository);
