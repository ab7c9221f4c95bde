-- A program of format 1 would take every feed's article for public. One that is still running fails on these names.
ALTER TABLE documents RENAME TO article_texts;
ALTER TABLE changes RENAME TO change_log;

-- `polling` is JSON. A feed has been `abandoned` since its last subscriber left, who is named by fingerprint.
CREATE TABLE feeds (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    address TEXT NOT NULL,
    title TEXT,
    subscribers INTEGER NOT NULL DEFAULT 0,
    next_poll INTEGER NOT NULL,
    abandoned INTEGER,
    abandoned_by INTEGER,
    polling TEXT NOT NULL DEFAULT '{}',
    fingerprint INTEGER NOT NULL
) STRICT;
CREATE INDEX feeds_by_fingerprint ON feeds (fingerprint);
CREATE INDEX feeds_by_next_poll ON feeds (next_poll) WHERE subscribers > 0;
CREATE INDEX feeds_by_abandonment ON feeds (abandoned) WHERE abandoned IS NOT NULL;
CREATE INDEX feeds_by_abandoner ON feeds (abandoned_by) WHERE abandoned_by IS NOT NULL;

-- The site is reader 0.
CREATE TABLE subscriptions (
    reader INTEGER NOT NULL,
    feed INTEGER NOT NULL,
    title TEXT,
    folder TEXT,
    PRIMARY KEY (reader, feed)
) STRICT, WITHOUT ROWID;
CREATE INDEX subscriptions_by_feed ON subscriptions (feed);

-- An article in a feed. `place` orders the feeds that carry an article. A feed that lists an article but does not
-- carry it, such as the publisher's own, has none. An entry that no poll has seen has no digests.
CREATE TABLE entries (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    feed INTEGER NOT NULL,
    article INTEGER NOT NULL,
    arrived INTEGER NOT NULL,
    place INTEGER,
    key_digest TEXT,
    text_digest TEXT,
    labels_digest TEXT
) STRICT;
CREATE UNIQUE INDEX entries_by_article ON entries (article, feed);
CREATE INDEX entries_by_feed ON entries (feed);
CREATE INDEX entries_by_key ON entries (feed, key_digest) WHERE key_digest IS NOT NULL;

-- An event with an id and no reader has the fingerprint of that id in `list_fingerprint` too.
ALTER TABLE events ADD COLUMN position INTEGER;
ALTER TABLE events ADD COLUMN id TEXT;
ALTER TABLE events ADD COLUMN id_fingerprint INTEGER;
ALTER TABLE events ADD COLUMN uncounted INTEGER NOT NULL DEFAULT 0;
CREATE UNIQUE INDEX events_by_id ON events (reader, article, kind, id_fingerprint) WHERE id_fingerprint IS NOT NULL;

-- What stays of erased readers, so that their credentials are refused. `remains` is 0 once an erasure is finished.
CREATE TABLE erasures (serial INTEGER PRIMARY KEY, tombstone INTEGER NOT NULL, remains INTEGER NOT NULL) STRICT;
CREATE INDEX erasures_by_tombstone ON erasures (tombstone);
CREATE INDEX erasures_unfinished ON erasures (serial) WHERE remains > 0;
CREATE INDEX changes_of_readers ON change_log (change) WHERE substr(change, 3, 6) = 'reader';

-- The articles whose ids the next erasure removes, unless something still names them.
CREATE TABLE loose_ids (place INTEGER PRIMARY KEY AUTOINCREMENT, article INTEGER NOT NULL) STRICT;

-- The identity of the model that computes vectors. The articles from `listed_from` on have been put in its backlog.
ALTER TABLE store ADD COLUMN model TEXT;
ALTER TABLE store ADD COLUMN listed_from INTEGER;
CREATE TABLE backlog (article INTEGER PRIMARY KEY, entry INTEGER NOT NULL) STRICT;
CREATE INDEX backlog_by_entry ON backlog (entry);

-- A computed vector has a byte a number, and the `digest` of its model and text. A supplied one is in its article's JSON.
CREATE TABLE embeddings (article INTEGER PRIMARY KEY, digest INTEGER NOT NULL, numbers BLOB NOT NULL) STRICT;
CREATE INDEX embeddings_by_digest ON embeddings (digest);
CREATE TABLE supplied_embeddings (article INTEGER PRIMARY KEY, length INTEGER NOT NULL) STRICT;

-- Any other row may be another model's.
CREATE VIEW usable_embeddings AS SELECT article, numbers FROM embeddings e
WHERE (SELECT listed_from FROM store) = 0 AND NOT EXISTS (SELECT 1 FROM backlog b WHERE b.article = e.article);
