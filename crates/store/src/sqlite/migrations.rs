use rusqlite::Connection;

use super::pool::Lease;
use crate::format_2::{self, Format1};
use crate::tables::Number;
use crate::{Error, Result};

/// A step from one format to the next.
type Migration = fn(&Lease) -> Result<()>;

/// The store's format is the count of those that it has been through.
const MIGRATIONS: [Migration; 2] = [
    |lease| Ok(lease.execute_batch(include_str!("format-1.sql"))?),
    |lease| {
        lease.execute_batch(include_str!("format-2.sql"))?;
        format_2::convert(lease)
    },
];

/// Brings the store to the latest format, in one transaction. Processes that start together take turns.
pub fn migrate(lease: Lease) -> Result<()> {
    // Looking first lets a command start while another process is writing.
    if pending(&lease)?.is_empty() {
        return Ok(());
    }
    lease.run("BEGIN IMMEDIATE", [])?;
    for migration in pending(&lease)? {
        migration(&lease)?;
    }
    lease.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
    lease.run("COMMIT", []).map(drop)
}

pub fn pending(connection: &Connection) -> Result<&'static [Migration]> {
    let found = connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
    MIGRATIONS.get(found..).ok_or(Error::Newer { found, known: MIGRATIONS.len() })
}

impl Format1 for Lease {
    fn articles_after(
        &self,
        after: Number,
        limit: i64,
        sign: &str,
    ) -> Result<Vec<(Number, i64, Option<String>)>> {
        let sql = "SELECT article, first_seen, iif(instr(json, ?3), json, NULL)
                   FROM article_texts JOIN articles ON number = article WHERE article > ?1 ORDER BY article LIMIT ?2";
        self.rows(sql, (after, limit, sign), |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))
    }

    fn reader_choices_after(&self, kind: &str, after: Number, limit: i64) -> Result<Vec<(Number, String)>> {
        let sql =
            "SELECT reader, json FROM reader_choices WHERE kind = ? AND reader > ? ORDER BY reader LIMIT ?";
        self.rows(sql, (kind, after, limit), |row| Ok((row.get(0)?, row.get(1)?)))
    }
}

#[cfg(test)]
mod tests {
    use super::super::pool::Pool;
    use super::*;

    #[test]
    fn a_format_from_the_future_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let pool = Pool::new(folder.path().join("store"), 1);
        migrate(pool.lease().unwrap()).unwrap();
        migrate(pool.lease().unwrap()).unwrap();
        pool.lease().unwrap().pragma_update(None, "user_version", 99).unwrap();
        assert_eq!(migrate(pool.lease().unwrap()), Err(Error::Newer { found: 99, known: MIGRATIONS.len() }));
    }
}
