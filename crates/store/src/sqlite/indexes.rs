//! Dropping and rebuilding the indexes of events. One sort is several times as fast as millions of insertions.

use rusqlite::ErrorCode;

use super::pool::Lease;
use super::{BULK_CACHE_MIB, WRITER_CACHE_MIB};
use crate::Result;

/// Gives the statements that make them again.
pub fn suspend(lease: &Lease) -> Result<Vec<String>> {
    let sql = "SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND tbl_name = 'events'";
    let indexes: Vec<(String, String)> = lease.rows(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))?;
    set_cache(lease, BULK_CACHE_MIB)?;
    for (name, _) in &indexes {
        lease.execute_batch(&format!("DROP INDEX {name}"))?;
    }
    Ok(indexes.into_iter().map(|(_, definition)| definition).collect())
}

/// Of events that are the same, the first to arrive stays. Counts the others.
pub fn rebuild(lease: &Lease, definitions: &[String]) -> Result<usize> {
    // Sorts spill to files, or memory would grow with the log. They hold numbers, and no id.
    lease.execute_batch("PRAGMA temp_store = FILE; PRAGMA threads = 2")?;
    let repeats = definitions.iter().map(|definition| create(lease, definition)).sum();
    lease.execute_batch("PRAGMA temp_store = MEMORY; PRAGMA threads = 0")?;
    set_cache(lease, WRITER_CACHE_MIB)?;
    repeats
}

fn set_cache(lease: &Lease, mib: usize) -> Result<()> {
    Ok(lease.execute_batch(&format!("PRAGMA cache_size = -{}", mib << 10))?)
}

fn create(lease: &Lease, definition: &str) -> Result<usize> {
    match lease.execute_batch(definition) {
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::ConstraintViolation) => {
            let sql = "DELETE FROM events WHERE number NOT IN (
                           SELECT min(number) FROM events GROUP BY reader, time, article, kind, list_fingerprint)
                       OR id_fingerprint IS NOT NULL AND number NOT IN (
                           SELECT min(number) FROM events WHERE id_fingerprint IS NOT NULL
                           GROUP BY reader, article, kind, id_fingerprint)";
            let repeats = lease.execute(sql, [])?;
            Ok(lease.execute_batch(definition).map(|()| repeats)?)
        }
        outcome => Ok(outcome.map(|()| 0)?),
    }
}
