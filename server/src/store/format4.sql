-- Format 4.

-- A sanction holds to a key. `name` is the one that it was imposed under.
CREATE TABLE sanctions (
    key_hash BLOB PRIMARY KEY,
    sanction TEXT NOT NULL,
    name     TEXT NOT NULL
) STRICT, WITHOUT ROWID;
-- Of a key's sanctions, `kept_out` sorts before `muted`.
INSERT INTO sanctions SELECT key_hash, min(sanction), name FROM members
    WHERE key_hash IS NOT NULL AND sanction IS NOT NULL GROUP BY key_hash;

-- Names are found by their folds. Two members from format 2 may share one, and both keep theirs.
-- `key_hashes` holds one for each of a member's devices, end to end.
CREATE TABLE folded_members (
    id         INTEGER PRIMARY KEY,
    name       TEXT NOT NULL,
    fold       TEXT NOT NULL,
    shape      TEXT NOT NULL,
    key_hashes BLOB,
    kind       TEXT NOT NULL
) STRICT;
INSERT INTO folded_members SELECT id, name, name_fold(name), name_shape(name), key_hash, kind FROM members;
DROP TABLE members;
ALTER TABLE folded_members RENAME TO members;
CREATE INDEX members_by_fold ON members (fold);
CREATE INDEX members_by_shape ON members (shape);

-- Whether the server is closed to new names.
ALTER TABLE house ADD COLUMN closed INTEGER NOT NULL DEFAULT 0;

-- Both are in milliseconds since the server started. A clock that runs has run from `running_since`
-- until the pulse.
ALTER TABLE playing ADD COLUMN running_since INTEGER;
CREATE TABLE pulse (ms INTEGER NOT NULL) STRICT;
INSERT INTO pulse VALUES (0);

-- When the last of a game's players left, in seconds since 1970.
ALTER TABLE playing ADD COLUMN deserted_at INTEGER;

-- The round that an entrant was withdrawn for missing.
ALTER TABLE entries ADD COLUMN missed INTEGER;

-- Keys that a code has made organisers, for as long as `under` is the hash of the organiser's key.
CREATE TABLE deputies (key_hash BLOB PRIMARY KEY, under BLOB NOT NULL) STRICT, WITHOUT ROWID;

-- The server's private key, in PKCS #8. A restore may have put it into an older backup.
CREATE TABLE IF NOT EXISTS identity (key BLOB NOT NULL) STRICT;
