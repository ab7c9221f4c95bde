-- Times are Unix milliseconds.

CREATE TABLE store (
    identity INTEGER NOT NULL,
    next_event INTEGER NOT NULL,
    trimmed INTEGER NOT NULL
) STRICT;
INSERT INTO store VALUES (random(), 1, 0);

CREATE TABLE changes (position INTEGER PRIMARY KEY AUTOINCREMENT, change TEXT NOT NULL) STRICT;

-- SQLite can leave stale copies of rows that it moves between pages, even with secure_delete.
-- So a reader's id stands only here, in rows that never move: they are appended, blanked rather
-- than deleted, and found through a hash.
CREATE TABLE readers (number INTEGER PRIMARY KEY, fingerprint INTEGER, id TEXT) STRICT;
CREATE INDEX readers_by_fingerprint ON readers (fingerprint) WHERE fingerprint IS NOT NULL;

-- Every id that an article or an event has named. Texts are kept apart so that this stays in cache.
CREATE TABLE articles (
    number INTEGER PRIMARY KEY,
    fingerprint INTEGER NOT NULL,
    id TEXT NOT NULL,
    first_seen INTEGER NOT NULL,
    entry INTEGER
) STRICT;
CREATE INDEX articles_by_fingerprint ON articles (fingerprint);
CREATE INDEX articles_by_entry ON articles (entry) WHERE entry IS NOT NULL;

CREATE TABLE documents (article INTEGER PRIMARY KEY, json TEXT NOT NULL) STRICT;

-- NULLs never clash in a unique index, so no reader is reader 0, and no list has fingerprint 0.
CREATE TABLE events (
    number INTEGER PRIMARY KEY,
    reader INTEGER NOT NULL,
    time INTEGER NOT NULL,
    article INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    list_fingerprint INTEGER NOT NULL,
    list TEXT,
    placement TEXT,
    seconds REAL
) STRICT;
CREATE UNIQUE INDEX events_by_reader ON events (reader, time, article, kind, list_fingerprint);
CREATE INDEX events_by_time ON events (time);

CREATE TABLE choices (
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (kind, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE reader_choices (
    reader INTEGER NOT NULL,
    kind TEXT NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (reader, kind)
) STRICT, WITHOUT ROWID;
