//! The store as the schema `newsvane` of a PostgreSQL database, shared by any number of nodes.
//!
//! Writers take turns under one lock, as they do in SQLite. So changes commit in the order of their
//! positions, and a follower that reads on from its position can miss none. Numbers from a sequence
//! would commit out of order, and a cursor on transaction ids would stall behind any long transaction.

mod connection;
mod duties;
mod embeddings;
mod erasure;
mod errors;
mod feeds;
mod host;
mod migrations;
mod options;
mod parts;
mod passfile;
mod pool;
mod pooler;
mod presence;
mod primary;
mod rows;
mod tables;
mod tls;
mod url;

use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;

use self::connection::{AMPLE, PROMPT};
use self::duties::Duties;
use self::parts::{Download, Upload};
use self::pool::Pool;
use self::presence::{Attendance, Company};
use self::primary::Primary;
pub use self::url::PostgresUrl;
use crate::codes::text_fingerprint;
use crate::store::PATIENCE;
use crate::tables::{Contents, Database, Tables};
use crate::{Error, Position, Presence, Result};

const WRITE_LOCK: i64 = i64::from_be_bytes(*b"newsvane");

pub struct Postgres {
    readers: Arc<Pool>,
    /// Apart, so that writes never wait for reads to end.
    writer: Arc<Pool>,
    duties: Duties,
    primary: Arc<Primary>,
}

impl Postgres {
    pub fn exists(url: &PostgresUrl) -> Result<bool> {
        migrations::has_store(&Primary::new(url.clone()).connect("setup")?)
    }

    pub fn open(url: &PostgresUrl) -> Result<Self> {
        let primary = Arc::new(Primary::new(url.clone()));
        migrations::migrate(&Pool::new(primary.clone(), "setup", 1))?;
        Ok(Self {
            readers: Pool::new(primary.clone(), "reader", url.pool_size),
            writer: Pool::new(primary.clone(), "writer", 1),
            duties: Duties::new(primary.clone()),
            primary,
        })
    }

    fn view(&self) -> Result<pool::Lease> {
        // PostgreSQL picks the transaction's moment at its first query.
        self.readers.begin(PROMPT, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SELECT")
    }

    /// Starts a transaction in which the snapshot of this name is gone. Those for one name take turns.
    fn without_snapshot(&self, name: &str) -> Result<pool::Lease> {
        let lease = begin_locked(&self.readers, WRITE_LOCK ^ text_fingerprint(name))?;
        lease.run("DELETE FROM snapshots WHERE name = $1", &[&name])?;
        Ok(lease)
    }
}

/// Starts a transaction that holds a lock. A node that freezes with it is cut off.
fn begin_locked(pool: &Arc<Pool>, lock: i64) -> Result<pool::Lease> {
    let script = format!(
        "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = {};
         SET LOCAL idle_in_transaction_session_timeout = {}; SELECT pg_advisory_xact_lock({lock})",
        PATIENCE.as_millis(),
        AMPLE.as_millis(),
    );
    pool.begin(PATIENCE + PROMPT, &script)
}

impl Database for Postgres {
    fn read(&self) -> Result<Box<dyn Tables>> {
        Ok(Box::new(self.view()?))
    }

    fn write(&self) -> Result<Box<dyn Tables>> {
        Ok(Box::new(begin_locked(&self.writer, WRITE_LOCK)?))
    }

    fn head(&self) -> Result<Position> {
        Ok(self.readers.lease(|lease| lease.last_change(Position::END))?.1)
    }

    fn leads(&self, duty: &str) -> Result<bool> {
        self.duties.leads(duty)
    }

    fn attend(&self, role: &str) -> Result<Presence> {
        Attendance::begin(self.primary.clone(), role, Company::Any).map(Presence::holding)
    }

    fn is_attended(&self, role: &str) -> Result<bool> {
        Ok(self.readers.lease(|lease| presence::is_attended(lease, role))?.1)
    }

    fn admit_server(&self) -> Result<Option<Presence>> {
        Ok(None)
    }

    fn checkpoint(&self) -> Result<bool> {
        Ok(false)
    }

    /// The files are the server's: its vacuuming and the recycling of its log remove deleted rows.
    fn scrub(&self) -> Result<()> {
        Ok(())
    }

    fn back_up(&self, _folder: &Path) -> Result<()> {
        Err(Error::Failed("back up PostgreSQL with its own tools, such as pg_dump, or use export".into()))
    }

    fn lock_snapshots(&self) -> Result<Presence> {
        Attendance::begin(self.primary.clone(), "saving snapshots", Company::Alone).map(Presence::holding)
    }

    fn put_snapshot(&self, name: &str, write: Contents) -> Result<()> {
        let lease = self.without_snapshot(name)?;
        let mut upload = Upload::new(&lease, name);
        write(&mut upload)?;
        upload.flush()?;
        lease.commit()
    }

    fn snapshot(&self, name: &str) -> Result<Option<(Box<dyn Read>, usize)>> {
        let view = self.view()?;
        let length: Option<i64> =
            view.value(AMPLE, "SELECT sum(length(bytes)) FROM snapshots WHERE name = $1", &[&name])?;
        Ok(length.map(|length| (Box::new(Download::new(view, name)) as _, length as usize)))
    }

    fn snapshot_names(&self) -> Result<Vec<String>> {
        self.view()?.rows("SELECT name FROM snapshots WHERE part = 0", &[], rows::first)
    }

    fn delete_snapshot(&self, name: &str) -> Result<()> {
        self.without_snapshot(name)?.commit()
    }
}
