-- A node of format 1 would take every feed's article for public. One that is still running fails on these names.
-- Tables are locked in the order in which such a node reads them, so that the two do not deadlock.
ALTER TABLE documents RENAME TO article_texts;
ALTER TABLE changes RENAME TO change_log;

-- A table that is published for logical replication cannot be updated without a key.
ALTER TABLE store ADD PRIMARY KEY (identity);

-- `polling` is JSON. A feed has been `abandoned` since its last subscriber left, who is named by fingerprint.
CREATE TABLE feeds (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    address bytea NOT NULL,
    title bytea,
    subscribers bigint NOT NULL DEFAULT 0,
    next_poll bigint NOT NULL,
    abandoned bigint,
    abandoned_by bigint,
    polling text NOT NULL DEFAULT '{}',
    fingerprint bigint NOT NULL
);
CREATE INDEX feeds_by_fingerprint ON feeds (fingerprint);
CREATE INDEX feeds_by_next_poll ON feeds (next_poll) WHERE subscribers > 0;
CREATE INDEX feeds_by_abandonment ON feeds (abandoned) WHERE abandoned IS NOT NULL;
CREATE INDEX feeds_by_abandoner ON feeds (abandoned_by) WHERE abandoned_by IS NOT NULL;

-- The site is reader 0.
CREATE TABLE subscriptions (reader bigint, feed bigint, title bytea, folder bytea, PRIMARY KEY (reader, feed));
CREATE INDEX subscriptions_by_feed ON subscriptions (feed);

-- An article in a feed. `place` orders the feeds that carry an article. A feed that lists an article but does not
-- carry it, such as the publisher's own, has none. An entry that no poll has seen has no digests.
CREATE TABLE entries (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    feed bigint NOT NULL,
    article bigint NOT NULL,
    arrived bigint NOT NULL,
    place bigint,
    key_digest text COLLATE "C",
    text_digest text,
    labels_digest text
);
CREATE UNIQUE INDEX entries_by_article ON entries (article, feed);
CREATE INDEX entries_by_feed ON entries (feed, number);
CREATE INDEX entries_by_key ON entries (feed, key_digest) WHERE key_digest IS NOT NULL;

-- An event with an id and no reader has the fingerprint of that id in `list_fingerprint` too.
ALTER TABLE events ADD position bigint, ADD id bytea, ADD id_fingerprint bigint, ADD uncounted boolean NOT NULL DEFAULT false;
CREATE UNIQUE INDEX events_by_id ON events (reader, article, kind, id_fingerprint) WHERE id_fingerprint IS NOT NULL;

-- What stays of erased readers, so that their credentials are refused. `remains` is 0 once an erasure is finished.
CREATE TABLE erasures (serial bigint PRIMARY KEY, tombstone bigint NOT NULL, remains bigint NOT NULL);
CREATE INDEX erasures_by_tombstone ON erasures (tombstone);
CREATE INDEX erasures_unfinished ON erasures (serial) WHERE remains > 0;
CREATE INDEX changes_of_readers ON change_log (change) WHERE substr(change, 3, 6) = 'reader';

-- The articles whose ids the next erasure removes, unless something still names them.
CREATE TABLE loose_ids (place bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, article bigint NOT NULL);

-- The identity of the model that computes vectors. The articles from `listed_from` on have been put in its backlog.
ALTER TABLE store ADD model text, ADD listed_from bigint;
CREATE TABLE backlog (article bigint PRIMARY KEY, entry bigint NOT NULL);
CREATE INDEX backlog_by_entry ON backlog (entry, article);

-- A computed vector has a byte a number, and the `digest` of its model and text. A supplied one is in its article's JSON.
CREATE TABLE embeddings (article bigint PRIMARY KEY, digest bigint NOT NULL, numbers bytea NOT NULL);
CREATE INDEX embeddings_by_digest ON embeddings (digest);
CREATE TABLE supplied_embeddings (article bigint PRIMARY KEY, length bigint NOT NULL);

-- Any other row may be another model's.
CREATE VIEW usable_embeddings AS SELECT article, numbers FROM embeddings e
WHERE (SELECT listed_from FROM store) = 0 AND NOT EXISTS (SELECT FROM backlog b WHERE b.article = e.article OFFSET 0);
