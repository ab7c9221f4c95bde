use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::{Connection, OpenFlags};

use crate::Result;
use crate::store::PATIENCE;

const IDLE_KEPT: usize = 4;
const RETRY_INTERVAL: Duration = Duration::from_millis(1);

/// Connections to one file, kept for their prepared statements and cached pages.
pub struct Pool {
    file: PathBuf,
    cache_mib: usize,
    idle: Mutex<Vec<Connection>>,
}

impl Pool {
    pub fn new(file: PathBuf, cache_mib: usize) -> Arc<Self> {
        Arc::new(Self { file, cache_mib, idle: Mutex::default() })
    }

    pub fn lease(self: &Arc<Self>) -> Result<Lease> {
        let idle = self.idle.lock().pop();
        let connection = idle.map_or_else(|| connect(&self.file, self.cache_mib), Ok)?;
        Ok(Lease { connection: Some(connection), pool: self.clone() })
    }
}

pub fn connect(file: &Path, cache_mib: usize) -> Result<Connection> {
    let mut connection =
        Connection::open_with_flags(file, OpenFlags::default() - OpenFlags::SQLITE_OPEN_URI)?;
    connection.busy_handler(Some(wait_for_turn))?;
    connection.set_prepared_statement_cache_capacity(64);
    // A batch of events dirties about a page for each reader, so checkpoints are spaced widely.
    connection.execute_batch(&format!(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;
         PRAGMA wal_autocheckpoint = 8192; PRAGMA journal_size_limit = {}; PRAGMA cache_size = -{}",
        64 << 20,
        cache_mib << 10,
    ))?;
    Ok(connection)
}

/// Says whether to try again. SQLite's own waits grow to 100 ms, and would miss the pauses of another process.
fn wait_for_turn(attempts: i32) -> bool {
    thread::sleep(RETRY_INTERVAL);
    RETRY_INTERVAL * attempts.unsigned_abs() < PATIENCE
}

/// A connection on loan. Dropping it rolls back any transaction that is still open.
pub struct Lease {
    connection: Option<Connection>,
    pool: Arc<Pool>,
}

impl Deref for Lease {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        self.connection.as_ref().expect("the connection is taken only on drop")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let rollback = || self.prepare_cached("ROLLBACK")?.execute([]);
        if self.is_autocommit() || rollback().is_ok() {
            let mut idle = self.pool.idle.lock();
            if idle.len() < IDLE_KEPT {
                idle.extend(self.connection.take());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Erasure relies on it. SQLite 3.40 fails this, as it leaves copies of the rows that it moves between pages.
    #[test]
    fn a_deleted_row_leaves_no_copy_in_any_page() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("store");
        let script = "
            CREATE TABLE t (key INTEGER PRIMARY KEY, text TEXT);
            WITH RECURSIVE n (k) AS (SELECT 0 UNION ALL SELECT k + 1 FROM n WHERE k < 19999)
            INSERT INTO t SELECT k * k * k % 1000003 * 20000 + k, iif(k % 5, 'kept', 'gone') || hex(zeroblob(k % 97))
            FROM n;
            UPDATE t SET text = text || text WHERE key % 3 = 0;
            DELETE FROM t WHERE text LIKE 'gone%'";
        connect(&file, 1).unwrap().execute_batch(script).unwrap();
        let bytes = std::fs::read(&file).unwrap();
        assert_eq!(
            ["kept", "gone"].map(|text| String::from_utf8_lossy(&bytes).contains(text)),
            [true, false]
        );
    }
}
