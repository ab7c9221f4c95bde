//! Clearing the copies of rows that SQLite leaves in its pages.
//!
//! `secure_delete` zeroes a row where it stands. But when SQLite rebuilds a page, as it does on moving rows between
//! pages, it leaves their old bytes in the gap between the page's pointers and its cells.

use std::ops::Range;
use std::thread;
use std::time::Duration;

use rusqlite::{Connection, Row, TransactionBehavior};

use crate::Result;
use crate::codes::damaged;

/// The pages that are looked at, and cleared, in one transaction.
const BATCH: u32 = 512;
/// Other writers try for the lock every millisecond.
const PAUSE: Duration = Duration::from_millis(3);
/// Pages that are no part of a tree start with a page's number. Below this, its first byte is no kind of tree page.
const MOST_PAGES: u32 = 1 << 25;

/// Reads the whole file, and writes the pages that need it, while other writes go on.
pub fn clear(connection: &mut Connection) -> Result<()> {
    let pages: u32 = connection.pragma_query_value(None, "page_count", |row| row.get(0))?;
    let can_write_pages: bool =
        connection
            .query_row("SELECT sqlite_compileoption_used('ENABLE_DBPAGE_VTAB')", [], |row| row.get(0))?;
    if pages >= MOST_PAGES || !can_write_pages {
        return rewrite_file(connection);
    }
    // The first page has only the schema.
    for first in (2..=pages).step_by(BATCH as usize) {
        let reading = connection.transaction()?;
        let mut stale = Vec::new();
        for number in first..=pages.min(first + BATCH - 1) {
            stale.extend(cleared(&reading, number)?.map(|_| number));
        }
        drop(reading);
        if !stale.is_empty() {
            rewrite(connection, &stale)?;
            thread::sleep(PAUSE);
        }
    }
    Ok(())
}

/// Writes wait for the whole of it.
fn rewrite_file(connection: &mut Connection) -> Result<()> {
    Ok(connection.execute_batch("PRAGMA temp_store = FILE; VACUUM")?)
}

fn rewrite(connection: &mut Connection, numbers: &[u32]) -> Result<()> {
    let writing = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for &number in numbers {
        // Read again, as it may have been written meanwhile.
        if let Some(page) = cleared(&writing, number)? {
            writing
                .prepare_cached("UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?")?
                .execute((page, number))?;
        }
    }
    Ok(writing.commit()?)
}

/// A page with its gap zeroed, unless it is so already.
fn cleared(connection: &Connection, number: u32) -> Result<Option<Vec<u8>>> {
    let clear = |row: &Row| {
        let page = row.get_ref(0)?.as_blob().map_err(damaged)?;
        let stale = gap(page).filter(|gap| page[gap.clone()].iter().fold(0, |bits, byte| bits | byte) != 0);
        Ok(stale.map(|gap| {
            let mut page = page.to_vec();
            page[gap].fill(0);
            page
        }))
    };
    let mut select = connection.prepare_cached("SELECT data FROM sqlite_dbpage WHERE pgno = ?")?;
    select.query_and_then([number], clear)?.next().unwrap_or(Ok(None))
}

/// The unallocated part of a table's or an index's page. See "B-tree Pages" in SQLite's file format.
fn gap(page: &[u8]) -> Option<Range<usize>> {
    let &[kind, _, _, cells_high, cells_low, start_high, start_low] = page.first_chunk()?;
    let header = match kind {
        2 | 5 => 12,
        10 | 13 => 8,
        _ => return None,
    };
    let cells = usize::from(u16::from_be_bytes([cells_high, cells_low]));
    let end = match u16::from_be_bytes([start_high, start_low]) {
        0 => 1 << 16,
        start => start.into(),
    };
    Some(header + 2 * cells..end).filter(|gap| page.get(gap.clone()).is_some())
}

#[cfg(test)]
mod tests {
    use super::super::pool::connect;
    use super::*;

    #[test]
    fn what_secure_delete_leaves_is_cleared_either_way() {
        for clear in [clear, rewrite_file] {
            let folder = tempfile::tempdir().unwrap();
            let file = folder.path().join("store");
            let mut connection = connect(&file, 1).unwrap();
            let script = "
                CREATE TABLE t (key INTEGER PRIMARY KEY, text TEXT);
                WITH RECURSIVE n (k) AS (SELECT 0 UNION ALL SELECT k + 1 FROM n WHERE k < 19999)
                INSERT INTO t SELECT k * k * k % 1000003 * 20000 + k, iif(k % 5, 'kept', 'gone') || hex(zeroblob(k % 97))
                FROM n;
                UPDATE t SET text = text || text WHERE key % 3 = 0;
                DELETE FROM t WHERE text LIKE 'gone%'";
            connection.execute_batch(script).unwrap();
            let has_copies = || String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains("gone");
            let rows = |connection: &Connection| -> String {
                connection.query_row("SELECT group_concat(key || text) FROM t", [], |row| row.get(0)).unwrap()
            };
            let before = rows(&connection);
            assert!(has_copies());
            clear(&mut connection).unwrap();
            assert!(!has_copies() && rows(&connection) == before);
        }
    }
}
