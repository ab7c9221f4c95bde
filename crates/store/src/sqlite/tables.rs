use std::ops::Range;

use newsvane_records::{Action, Event, Id, Kind, Timestamp};

use super::indexes;
use super::pool::Lease;
use super::rows::{self, select_documents, select_events};
use crate::codes::{fingerprint, kind_code};
use crate::tables::{ArticleRow, ChoiceRow, Document, EventRow, Mark, Number, Tables};
use crate::{Position, Result};

impl Tables for Lease {
    fn commit(self: Box<Self>) -> Result<()> {
        self.run("COMMIT", []).map(drop)
    }

    fn identity(&self) -> Result<i64> {
        self.value("SELECT identity FROM store", [])
    }

    fn append_changes(&self, changes: &[String]) -> Result<()> {
        changes
            .iter()
            .try_for_each(|json| self.run("INSERT INTO change_log (change) VALUES (?)", [json]).map(drop))
    }

    fn last_change(&self, through: Position) -> Result<Position> {
        let sql =
            "SELECT coalesce((SELECT max(position) FROM change_log WHERE position <= ?), trimmed) FROM store";
        self.value(sql, [through.0]).map(Position)
    }

    fn changes_after(&self, position: Position, limit: usize) -> Result<Vec<(Position, String)>> {
        let sql = "SELECT position, change FROM change_log WHERE position > ? ORDER BY position LIMIT ?";
        self.rows(sql, [position.0, limit as i64], |row| Ok((Position(row.get(0)?), row.get(1)?)))
    }

    fn trim_changes(&self, behind: Position, kept: usize, limit: usize) -> Result<usize> {
        // Positions have no gaps here.
        let trimmed: i64 = self.value("SELECT trimmed FROM store", [])?;
        let through = (behind.0 - kept as i64).min(trimmed + limit as i64);
        self.run("UPDATE store SET trimmed = ?1 WHERE trimmed < ?1", [through])?;
        self.run("DELETE FROM change_log WHERE position <= ?", [through])
    }

    fn reader_number(&self, id: &Id) -> Result<Option<Number>> {
        let sql = "SELECT number FROM readers WHERE fingerprint = ? AND id = ?";
        Ok(self.rows(sql, (fingerprint(id), id.as_str()), rows::first)?.pop())
    }

    fn intern_readers(&self, ids: &[&Id]) -> Result<Vec<Number>> {
        let mut insert = self.prepare_cached("INSERT INTO readers (fingerprint, id) VALUES (?, ?)")?;
        let intern = |id: &&Id| match self.reader_number(id)? {
            Some(number) => Ok(number),
            None => Ok(insert.insert((fingerprint(id), id.as_str()))?),
        };
        ids.iter().map(intern).collect()
    }

    fn delete_reader(&self, reader: Number) -> Result<()> {
        self.run("DELETE FROM events WHERE reader = ?", [reader])?;
        self.run("DELETE FROM reader_choices WHERE reader = ?", [reader])?;
        self.run("UPDATE readers SET fingerprint = NULL, id = NULL WHERE number = ?", [reader]).map(drop)
    }

    fn reader_has_data(&self, reader: Number) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM events WHERE reader = ?1)
                   OR EXISTS (SELECT 1 FROM reader_choices WHERE reader = ?1)
                   OR EXISTS (SELECT 1 FROM subscriptions WHERE reader = ?1)";
        self.value(sql, [reader])
    }

    fn intern_articles(&self, ids: &[(&Id, Timestamp)]) -> Result<Vec<ArticleRow>> {
        let find = "SELECT number, first_seen, entry FROM articles WHERE fingerprint = ? AND id = ?";
        let mut insert =
            self.prepare_cached("INSERT INTO articles (fingerprint, id, first_seen) VALUES (?, ?, ?)")?;
        let intern = |&(id, first_seen): &(&Id, Timestamp)| {
            if let Some(row) = self.rows(find, (fingerprint(id), id.as_str()), rows::article)?.pop() {
                return Ok(row);
            }
            let number = insert.insert((fingerprint(id), id.as_str(), first_seen.millis()))?;
            Ok(ArticleRow { number, first_seen, entry: None })
        };
        ids.iter().map(intern).collect()
    }

    fn update_articles(&self, rows: &[ArticleRow]) -> Result<()> {
        let sql = "UPDATE articles SET first_seen = ?, entry = ? WHERE number = ?";
        rows.iter().try_for_each(|row| {
            self.run(sql, (row.first_seen.millis(), row.entry.map(Timestamp::millis), row.number)).map(drop)
        })
    }

    fn set_documents(&self, documents: &[(Number, Option<String>)]) -> Result<()> {
        for (article, json) in documents {
            match json {
                Some(json) => {
                    self.run("INSERT OR REPLACE INTO article_texts VALUES (?, ?)", (article, json))?
                }
                None => self.run("DELETE FROM article_texts WHERE article = ?", [article])?,
            };
        }
        Ok(())
    }

    fn documents_by_id(&self, ids: &[&Id]) -> Result<Vec<Document>> {
        let sql = select_documents!("WHERE fingerprint = ? AND id = ?");
        let find = |id: &Id| Ok(self.rows(sql, (fingerprint(id), id.as_str()), rows::document)?.pop());
        ids.iter().filter_map(|id| find(id).transpose()).collect()
    }

    fn documents_by_number(&self, numbers: &[Number]) -> Result<Vec<Document>> {
        let find = |number| {
            Ok(self.rows(select_documents!("WHERE number = ? AND id != ''"), [number], rows::document)?.pop())
        };
        numbers.iter().filter_map(|number| find(number).transpose()).collect()
    }

    fn documents_by_fingerprint(&self, fingerprints: &[i64]) -> Result<Vec<Document>> {
        let mut documents = Vec::new();
        for fingerprint in fingerprints {
            documents.extend(self.rows(
                select_documents!("WHERE fingerprint = ?"),
                [fingerprint],
                rows::document,
            )?);
        }
        Ok(documents)
    }

    fn documents_after(&self, mark: Mark, limit: usize) -> Result<Vec<Document>> {
        let same = select_documents!("WHERE entry = ?1 AND number > ?2 ORDER BY number LIMIT ?3");
        let later = select_documents!("WHERE entry > ?1 ORDER BY entry, number LIMIT ?3");
        self.page([same, later], mark, limit, rows::document)
    }

    fn entry_before_latest(&self, count: usize) -> Result<Option<Timestamp>> {
        let sql = "SELECT entry FROM articles WHERE entry IS NOT NULL ORDER BY entry DESC LIMIT 1 OFFSET ?";
        Ok(self.rows(sql, [count as i64], rows::first)?.pop().map(Timestamp::from_millis))
    }

    fn insert_events(&self, rows: &[EventRow]) -> Result<(usize, Range<Number>)> {
        // A counter, as SQLite would hand out the numbers of deleted events again.
        let first = self.next_event()?;
        // A row a statement, since one of many rows would keep a journal of every page that it touches.
        let sql = "INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let mut insert = self.prepare_cached(sql)?;
        let mut next = first;
        for row @ EventRow { reader, article, event } in rows {
            next += insert.execute((
                next,
                reader,
                event.time.millis(),
                article,
                kind_code(event.kind),
                row.list_fingerprint(),
                event.list.as_deref(),
                event.placement.as_deref(),
                event.seconds,
                event.position,
                event.id.as_deref(),
                row.id_fingerprint(),
                event.uncounted,
            ))? as Number;
        }
        let new = (next - first) as usize;
        if new > 0 {
            self.run("UPDATE store SET next_event = ?", [next])?;
        }
        Ok((new, first..next))
    }

    fn suspend_event_indexes(&self, added: usize) -> Result<Option<Vec<String>>> {
        let ever_added = self.next_event()?;
        (ever_added <= 4 * added as i64).then(|| indexes::suspend(self)).transpose()
    }

    fn rebuild_event_indexes(&self, definitions: &[String]) -> Result<usize> {
        indexes::rebuild(self, definitions)
    }

    fn events_in(&self, numbers: Range<Number>) -> Result<Vec<Event>> {
        // The plus keeps the planner from walking the whole index of times to spare itself a sort.
        let sql =
            select_events!("WHERE events.number >= ? AND events.number < ? ORDER BY +time, events.number");
        self.rows(sql, [numbers.start, numbers.end], rows::event)
    }

    fn events_of(&self, reader: Number) -> Result<Vec<Event>> {
        self.rows(select_events!("WHERE reader = ? ORDER BY time, events.number"), [reader], rows::event)
    }

    fn events_after(&self, mark: Mark, limit: usize) -> Result<Vec<(Number, Event)>> {
        let same = select_events!("WHERE time = ?1 AND events.number > ?2 ORDER BY events.number LIMIT ?3");
        let later = select_events!("WHERE time > ?1 ORDER BY time, events.number LIMIT ?3");
        self.page([same, later], mark, limit, |row| Ok((row.get(0)?, rows::event(row)?)))
    }

    fn last_events_of(&self, reader: Number, kind: Kind, limit: usize) -> Result<Vec<Event>> {
        let sql =
            select_events!("WHERE reader = ? AND kind = ? ORDER BY time DESC, events.number DESC LIMIT ?");
        self.rows(sql, [reader, kind_code(kind), limit as i64], rows::event)
    }

    fn last_actions_of_each(&self, readers: &[&Id], before: Number, limit: i64) -> Result<Vec<Vec<Action>>> {
        // The plus keeps the planner on the reader's index, which has all that is needed of an event.
        let sql =
            "SELECT (SELECT fingerprint FROM articles WHERE number = article), kind, time, list_fingerprint
                   FROM events WHERE reader = ? AND +number < ? ORDER BY time DESC, number DESC LIMIT ?";
        let actions_of = |id: &&Id| match self.reader_number(id)? {
            Some(reader) => self.rows(sql, [reader, before, limit], rows::action),
            None => Ok(Vec::new()),
        };
        readers.iter().map(actions_of).collect()
    }

    fn next_event(&self) -> Result<Number> {
        self.value("SELECT next_event FROM store", [])
    }

    fn time_before_latest(&self, count: i64) -> Result<Option<Timestamp>> {
        let sql = "SELECT time FROM events ORDER BY time DESC LIMIT 1 OFFSET ?";
        Ok(self.rows(sql, [count], rows::first)?.pop().map(Timestamp::from_millis))
    }

    fn latest_event(&self) -> Result<Option<Timestamp>> {
        Ok(self.value::<Option<i64>>("SELECT max(time) FROM events", [])?.map(Timestamp::from_millis))
    }

    fn count_events_since(&self, time: Timestamp) -> Result<u64> {
        self.value("SELECT count(*) FROM events WHERE time >= ?", [time.millis()]).map(i64::unsigned_abs)
    }

    fn move_events(&self, from: Number, to: Number) -> Result<usize> {
        self.run("UPDATE OR IGNORE events SET reader = ? WHERE reader = ?", [to, from])
    }

    fn delete_events(&self, reader: Number, article: Number, kind: Kind) -> Result<usize> {
        self.run(
            "DELETE FROM events WHERE reader = ? AND article = ? AND kind = ?",
            [reader, article, kind_code(kind)],
        )
    }

    fn delete_events_before(&self, time: Timestamp, limit: usize) -> Result<Vec<Number>> {
        let sql = "DELETE FROM events WHERE number IN (SELECT number FROM events WHERE time < ? LIMIT ?)
                   RETURNING reader";
        self.rows(sql, [time.millis(), limit as i64], rows::first)
    }

    fn choice(&self, kind: &str, key: &str) -> Result<Option<String>> {
        Ok(self.rows("SELECT json FROM choices WHERE kind = ? AND key = ?", [kind, key], rows::first)?.pop())
    }

    fn choices(&self, kind: Option<&str>) -> Result<Vec<ChoiceRow>> {
        match kind {
            Some(kind) => {
                self.rows("SELECT * FROM choices WHERE kind = ? ORDER BY key", [kind], rows::choice)
            }
            None => self.rows("SELECT * FROM choices ORDER BY kind, key", [], rows::choice),
        }
    }

    fn set_choice(&self, kind: &str, key: &str, json: Option<&str>) -> Result<()> {
        match json {
            Some(json) => self.run("INSERT OR REPLACE INTO choices VALUES (?, ?, ?)", [kind, key, json]),
            None => self.run("DELETE FROM choices WHERE kind = ? AND key = ?", [kind, key]),
        }
        .map(drop)
    }

    fn reader_choices(&self, reader: Option<Number>) -> Result<Vec<ChoiceRow>> {
        let sql = "SELECT kind, id, json FROM reader_choices JOIN readers ON number = reader
                   WHERE reader BETWEEN ? AND ? ORDER BY reader, kind";
        self.rows(sql, reader.map_or([0, Number::MAX], |reader| [reader; 2]), rows::choice)
    }

    fn choosers(&self) -> Result<Vec<i64>> {
        let sql = "SELECT fingerprint FROM readers
                   WHERE number IN (SELECT reader FROM reader_choices UNION SELECT reader FROM subscriptions)";
        self.rows(sql, [], rows::first)
    }

    fn set_reader_choice(&self, reader: Number, kind: &str, json: Option<&str>) -> Result<()> {
        match json {
            Some(json) => {
                self.run("INSERT OR REPLACE INTO reader_choices VALUES (?, ?, ?)", (reader, kind, json))
            }
            None => self.run("DELETE FROM reader_choices WHERE reader = ? AND kind = ?", (reader, kind)),
        }
        .map(drop)
    }
}
