use newsvane_records::Id;
use tokio_postgres::Row;

use super::connection::{PROMPT, UNHURRIED};
use super::pool::Lease;
use super::rows;
use super::tables::unless_empty;
use crate::Result;
use crate::erasure::tables::{self, ErasureTables};
use crate::erasure::{Erasure, Remains, Tombstone};
use crate::tables::Number;

impl ErasureTables for Lease {
    fn add_erasure(&self, erasure: Erasure) -> Result<()> {
        let [serial, tombstone, remains] = tables::columns(erasure);
        let sql = "INSERT INTO erasures VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        self.run(sql, &[&serial, &tombstone, &remains]).map(drop)
    }

    fn erasures_after(&self, serial: i64) -> Result<Vec<Erasure>> {
        self.rows("SELECT * FROM erasures WHERE serial > $1 ORDER BY serial", &[&serial], erasure)
    }

    fn erasures_of(&self, reader: Tombstone) -> Result<Vec<Erasure>> {
        // The sum keeps the planner from walking the primary key to spare itself a sort.
        let sql = "SELECT * FROM erasures WHERE tombstone = $1 ORDER BY serial + 0";
        self.rows(sql, &[&reader.0.cast_signed()], erasure)
    }

    fn unfinished_erasures(&self) -> Result<Vec<Erasure>> {
        self.rows("SELECT * FROM erasures WHERE remains > 0 ORDER BY serial", &[], erasure)
    }

    fn last_erasure(&self) -> Result<i64> {
        self.value(PROMPT, "SELECT coalesce(max(serial), 0) FROM erasures", &[])
    }

    fn reduce_remains(&self, through: i64, remains: Remains) -> Result<()> {
        let sql = "UPDATE erasures SET remains = least(remains, $2) WHERE remains > 0 AND serial <= $1";
        self.run(sql, &[&through, &(remains as i64)]).map(drop)
    }

    fn delete_erasures(&self, below: i64) -> Result<()> {
        self.run("DELETE FROM erasures WHERE serial < $1 AND remains = 0", &[&below]).map(drop)
    }

    fn replace_reader_change(&self, old: &str, new: &str) -> Result<usize> {
        // The first condition is that of the index.
        let sql = "UPDATE change_log SET change = $2 WHERE substr(change, 3, 6) = 'reader' AND change = $1";
        self.run(sql, &[&old, &new])
    }

    fn reader_with_fingerprint(&self, fingerprint: i64) -> Result<Option<Id>> {
        let sql = "SELECT id FROM readers WHERE fingerprint = $1";
        Ok(self.rows(sql, &[&fingerprint], |row| rows::required_id(row, 0))?.pop())
    }

    fn loosen_ids(&self, articles: &[Number]) -> Result<()> {
        let sql = "INSERT INTO loose_ids (article) SELECT unnest($1::bigint[])";
        unless_empty(articles, || self.run(sql, &[&articles]).map(drop))
    }

    fn loosen_ids_named_by(&self, reader: Number) -> Result<()> {
        let sql = "INSERT INTO loose_ids (article) SELECT DISTINCT article FROM events
                   WHERE reader = $1 AND (SELECT entry FROM articles a WHERE a.number = article) IS NULL";
        self.run(sql, &[&reader]).map(drop)
    }

    fn end_of_loose_ids(&self) -> Result<Option<Number>> {
        self.value(PROMPT, "SELECT max(place) FROM loose_ids", &[])
    }

    fn unnamed_loose_ids(&self) -> Result<Vec<Number>> {
        // IS TRUE keeps the planner from a join, which might read the events once for each id.
        let sql = "SELECT ARRAY (SELECT article FROM loose_ids EXCEPT SELECT article FROM events
                                 WHERE (article IN (SELECT article FROM loose_ids)) IS TRUE)";
        self.value(UNHURRIED, sql, &[])
    }

    fn remove_ids(&self, articles: &[Number], events: Number) -> Result<()> {
        let sql = "DELETE FROM articles a WHERE number = ANY ($1) AND entry IS NULL
                   AND NOT EXISTS (SELECT FROM entries WHERE article = a.number OFFSET 0)
                   AND number NOT IN (SELECT article FROM events e WHERE e.number >= $2)";
        self.run(sql, &[&articles, &events]).map(drop)
    }

    fn clear_loose_ids(&self, end: Number) -> Result<()> {
        self.run("DELETE FROM loose_ids WHERE place <= $1", &[&end]).map(drop)
    }
}

fn erasure(row: &Row) -> Result<Erasure> {
    Ok(tables::erasure(row.try_get(0)?, row.try_get(1)?, row.try_get(2)?))
}
