/** `namespace` is a registry's name as `sessionKey` spells it. Texts are blobs, so that a NUL does not cut one short. */
export const tables = `
CREATE TABLE IF NOT EXISTS sessions (
  id INTEGER PRIMARY KEY, space TEXT NOT NULL, key TEXT NOT NULL, life TEXT NOT NULL, stamp TEXT NOT NULL,
  revision INTEGER NOT NULL, ttl INTEGER NOT NULL, expires REAL NOT NULL, memo TEXT, UNIQUE (space, key)
) STRICT;
CREATE INDEX IF NOT EXISTS sessions_by_expiry ON sessions (expires);

CREATE TABLE IF NOT EXISTS private_texts (
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE, digest TEXT NOT NULL, revision INTEGER NOT NULL,
  text BLOB NOT NULL, PRIMARY KEY (session, digest)
) STRICT;

CREATE TABLE IF NOT EXISTS pins (
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE, digest TEXT NOT NULL, PRIMARY KEY (session, digest)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS log (
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE, number INTEGER NOT NULL, value TEXT NOT NULL,
  PRIMARY KEY (session, number)
) STRICT;

CREATE TABLE IF NOT EXISTS records (
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE, number INTEGER NOT NULL, value TEXT NOT NULL,
  PRIMARY KEY (session, number)
) STRICT;

CREATE TABLE IF NOT EXISTS shared_entries (
  space TEXT NOT NULL, key TEXT NOT NULL, id TEXT NOT NULL, expires REAL NOT NULL, entry TEXT NOT NULL,
  PRIMARY KEY (space, key)
) STRICT;
CREATE INDEX IF NOT EXISTS shared_entries_by_expiry ON shared_entries (expires);

CREATE TABLE IF NOT EXISTS shared_texts (
  space TEXT NOT NULL, digest TEXT NOT NULL, expires REAL NOT NULL, text BLOB NOT NULL, PRIMARY KEY (space, digest)
) STRICT;
CREATE INDEX IF NOT EXISTS shared_texts_by_expiry ON shared_texts (expires);

CREATE TABLE IF NOT EXISTS spaces (
  space TEXT PRIMARY KEY, epoch TEXT NOT NULL, seq INTEGER NOT NULL, expires REAL NOT NULL
) STRICT;

CREATE TABLE IF NOT EXISTS invalidations (
  space TEXT NOT NULL REFERENCES spaces ON DELETE CASCADE, section TEXT NOT NULL, scope TEXT NOT NULL,
  seq INTEGER NOT NULL, PRIMARY KEY (space, section, scope)
) STRICT, WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS invalidations_by_seq ON invalidations (space, seq);

CREATE TABLE IF NOT EXISTS declarations (
  space TEXT NOT NULL, id TEXT NOT NULL, time REAL NOT NULL, expires REAL NOT NULL, PRIMARY KEY (space, id)
) STRICT;
`

/** The tables whose rows expire. Deleting a row deletes what belongs to it. */
export const expiring = ["sessions", "shared_entries", "shared_texts", "spaces", "declarations"] as const
