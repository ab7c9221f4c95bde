SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA newsvane;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE newsvane.articles (
    number bigint NOT NULL,
    fingerprint bigint NOT NULL,
    first_seen bigint NOT NULL,
    entry bigint,
    id bytea NOT NULL
);
ALTER TABLE newsvane.articles ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME newsvane.articles_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE newsvane.changes (
    "position" bigint NOT NULL,
    change text NOT NULL
);
CREATE TABLE newsvane.choices (
    kind bytea NOT NULL,
    key bytea NOT NULL,
    json text NOT NULL
);
CREATE TABLE newsvane.documents (
    article bigint NOT NULL,
    json text NOT NULL
);
CREATE SEQUENCE newsvane.event_numbers
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE newsvane.events (
    number bigint NOT NULL,
    reader bigint NOT NULL,
    "time" bigint NOT NULL,
    article bigint NOT NULL,
    list_fingerprint bigint NOT NULL,
    seconds real,
    kind smallint NOT NULL,
    list bytea,
    placement bytea
);
CREATE TABLE newsvane.reader_choices (
    reader bigint NOT NULL,
    kind bytea NOT NULL,
    json text NOT NULL
);
CREATE TABLE newsvane.readers (
    number bigint NOT NULL,
    fingerprint bigint NOT NULL,
    id bytea NOT NULL
);
ALTER TABLE newsvane.readers ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME newsvane.readers_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE newsvane.snapshots (
    name text NOT NULL,
    part integer NOT NULL,
    bytes bytea NOT NULL
);
ALTER TABLE ONLY newsvane.snapshots ALTER COLUMN bytes SET STORAGE EXTERNAL;
CREATE TABLE newsvane.store (
    identity bigint NOT NULL,
    format integer NOT NULL,
    trimmed bigint NOT NULL
);
INSERT INTO newsvane.articles OVERRIDING SYSTEM VALUE VALUES (1, -2919890064242690678, 1799086026747, 1799086026747, '\x68747470733a2f2f706f73742e6578616d706c652f73697465');
INSERT INTO newsvane.articles OVERRIDING SYSTEM VALUE VALUES (3, -1962753080487842109, 1799086026778, 1799086026778, '\x68747470733a2f2f706f73742e6578616d706c652f616e6e');
INSERT INTO newsvane.articles OVERRIDING SYSTEM VALUE VALUES (5, -862778044196593527, 1799086026778, 1799086026778, '\x68747470733a2f2f706f73742e6578616d706c652f636c61696d6564');
INSERT INTO newsvane.articles OVERRIDING SYSTEM VALUE VALUES (6, 7505505359244728488, 1799086026778, 1799086026778, '\x68747470733a2f2f706f73742e6578616d706c652f6f6c64');
INSERT INTO newsvane.articles OVERRIDING SYSTEM VALUE VALUES (4, 2119768608800778937, 1799086026778, 1799086026778, '\x68747470733a2f2f706f73742e6578616d706c652f736861726564');
INSERT INTO newsvane.articles OVERRIDING SYSTEM VALUE VALUES (7, 9116766983086825942, 1799086026841, 1799086026841, '\x656e7472793a3939336239623663633761333634363435396237636637356163353331306136');
INSERT INTO newsvane.articles OVERRIDING SYSTEM VALUE VALUES (8, 8751244497857514540, 1799086026869, 1799086026869, '\x68747470733a2f2f706f73742e6578616d706c652f6c656674');
INSERT INTO newsvane.articles OVERRIDING SYSTEM VALUE VALUES (9, -6234654071007997392, 1799086027968, 1799086027968, '\x6f776e');
INSERT INTO newsvane.articles OVERRIDING SYSTEM VALUE VALUES (10, 8327735260111464564, 1799086027968, 1799086027968, '\x68696464656e');
INSERT INTO newsvane.articles OVERRIDING SYSTEM VALUE VALUES (11, 7977870377464822327, 1799086027968, 1799086027968, '\x72657374726963746564');
INSERT INTO newsvane.articles OVERRIDING SYSTEM VALUE VALUES (2, -4279999913751921522, 1799086026747, NULL, '\x68747470733a2f2f706f73742e6578616d706c652f64656c65746564');
INSERT INTO newsvane.changes VALUES (1799086026750961, '{"articles":[1,2]}');
INSERT INTO newsvane.changes VALUES (1799086026750962, '{"choice":{"kind":"polling.state","key":"c7aca92bcbee004f4c675ebd56250dd4"}}');
INSERT INTO newsvane.changes VALUES (1799086026750963, '{"choice":{"kind":"site.feeds","key":"site"}}');
INSERT INTO newsvane.changes VALUES (1799086026750964, '{"choice":{"kind":"polling.entries","key":"c7aca92bcbee004f4c675ebd56250dd4"}}');
INSERT INTO newsvane.changes VALUES (1799086026750965, '{"choice":{"kind":"polling.state","key":"c7aca92bcbee004f4c675ebd56250dd4"}}');
INSERT INTO newsvane.changes VALUES (1799086026781919, '{"articles":[3,4,5,6]}');
INSERT INTO newsvane.changes VALUES (1799086026781920, '{"choice":{"kind":"polling.state","key":"ebc62cc467da68dfe851492ae3f11c3a"}}');
INSERT INTO newsvane.changes VALUES (1799086026781921, '{"reader_choice":6756859037819884728}');
INSERT INTO newsvane.changes VALUES (1799086026781922, '{"choice":{"kind":"polling.entries","key":"ebc62cc467da68dfe851492ae3f11c3a"}}');
INSERT INTO newsvane.changes VALUES (1799086026781923, '{"choice":{"kind":"polling.state","key":"ebc62cc467da68dfe851492ae3f11c3a"}}');
INSERT INTO newsvane.changes VALUES (1799086026814408, '{"choice":{"kind":"polling.state","key":"ebc62cc467da68dfe851492ae3f11c3a"}}');
INSERT INTO newsvane.changes VALUES (1799086026817728, '{"choice":{"kind":"polling.entries","key":"ebc62cc467da68dfe851492ae3f11c3a"}}');
INSERT INTO newsvane.changes VALUES (1799086026817729, '{"choice":{"kind":"polling.state","key":"ebc62cc467da68dfe851492ae3f11c3a"}}');
INSERT INTO newsvane.changes VALUES (1799086026844961, '{"articles":[4,7]}');
INSERT INTO newsvane.changes VALUES (1799086026844962, '{"choice":{"kind":"polling.state","key":"348905dcd3dc978fc2fb5529f8a4cb52"}}');
INSERT INTO newsvane.changes VALUES (1799086026844963, '{"reader_choice":9544592047132004191}');
INSERT INTO newsvane.changes VALUES (1799086026844964, '{"choice":{"kind":"polling.entries","key":"348905dcd3dc978fc2fb5529f8a4cb52"}}');
INSERT INTO newsvane.changes VALUES (1799086026844965, '{"choice":{"kind":"polling.state","key":"348905dcd3dc978fc2fb5529f8a4cb52"}}');
INSERT INTO newsvane.changes VALUES (1799086026871578, '{"articles":[8]}');
INSERT INTO newsvane.changes VALUES (1799086026871579, '{"choice":{"kind":"polling.state","key":"227f2d015c642148c9af1072139c63d0"}}');
INSERT INTO newsvane.changes VALUES (1799086026871580, '{"reader_choice":12584829504103969813}');
INSERT INTO newsvane.changes VALUES (1799086026871581, '{"choice":{"kind":"polling.entries","key":"227f2d015c642148c9af1072139c63d0"}}');
INSERT INTO newsvane.changes VALUES (1799086026871582, '{"choice":{"kind":"polling.state","key":"227f2d015c642148c9af1072139c63d0"}}');
INSERT INTO newsvane.changes VALUES (1799086026898885, '{"choice":{"kind":"polling.state","key":"227f2d015c642148c9af1072139c63d0"}}');
INSERT INTO newsvane.changes VALUES (1799086026898886, '{"reader_choice":12584829504103969813}');
INSERT INTO newsvane.changes VALUES (1799086026921683, '{"choice":{"kind":"access.key","key":"7307858d8229"}}');
INSERT INTO newsvane.changes VALUES (1799086026946502, '{"reader_choice":6756859037819884728}');
INSERT INTO newsvane.changes VALUES (1799086026998249, '{"choice":{"kind":"access.secret","key":"tokens"}}');
INSERT INTO newsvane.changes VALUES (1799086027006641, '{"published":"engine.topics"}');
INSERT INTO newsvane.changes VALUES (1799086027012812, '{"published":"engine.ranker"}');
INSERT INTO newsvane.changes VALUES (1799086027970649, '{"articles":[9,10,11]}');
INSERT INTO newsvane.changes VALUES (1799086027983365, '{"events":{"start":1,"end":2}}');
INSERT INTO newsvane.changes VALUES (1799086027994205, '{"choice":{"kind":"article.curation","key":"hidden"}}');
INSERT INTO newsvane.changes VALUES (1799086028004668, '{"reader_choice":6756859037819884728}');
INSERT INTO newsvane.changes VALUES (1799086028015330, '{"articles":[2]}');
INSERT INTO newsvane.changes VALUES (1799086028015331, '{"choice":{"kind":"article.deletion","key":"https://post.example/deleted"}}');
INSERT INTO newsvane.choices VALUES ('\x736974652e6665656473', '\x73697465', '[{"address":"http://127.0.0.1:48481/site.xml","folder":"News"}]');
INSERT INTO newsvane.choices VALUES ('\x706f6c6c696e672e656e7472696573', '\x6337616361393262636265653030346634633637356562643536323530646434', '[{"key":"81a760958cdd8d93fe0ad8f7adea0fd7","text":"86f03d4688adef7663e83ba34fb770b4","labels":"1ebf205f5aefcf904f2466401c41f724","article":"https://post.example/site"},{"key":"c7244043a28485eeca06e18395b335db","text":"ae3483eea21822742bfae3c16e7409ec","labels":"1ebf205f5aefcf904f2466401c41f724","article":"https://post.example/deleted"}]');
INSERT INTO newsvane.choices VALUES ('\x706f6c6c696e672e7374617465', '\x6337616361393262636265653030346634633637356562643536323530646434', '{"address":"http://127.0.0.1:48481/site.xml","subscribers":1,"abandoned":null,"validators":{"etag":null,"last_modified":"Mon, 04 Jan 2027 18:07:05 GMT"},"status":{"title":"Town Post","site":null,"entries":2,"last_poll":"2027-01-04T18:07:06.747Z","last_success":"2027-01-04T18:07:06.747Z","next_poll":"2027-01-04T18:37:06.747Z","failures":0,"error":null}}');
INSERT INTO newsvane.choices VALUES ('\x6163636573732e736563726574', '\x746f6b656e73', '"YTZPVt1yT1IvlPjxZfcehUWopfkAlcbEM0r_zzfl3lo"');
INSERT INTO newsvane.choices VALUES ('\x61727469636c652e6375726174696f6e', '\x68696464656e', '{"hidden":true,"pin":null,"boost":null}');
INSERT INTO newsvane.choices VALUES ('\x706f6c6c696e672e656e7472696573', '\x6562633632636334363764613638646665383531343932616533663131633361', '[{"key":"6b2adb968216182f925b144436306ada","text":"5fa3782acca2791ac632f096ea9f90b8","labels":"1ebf205f5aefcf904f2466401c41f724","article":"https://post.example/ann"},{"key":"8177c80347798c18c544c2cb5ad10ab8","text":"fd54c2e04136920d605f29a204046226","labels":"1ebf205f5aefcf904f2466401c41f724","article":"https://post.example/shared"},{"key":"f372fc823f2136530e20b98ee6de7cd7","text":"3f9734c374b564e30a0a3bdf080f17af","labels":"1ebf205f5aefcf904f2466401c41f724","article":"https://post.example/claimed"}]');
INSERT INTO newsvane.choices VALUES ('\x706f6c6c696e672e7374617465', '\x6562633632636334363764613638646665383531343932616533663131633361', '{"address":"http://127.0.0.1:48481/ann.xml?token=hush","subscribers":1,"abandoned":null,"validators":{"etag":null,"last_modified":"Mon, 04 Jan 2027 18:08:06 GMT"},"status":{"title":"For Ann","site":null,"entries":3,"last_poll":"2027-01-04T18:07:06.817Z","last_success":"2027-01-04T18:07:06.817Z","next_poll":"2027-01-04T18:37:06.817Z","failures":0,"error":null}}');
INSERT INTO newsvane.choices VALUES ('\x706f6c6c696e672e656e7472696573', '\x3334383930356463643364633937386663326662353532396638613463623532', '[{"key":"8177c80347798c18c544c2cb5ad10ab8","text":"fd54c2e04136920d605f29a204046226","labels":"1ebf205f5aefcf904f2466401c41f724","article":"https://post.example/shared"},{"key":"f372fc823f2136530e20b98ee6de7cd7","text":"702e8d5b27dc81f5055da26f7891e39c","labels":"1ebf205f5aefcf904f2466401c41f724","article":"entry:993b9b6cc7a3646459b7cf75ac5310a6"}]');
INSERT INTO newsvane.choices VALUES ('\x706f6c6c696e672e7374617465', '\x3334383930356463643364633937386663326662353532396638613463623532', '{"address":"http://127.0.0.1:48481/bo.xml","subscribers":1,"abandoned":null,"validators":{"etag":null,"last_modified":"Mon, 04 Jan 2027 18:07:05 GMT"},"status":{"title":"For Bo","site":null,"entries":2,"last_poll":"2027-01-04T18:07:06.841Z","last_success":"2027-01-04T18:07:06.841Z","next_poll":"2027-01-04T18:37:06.841Z","failures":0,"error":null}}');
INSERT INTO newsvane.choices VALUES ('\x706f6c6c696e672e656e7472696573', '\x3232376632643031356336343231343863396166313037323133396336336430', '[{"key":"db133f1780317a12df9a85ccd8016600","text":"28a2932d617b52e12b04cb0a1e9568e0","labels":"1ebf205f5aefcf904f2466401c41f724","article":"https://post.example/left"}]');
INSERT INTO newsvane.choices VALUES ('\x61727469636c652e64656c6574696f6e', '\x68747470733a2f2f706f73742e6578616d706c652f64656c65746564', '"2027-01-04T18:07:08.015Z"');
INSERT INTO newsvane.choices VALUES ('\x706f6c6c696e672e7374617465', '\x3232376632643031356336343231343863396166313037323133396336336430', '{"address":"http://127.0.0.1:48481/left.xml","subscribers":0,"abandoned":{"time":"2027-01-04T18:07:06.897Z","by":12584829504103969813},"validators":{"etag":null,"last_modified":"Mon, 04 Jan 2027 18:07:05 GMT"},"status":{"title":"Left behind","site":null,"entries":1,"last_poll":"2027-01-04T18:07:06.869Z","last_success":"2027-01-04T18:07:06.869Z","next_poll":"2027-01-04T18:37:06.869Z","failures":0,"error":null}}');
INSERT INTO newsvane.choices VALUES ('\x6163636573732e6b6579', '\x373330373835386438323239', '{"id":"7307858d8229","scope":"admin","name":"","created":"2027-01-04T18:07:06.92Z","hash":"7307858d8229130eeeb3825057a4b07f4ba4c7dcd30d7d3b9373c2dcd03681a2"}');
INSERT INTO newsvane.documents VALUES (1, '{"id":"https://post.example/site","title":"Ferry timetable","url":"https://post.example/site","source":"Town Post","attributes":{"feed":["http://127.0.0.1:48481/site.xml"]}}');
INSERT INTO newsvane.documents VALUES (6, '{"id":"https://post.example/old","title":"Old zeppelin","url":"https://post.example/old","source":"For Ann","attributes":{"feed":["http://127.0.0.1:48481/ann.xml?token=hush"]}}');
INSERT INTO newsvane.documents VALUES (5, '{"id":"https://post.example/claimed","title":"Paid version","url":"https://post.example/claimed","source":"For Ann","attributes":{"feed":["http://127.0.0.1:48481/ann.xml?token=hush"]}}');
INSERT INTO newsvane.documents VALUES (3, '{"id":"https://post.example/ann","title":"Zeppelin sighted","url":"https://post.example/ann","source":"For Ann","attributes":{"feed":["http://127.0.0.1:48481/ann.xml?token=hush"]}}');
INSERT INTO newsvane.documents VALUES (7, '{"id":"entry:993b9b6cc7a3646459b7cf75ac5310a6","title":"Free version","url":"https://post.example/claimed","source":"For Bo","attributes":{"feed":["http://127.0.0.1:48481/bo.xml"]}}');
INSERT INTO newsvane.documents VALUES (4, '{"id":"https://post.example/shared","title":"Bridge opens","url":"https://post.example/shared","source":"For Ann","attributes":{"feed":["http://127.0.0.1:48481/ann.xml?token=hush","http://127.0.0.1:48481/bo.xml"]}}');
INSERT INTO newsvane.documents VALUES (8, '{"id":"https://post.example/left","title":"Abandoned tram","url":"https://post.example/left","source":"Left behind","attributes":{"feed":["http://127.0.0.1:48481/left.xml"]}}');
INSERT INTO newsvane.documents VALUES (9, '{"id":"own","title":"Our own","attributes":{"feed":["sport"]}}');
INSERT INTO newsvane.documents VALUES (11, '{"id":"restricted","title":"Of no known feed","attributes":{"feed":["https://unknown.example/rss"]}}');
INSERT INTO newsvane.documents VALUES (10, '{"id":"hidden","title":"Hidden by editors"}');
INSERT INTO newsvane.events VALUES (1, 1, 1799086027981, 9, 0, NULL, 0, NULL, NULL);
INSERT INTO newsvane.reader_choices VALUES (1, '\x7265616465722e6665656473', '[{"address":"http://127.0.0.1:48481/ann.xml?token=hush"}]');
INSERT INTO newsvane.reader_choices VALUES (2, '\x7265616465722e6665656473', '[{"address":"http://127.0.0.1:48481/bo.xml","folder":"Mine"}]');
INSERT INTO newsvane.reader_choices VALUES (1, '\x7265616465722e7361766564', '["https://post.example/ann"]');
INSERT INTO newsvane.reader_choices VALUES (1, '\x7265616465722e707265666572656e636573', '{"followed":[],"muted":[{"words":["football"],"time":"2027-01-04T18:07:08.003Z"}],"forgotten":[],"muted_sources":[]}');
INSERT INTO newsvane.readers OVERRIDING SYSTEM VALUE VALUES (1, 6756859037819884728, '\x616e6e');
INSERT INTO newsvane.readers OVERRIDING SYSTEM VALUE VALUES (2, -8902152026577547425, '\x626f');
INSERT INTO newsvane.readers OVERRIDING SYSTEM VALUE VALUES (3, -5861914569605581803, '\x6379');
INSERT INTO newsvane.store VALUES (181091615030100973, 1, 0);
SELECT pg_catalog.setval('newsvane.articles_number_seq', 11, true);
SELECT pg_catalog.setval('newsvane.event_numbers', 1, true);
SELECT pg_catalog.setval('newsvane.readers_number_seq', 3, true);
ALTER TABLE ONLY newsvane.articles
    ADD CONSTRAINT articles_pkey PRIMARY KEY (number);
ALTER TABLE ONLY newsvane.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY newsvane.choices
    ADD CONSTRAINT choices_pkey PRIMARY KEY (kind, key);
ALTER TABLE ONLY newsvane.documents
    ADD CONSTRAINT documents_pkey PRIMARY KEY (article);
ALTER TABLE ONLY newsvane.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (number);
ALTER TABLE ONLY newsvane.reader_choices
    ADD CONSTRAINT reader_choices_pkey PRIMARY KEY (reader, kind);
ALTER TABLE ONLY newsvane.readers
    ADD CONSTRAINT readers_pkey PRIMARY KEY (number);
ALTER TABLE ONLY newsvane.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (name, part);
CREATE INDEX articles_by_entry ON newsvane.articles USING btree (entry, number) WHERE (entry IS NOT NULL);
CREATE INDEX articles_by_fingerprint ON newsvane.articles USING btree (fingerprint);
CREATE UNIQUE INDEX events_by_reader ON newsvane.events USING btree (reader, "time", article, list_fingerprint, kind);
CREATE INDEX events_by_time ON newsvane.events USING btree ("time", number);
CREATE INDEX readers_by_fingerprint ON newsvane.readers USING btree (fingerprint);
