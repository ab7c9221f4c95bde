-- Times are Unix milliseconds. Ids and keys are UTF-8 in bytea, because text cannot hold U+0000.
-- Writers take turns, so an id needs no unique index, and is found through its shorter fingerprint.

CREATE TABLE store (identity bigint NOT NULL, format integer NOT NULL, trimmed bigint NOT NULL);
INSERT INTO store VALUES (hashtextextended(gen_random_uuid()::text, 0), 0, 0);

CREATE TABLE changes (position bigint PRIMARY KEY, change text NOT NULL);

CREATE TABLE readers (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    fingerprint bigint NOT NULL,
    id bytea NOT NULL
);
CREATE INDEX readers_by_fingerprint ON readers (fingerprint);

-- Every id that an article or an event has named. Texts are kept apart so that this stays in cache.
CREATE TABLE articles (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    fingerprint bigint NOT NULL,
    first_seen bigint NOT NULL,
    entry bigint,
    id bytea NOT NULL
);
CREATE INDEX articles_by_fingerprint ON articles (fingerprint);
CREATE INDEX articles_by_entry ON articles (entry, number) WHERE entry IS NOT NULL;

CREATE TABLE documents (article bigint PRIMARY KEY, json text NOT NULL);

-- No reader is reader 0, and no list has fingerprint 0.
CREATE SEQUENCE event_numbers;
CREATE TABLE events (
    number bigint PRIMARY KEY,
    reader bigint NOT NULL,
    time bigint NOT NULL,
    article bigint NOT NULL,
    list_fingerprint bigint NOT NULL,
    seconds real,
    kind smallint NOT NULL,
    list bytea,
    placement bytea
);
CREATE UNIQUE INDEX events_by_reader ON events (reader, time, article, list_fingerprint, kind);
CREATE INDEX events_by_time ON events (time, number);

CREATE TABLE choices (kind bytea, key bytea, json text NOT NULL, PRIMARY KEY (kind, key));

CREATE TABLE reader_choices (reader bigint, kind bytea, json text NOT NULL, PRIMARY KEY (reader, kind));

-- In parts, as one value cannot pass 1 GB. Compressing them would cost the database more than it saves.
CREATE TABLE snapshots (name text, part integer, bytes bytea NOT NULL, PRIMARY KEY (name, part));
ALTER TABLE snapshots ALTER bytes SET STORAGE EXTERNAL;
