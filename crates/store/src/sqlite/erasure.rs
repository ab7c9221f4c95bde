use newsvane_records::Id;
use rusqlite::Row;

use super::pool::Lease;
use super::rows;
use crate::Result;
use crate::erasure::tables::{self, ErasureTables};
use crate::erasure::{Erasure, Remains, Tombstone};
use crate::tables::Number;

impl ErasureTables for Lease {
    fn add_erasure(&self, erasure: Erasure) -> Result<()> {
        self.run("INSERT OR IGNORE INTO erasures VALUES (?, ?, ?)", tables::columns(erasure)).map(drop)
    }

    fn erasures_after(&self, serial: i64) -> Result<Vec<Erasure>> {
        self.rows("SELECT * FROM erasures WHERE serial > ? ORDER BY serial", [serial], erasure)
    }

    fn erasures_of(&self, reader: Tombstone) -> Result<Vec<Erasure>> {
        self.rows(
            "SELECT * FROM erasures WHERE tombstone = ? ORDER BY serial",
            [reader.0.cast_signed()],
            erasure,
        )
    }

    fn unfinished_erasures(&self) -> Result<Vec<Erasure>> {
        self.rows("SELECT * FROM erasures WHERE remains > 0 ORDER BY serial", [], erasure)
    }

    fn last_erasure(&self) -> Result<i64> {
        self.value("SELECT coalesce(max(serial), 0) FROM erasures", [])
    }

    fn reduce_remains(&self, through: i64, remains: Remains) -> Result<()> {
        let sql = "UPDATE erasures SET remains = min(remains, ?2) WHERE remains > 0 AND serial <= ?1";
        self.run(sql, [through, remains as i64]).map(drop)
    }

    fn delete_erasures(&self, below: i64) -> Result<()> {
        self.run("DELETE FROM erasures WHERE serial < ? AND remains = 0", [below]).map(drop)
    }

    fn replace_reader_change(&self, old: &str, new: &str) -> Result<usize> {
        // The first condition is that of the index.
        self.run(
            "UPDATE change_log SET change = ?2 WHERE substr(change, 3, 6) = 'reader' AND change = ?1",
            [old, new],
        )
    }

    fn reader_with_fingerprint(&self, fingerprint: i64) -> Result<Option<Id>> {
        let sql = "SELECT id FROM readers WHERE fingerprint = ?";
        Ok(self.rows(sql, [fingerprint], |row| rows::required_id(row, 0))?.pop())
    }

    fn loosen_ids(&self, articles: &[Number]) -> Result<()> {
        let sql = "INSERT INTO loose_ids (article) SELECT value FROM json_each(?)";
        self.run(sql, [serde_json::to_string(articles)?]).map(drop)
    }

    fn loosen_ids_named_by(&self, reader: Number) -> Result<()> {
        let sql = "INSERT INTO loose_ids (article) SELECT DISTINCT article FROM events
                   WHERE reader = ? AND (SELECT entry FROM articles a WHERE a.number = article) IS NULL";
        self.run(sql, [reader]).map(drop)
    }

    fn end_of_loose_ids(&self) -> Result<Option<Number>> {
        self.value("SELECT max(place) FROM loose_ids", [])
    }

    fn unnamed_loose_ids(&self) -> Result<Vec<Number>> {
        let sql = "SELECT article FROM loose_ids
                   EXCEPT SELECT article FROM events WHERE +article IN (SELECT article FROM loose_ids)";
        self.rows(sql, [], rows::first)
    }

    /// The row stays, blank, or SQLite might hand out its number again while the change log still has it.
    fn remove_ids(&self, articles: &[Number], events: Number) -> Result<()> {
        let sql = "UPDATE articles SET fingerprint = 0, id = '', first_seen = 0
                   WHERE number IN (SELECT value FROM json_each(?)) AND entry IS NULL
                   AND NOT EXISTS (SELECT 1 FROM entries WHERE article = articles.number)
                   AND number NOT IN (SELECT article FROM events WHERE events.number >= ?)";
        self.run(sql, (serde_json::to_string(articles)?, events)).map(drop)
    }

    fn clear_loose_ids(&self, end: Number) -> Result<()> {
        self.run("DELETE FROM loose_ids WHERE place <= ?", [end]).map(drop)
    }
}

fn erasure(row: &Row) -> Result<Erasure> {
    Ok(tables::erasure(row.get(0)?, row.get(1)?, row.get(2)?))
}
