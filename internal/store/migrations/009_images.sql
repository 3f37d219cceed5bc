-- The packages of each image that was read, as CBOR.
CREATE TABLE images (digest TEXT PRIMARY KEY, contents BLOB NOT NULL);

-- The digest that each reference stood for when its registry was last asked.
CREATE TABLE image_refs (
    name        TEXT NOT NULL,
    spec        TEXT NOT NULL,
    digest      TEXT NOT NULL REFERENCES images,
    resolved_at INTEGER NOT NULL, -- Unix microseconds
    newer       TEXT NOT NULL, -- the later tags that were read, separated by spaces
    PRIMARY KEY (name, spec)
) WITHOUT ROWID;
