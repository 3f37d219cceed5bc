-- Structs that were CBOR arrays become maps, so that they can gain fields. See migrate_keyed.go.
UPDATE files SET facts = keyed_cbor('facts', facts);
UPDATE refs SET reference = keyed_cbor('reference', reference);
UPDATE advisories SET body = keyed_cbor('advisory', body);

-- The advisory.ReaderVersion that read a record, or the whole archive of a type.
ALTER TABLE advisories ADD COLUMN reader INTEGER NOT NULL DEFAULT 0;
ALTER TABLE bulk ADD COLUMN reader INTEGER NOT NULL DEFAULT 0;
