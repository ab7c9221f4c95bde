//! A batch travels as one array for each column, so it takes one round trip whatever its size.

use std::ops::Range;

use foldhash::HashMap;
use newsvane_records::{Action, Event, Id, Kind, Timestamp};
use tokio_postgres::Row;

use super::connection::{AMPLE, PROMPT, UNHURRIED};
use super::pool::Lease;
use super::rows::{self, column, id_columns, select_documents, select_events};
use crate::codes::{fingerprint, kind_code};
use crate::tables::{ArticleRow, ChoiceRow, Document, EventRow, Mark, Number, Tables};
use crate::{Position, Result};

impl Tables for Lease {
    fn commit(self: Box<Self>) -> Result<()> {
        Lease::commit(*self)
    }

    fn identity(&self) -> Result<i64> {
        self.value(PROMPT, "SELECT identity FROM store", &[])
    }

    /// Positions follow the clock, in microseconds. So if a failover or a restore loses the end of the
    /// log, later changes do not take the lost ones' positions, and a follower that saw those can tell.
    fn append_changes(&self, changes: &[String]) -> Result<()> {
        let sql = "INSERT INTO change_log
                   SELECT (SELECT greatest((SELECT max(position) FROM change_log), trimmed,
                                           (extract(epoch FROM clock_timestamp()) * 1e6)::bigint) FROM store)
                          + place, change
                   FROM unnest($1::text[]) WITH ORDINALITY AS given (change, place)";
        unless_empty(changes, || self.run(sql, &[&changes]).map(drop))
    }

    fn last_change(&self, through: Position) -> Result<Position> {
        let sql = "SELECT coalesce((SELECT max(position) FROM change_log WHERE position <= $1),
                                   (SELECT trimmed FROM store))";
        self.value(PROMPT, sql, &[&through.0]).map(Position)
    }

    fn changes_after(&self, position: Position, limit: usize) -> Result<Vec<(Position, String)>> {
        let sql = "SELECT position, change FROM change_log WHERE position > $1 ORDER BY position LIMIT $2";
        self.rows(sql, &[&position.0, &(limit as i64)], |row| {
            Ok((Position(row.try_get(0)?), row.try_get(1)?))
        })
    }

    fn trim_changes(&self, behind: Position, kept: usize, limit: usize) -> Result<usize> {
        let sql = "WITH cut AS (SELECT position FROM change_log WHERE position <= $1
                                ORDER BY position DESC OFFSET $2 LIMIT 1),
                        batch AS (SELECT position FROM change_log WHERE position <= (SELECT position FROM cut)
                                  ORDER BY position LIMIT $3),
                        noted AS (UPDATE store SET trimmed = (SELECT max(position) FROM batch)
                                  WHERE EXISTS (SELECT FROM batch))
                   DELETE FROM change_log WHERE position = ANY (ARRAY (SELECT position FROM batch))";
        self.run(sql, &[&behind.0, &(kept as i64), &(limit as i64)])
    }

    fn reader_number(&self, id: &Id) -> Result<Option<Number>> {
        let sql = "SELECT number FROM readers WHERE fingerprint = $1 AND id = $2";
        Ok(self.rows(sql, &[&fingerprint(id), &id.as_bytes()], rows::first)?.pop())
    }

    fn intern_readers(&self, ids: &[&Id]) -> Result<Vec<Number>> {
        let sql = "WITH given AS MATERIALIZED (
                       SELECT *, (SELECT number FROM readers r WHERE r.fingerprint = g.fingerprint AND r.id = g.id)
                       FROM unnest($1::bigint[], $2::bytea[]) WITH ORDINALITY AS g (fingerprint, id, place)),
                   numbered AS (
                       SELECT *, coalesce(number, nextval('readers_number_seq')) AS final FROM given),
                   added AS (
                       INSERT INTO readers OVERRIDING SYSTEM VALUE
                       SELECT final, fingerprint, id FROM numbered WHERE number IS NULL)
                   SELECT final FROM numbered ORDER BY place";
        let (fingerprints, names) = id_columns(ids.iter().copied());
        unless_empty(ids, || self.rows(sql, &[&fingerprints, &names], rows::first))
    }

    fn delete_reader(&self, reader: Number) -> Result<()> {
        let sql = "WITH events AS (DELETE FROM events WHERE reader = $1),
                        choices AS (DELETE FROM reader_choices WHERE reader = $1)
                   DELETE FROM readers WHERE number = $1";
        self.run(sql, &[&reader]).map(drop)
    }

    fn reader_has_data(&self, reader: Number) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT FROM events WHERE reader = $1)
                       OR EXISTS (SELECT FROM reader_choices WHERE reader = $1)
                       OR EXISTS (SELECT FROM subscriptions WHERE reader = $1)";
        self.value(AMPLE, sql, &[&reader])
    }

    fn intern_articles(&self, ids: &[(&Id, Timestamp)]) -> Result<Vec<ArticleRow>> {
        let sql = "WITH numbered AS (
                       SELECT g.*, a.number IS NULL AS is_new, coalesce(a.first_seen, g.time) AS first_seen,
                              coalesce(a.number, nextval('articles_number_seq')) AS number, a.entry
                       FROM unnest($1::bigint[], $2::bytea[], $3::bigint[])
                            WITH ORDINALITY AS g (fingerprint, id, time, place)
                       LEFT JOIN LATERAL (SELECT * FROM articles WHERE fingerprint = g.fingerprint AND id = g.id
                                          LIMIT 1) a ON true),
                   added AS (
                       INSERT INTO articles OVERRIDING SYSTEM VALUE
                       SELECT number, fingerprint, first_seen, NULL, id FROM numbered WHERE is_new)
                   SELECT number, first_seen, entry FROM numbered ORDER BY place";
        let (fingerprints, names) = id_columns(ids.iter().map(|(id, _)| *id));
        let times = column(ids, |(_, time)| time.millis());
        unless_empty(ids, || self.rows(sql, &[&fingerprints, &names, &times], rows::article))
    }

    fn update_articles(&self, rows: &[ArticleRow]) -> Result<()> {
        // An upsert goes by the key, where a join's plan would depend on the table's size. It never inserts.
        let sql = "INSERT INTO articles OVERRIDING SYSTEM VALUE
                   SELECT number, 0, first_seen, entry, ''
                   FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) AS given (number, first_seen, entry)
                   ON CONFLICT (number) DO UPDATE SET first_seen = excluded.first_seen, entry = excluded.entry";
        let (numbers, seen) = (column(rows, |row| row.number), column(rows, |row| row.first_seen.millis()));
        let entries = column(rows, |row| row.entry.map(Timestamp::millis));
        unless_empty(rows, || self.run(sql, &[&numbers, &seen, &entries]).map(drop))
    }

    fn set_documents(&self, documents: &[(Number, Option<String>)]) -> Result<()> {
        // One statement cannot write a row twice, so only the last copy goes.
        let last: HashMap<_, _> =
            documents.iter().map(|(article, json)| (*article, json.as_deref())).collect();
        let (stored, texts): (Vec<_>, Vec<_>) =
            last.iter().filter_map(|(&article, &json)| Some((article, json?))).unzip();
        let deleted =
            Vec::from_iter(last.iter().filter(|(_, json)| json.is_none()).map(|(&article, _)| article));
        let sql = "WITH gone AS (DELETE FROM article_texts WHERE article = ANY ($3))
                   INSERT INTO article_texts SELECT * FROM unnest($1::bigint[], $2::text[])
                   ON CONFLICT (article) DO UPDATE SET json = excluded.json";
        unless_empty(documents, || self.run(sql, &[&stored, &texts, &deleted]).map(drop))
    }

    fn documents_by_id(&self, ids: &[&Id]) -> Result<Vec<Document>> {
        let sql = select_documents!(
            "FROM unnest($1::bigint[], $2::bytea[]) WITH ORDINALITY AS g (fingerprint, id, place),
             LATERAL (SELECT * FROM articles WHERE fingerprint = g.fingerprint AND id = g.id LIMIT 1) a
             ORDER BY place"
        );
        let (fingerprints, names) = id_columns(ids.iter().copied());
        unless_empty(ids, || self.rows(sql, &[&fingerprints, &names], rows::document))
    }

    fn documents_by_number(&self, numbers: &[Number]) -> Result<Vec<Document>> {
        let sql = select_documents!("FROM articles a WHERE number = ANY ($1) ORDER BY number");
        unless_empty(numbers, || self.rows(sql, &[&numbers], rows::document))
    }

    fn documents_by_fingerprint(&self, fingerprints: &[i64]) -> Result<Vec<Document>> {
        let sql = select_documents!(
            "FROM unnest($1::bigint[]) WITH ORDINALITY AS g (fingerprint, place),
             LATERAL (SELECT * FROM articles WHERE fingerprint = g.fingerprint OFFSET 0) a ORDER BY place"
        );
        unless_empty(fingerprints, || self.rows(sql, &[&fingerprints], rows::document))
    }

    fn documents_after(&self, (time, number): Mark, limit: usize) -> Result<Vec<Document>> {
        let sql = select_documents!(
            "FROM articles a WHERE entry IS NOT NULL AND (entry, number) > ($1, $2) ORDER BY entry, number LIMIT $3"
        );
        self.rows(sql, &[&time.millis(), &number, &(limit as i64)], rows::document)
    }

    fn entry_before_latest(&self, count: usize) -> Result<Option<Timestamp>> {
        let sql = "SELECT entry FROM articles WHERE entry IS NOT NULL ORDER BY entry DESC LIMIT 1 OFFSET $1";
        Ok(self.rows(sql, &[&(count as i64)], rows::first)?.pop().map(Timestamp::from_millis))
    }

    fn insert_events(&self, rows: &[EventRow]) -> Result<(usize, Range<Number>)> {
        // Moving the sequence is itself a write. So even a batch of duplicates waits for a synchronous
        // standby, and cannot acknowledge events that only the primary has.
        let sql = "WITH taken AS (SELECT setval('event_numbers', nextval('event_numbers') + $1 - 1) - $1 AS before),
                   added AS (
                       INSERT INTO events
                       SELECT (SELECT before FROM taken) + place,
                              reader, time, article, list_fingerprint, seconds, kind, list, placement,
                              position, id, id_fingerprint, uncounted
                       FROM unnest($2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::real[],
                                   $7::bigint[], $8::bytea[], $9::bytea[], $10::bigint[], $11::bytea[],
                                   $12::bigint[], $13::boolean[]) WITH ORDINALITY
                            AS given (reader, time, article, list_fingerprint, seconds, kind, list, placement,
                                      position, id, id_fingerprint, uncounted, place)
                       ON CONFLICT DO NOTHING RETURNING 1)
                   SELECT (SELECT count(*) FROM added), before + 1 FROM taken";
        let count = rows.len() as i64;
        let insert = || {
            self.rows(
                sql,
                &[
                    &count,
                    &column(rows, |row| row.reader),
                    &column(rows, |row| row.event.time.millis()),
                    &column(rows, |row| row.article),
                    &column(rows, EventRow::list_fingerprint),
                    &column(rows, |row| row.event.seconds),
                    &column(rows, |row| kind_code(row.event.kind)),
                    &column(rows, |row| row.event.list.as_deref().map(str::as_bytes)),
                    &column(rows, |row| row.event.placement.as_deref().map(str::as_bytes)),
                    &column(rows, |row| row.event.position.map(|position| i64::from(position.get()))),
                    &column(rows, |row| row.event.id.as_deref().map(str::as_bytes)),
                    &column(rows, EventRow::id_fingerprint),
                    &column(rows, |row| row.event.uncounted),
                ],
                |row| Ok((row.try_get::<_, i64>(0)?, row.try_get::<_, Number>(1)?)),
            )
        };
        let (new, first) = unless_empty(rows, insert)?.pop().unwrap_or_default();
        Ok((new as usize, first..first + count))
    }

    /// Dropping an index would lock every node out of the table.
    fn suspend_event_indexes(&self, _: usize) -> Result<Option<Vec<String>>> {
        Ok(None)
    }

    fn rebuild_event_indexes(&self, _: &[String]) -> Result<usize> {
        Ok(0)
    }

    fn events_in(&self, numbers: Range<Number>) -> Result<Vec<Event>> {
        // The sum keeps the planner from walking the whole index of times to spare itself a sort.
        let sql = select_events!("WHERE number >= $1 AND number < $2 ORDER BY time + 0, number");
        self.rows(sql, &[&numbers.start, &numbers.end], rows::event)
    }

    fn events_of(&self, reader: Number) -> Result<Vec<Event>> {
        self.rows(select_events!("WHERE reader = $1 ORDER BY time + 0, number"), &[&reader], rows::event)
    }

    fn events_after(&self, (time, number): Mark, limit: usize) -> Result<Vec<(Number, Event)>> {
        let sql = select_events!("WHERE (time, number) > ($1, $2) ORDER BY time, number LIMIT $3");
        self.rows(sql, &[&time.millis(), &number, &(limit as i64)], |row| {
            Ok((rows::first(row)?, rows::event(row)?))
        })
    }

    fn last_events_of(&self, reader: Number, kind: Kind, limit: usize) -> Result<Vec<Event>> {
        // The sum keeps the planner from walking the whole index of times to spare itself a sort.
        let sql = select_events!(
            "WHERE reader = $1 AND kind = $2::bigint ORDER BY time DESC, number + 0 DESC LIMIT $3"
        );
        self.rows(sql, &[&reader, &kind_code(kind), &(limit as i64)], rows::event)
    }

    fn last_actions_of_each(&self, readers: &[&Id], before: Number, limit: i64) -> Result<Vec<Vec<Action>>> {
        // The sums keep the planner on the reader's index.
        let sql = "SELECT place, (SELECT fingerprint FROM articles a WHERE a.number = article),
                          kind, time, list_fingerprint
                   FROM unnest($1::bigint[], $2::bytea[]) WITH ORDINALITY AS g (fingerprint, id, place),
                   LATERAL (SELECT number FROM readers WHERE fingerprint = g.fingerprint AND id = g.id LIMIT 1) r,
                   LATERAL (SELECT * FROM events WHERE reader = r.number AND number + 0 < $3
                            ORDER BY time DESC, number + 0 DESC LIMIT $4) e
                   ORDER BY place, time DESC, e.number DESC";
        let (fingerprints, names) = id_columns(readers.iter().copied());
        let placed = |row: &Row| Ok((rows::first::<i64>(row)?, rows::action(row)?));
        let found =
            unless_empty(readers, || self.rows(sql, &[&fingerprints, &names, &before, &limit], placed))?;
        let mut histories = vec![Vec::new(); readers.len()];
        for (place, action) in found {
            histories[place as usize - 1].push(action);
        }
        Ok(histories)
    }

    /// Not the sequence, which is outside transactions and so may be past events that are yet to commit.
    fn next_event(&self) -> Result<Number> {
        self.value(AMPLE, "SELECT coalesce(max(number), 0) + 1 FROM events", &[])
    }

    fn time_before_latest(&self, count: i64) -> Result<Option<Timestamp>> {
        let sql = "SELECT time FROM events ORDER BY time DESC LIMIT 1 OFFSET $1";
        Ok(self.rows(sql, &[&count], rows::first)?.pop().map(Timestamp::from_millis))
    }

    fn latest_event(&self) -> Result<Option<Timestamp>> {
        let latest: Option<i64> = self.value(AMPLE, "SELECT max(time) FROM events", &[])?;
        Ok(latest.map(Timestamp::from_millis))
    }

    fn count_events_since(&self, time: Timestamp) -> Result<u64> {
        self.value(UNHURRIED, "SELECT count(*) FROM events WHERE time >= $1", &[&time.millis()])
            .map(i64::unsigned_abs)
    }

    fn move_events(&self, from: Number, to: Number) -> Result<usize> {
        let sql = "UPDATE events e SET reader = $2 WHERE reader = $1 AND NOT EXISTS (
                       SELECT FROM events WHERE (reader, time, article, list_fingerprint, kind)
                                                = ($2, e.time, e.article, e.list_fingerprint, e.kind) OFFSET 0)
                   AND NOT EXISTS (
                       SELECT FROM events WHERE (reader, article, kind, id_fingerprint)
                                                = ($2, e.article, e.kind, e.id_fingerprint) OFFSET 0)";
        self.run(sql, &[&from, &to])
    }

    fn delete_events(&self, reader: Number, article: Number, kind: Kind) -> Result<usize> {
        let sql = "DELETE FROM events WHERE reader = $1 AND article = $2 AND kind = $3::bigint";
        self.run(sql, &[&reader, &article, &kind_code(kind)])
    }

    fn delete_events_before(&self, time: Timestamp, limit: usize) -> Result<Vec<Number>> {
        let sql = "DELETE FROM events
                   WHERE number = ANY (ARRAY (SELECT number FROM events WHERE time < $1 ORDER BY time LIMIT $2))
                   RETURNING reader";
        self.rows(sql, &[&time.millis(), &(limit as i64)], rows::first)
    }

    fn choice(&self, kind: &str, key: &str) -> Result<Option<String>> {
        let sql = "SELECT json FROM choices WHERE kind = $1 AND key = $2";
        Ok(self.rows(sql, &[&kind.as_bytes(), &key.as_bytes()], rows::first)?.pop())
    }

    fn choices(&self, kind: Option<&str>) -> Result<Vec<ChoiceRow>> {
        match kind.map(str::as_bytes) {
            Some(kind) => {
                self.rows("SELECT * FROM choices WHERE kind = $1 ORDER BY key", &[&kind], rows::choice)
            }
            None => self.rows("SELECT * FROM choices ORDER BY kind, key", &[], rows::choice),
        }
    }

    fn set_choice(&self, kind: &str, key: &str, json: Option<&str>) -> Result<()> {
        let (kind, key) = (kind.as_bytes(), key.as_bytes());
        let put = "INSERT INTO choices VALUES ($1, $2, $3) ON CONFLICT (kind, key) DO UPDATE SET json = $3";
        match json {
            Some(json) => self.run(put, &[&kind, &key, &json]),
            None => self.run("DELETE FROM choices WHERE kind = $1 AND key = $2", &[&kind, &key]),
        }
        .map(drop)
    }

    fn reader_choices(&self, reader: Option<Number>) -> Result<Vec<ChoiceRow>> {
        let sql = "SELECT kind, (SELECT id FROM readers WHERE number = reader), json FROM reader_choices
                   WHERE reader BETWEEN $1 AND $2 ORDER BY reader, kind";
        self.rows(sql, &[&reader.unwrap_or(0), &reader.unwrap_or(Number::MAX)], rows::choice)
    }

    fn choosers(&self) -> Result<Vec<i64>> {
        let sql = "SELECT (SELECT fingerprint FROM readers WHERE number = reader)
                   FROM (SELECT reader FROM reader_choices UNION SELECT reader FROM subscriptions WHERE reader > 0) c";
        self.rows(sql, &[], rows::first)
    }

    fn set_reader_choice(&self, reader: Number, kind: &str, json: Option<&str>) -> Result<()> {
        let kind = kind.as_bytes();
        let put = "INSERT INTO reader_choices VALUES ($1, $2, $3) ON CONFLICT (reader, kind) DO UPDATE SET json = $3";
        match json {
            Some(json) => self.run(put, &[&reader, &kind, &json]),
            None => self.run("DELETE FROM reader_choices WHERE reader = $1 AND kind = $2", &[&reader, &kind]),
        }
        .map(drop)
    }
}

/// Spares an empty batch its round trip.
pub fn unless_empty<T, R: Default>(batch: &[T], statement: impl FnOnce() -> Result<R>) -> Result<R> {
    if batch.is_empty() { Ok(R::default()) } else { statement() }
}
