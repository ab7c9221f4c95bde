//! The store as one SQLite file in a folder, with its snapshots beside it.

mod embeddings;
mod erasure;
mod feeds;
mod files;
mod indexes;
mod locks;
mod migrations;
mod pool;
mod restore;
mod rows;
mod tables;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use parking_lot::Mutex;
use rusqlite::ffi::SQLITE_IOERR_SHMSIZE;
use rusqlite::{Connection, ErrorCode};

use self::files::{Paced, make_private_folder};
use self::pool::{Pool, connect};
pub use self::restore::restore;
use crate::store::PATIENCE;
use crate::tables::{Contents, Database, Tables};
use crate::{Error, Position, Presence, Result};

const FILE: &str = "newsvane.db";
const SNAPSHOT_ENDING: &str = ".snapshot";
const READER_CACHE_MIB: usize = 2;
const WRITER_CACHE_MIB: usize = 12;
/// For loading a whole log, which looks readers up all over their index.
const BULK_CACHE_MIB: usize = 48;
/// A quarter of the length at which a commit does a checkpoint itself.
const LONG_LOG_PAGES: i64 = 2048;
const SCRUB_TURN: Duration = Duration::from_millis(100);

pub struct Sqlite {
    folder: PathBuf,
    readers: Arc<Pool>,
    writers: Arc<Pool>,
    checkpointer: Mutex<Connection>,
    /// The locked file of each duty that this process has.
    duties: Mutex<HashMap<String, File>>,
}

impl Sqlite {
    pub fn exists(folder: &Path) -> bool {
        folder.join(FILE).exists()
    }

    pub fn open(folder: &Path) -> Result<Self> {
        make_private_folder(folder)?;
        let file = folder.join(FILE);
        // Switching a new file to WAL fails rather than waits if another process is doing the same.
        let _turn = locks::exclusive(folder, "open")?;
        let connection = connect(&file, READER_CACHE_MIB)?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
        // On a connection of its own, as altering a table opens temporary storage that an import has to move.
        migrations::migrate(Pool::new(file.clone(), WRITER_CACHE_MIB).lease()?)?;
        Ok(Self {
            folder: folder.into(),
            readers: Pool::new(file.clone(), READER_CACHE_MIB),
            writers: Pool::new(file, WRITER_CACHE_MIB),
            checkpointer: Mutex::new(connection),
            duties: Mutex::default(),
        })
    }

    fn snapshot_file(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}{SNAPSHOT_ENDING}"))
    }
}

impl Database for Sqlite {
    fn read(&self) -> Result<Box<dyn Tables>> {
        let lease = self.readers.lease()?;
        lease.run("BEGIN", [])?;
        // SQLite picks the transaction's moment at its first read.
        lease.last_change(Position::END)?;
        Ok(Box::new(lease))
    }

    fn write(&self) -> Result<Box<dyn Tables>> {
        let lease = self.writers.lease()?;
        lease.run("BEGIN IMMEDIATE", [])?;
        Ok(Box::new(lease))
    }

    fn head(&self) -> Result<Position> {
        self.readers.lease()?.last_change(Position::END)
    }

    fn leads(&self, duty: &str) -> Result<bool> {
        let mut held = self.duties.lock();
        if !held.contains_key(duty) {
            let Some(file) = locks::try_exclusive(&self.folder, duty)? else { return Ok(false) };
            held.insert(duty.into(), file);
        }
        Ok(true)
    }

    fn attend(&self, role: &str) -> Result<Presence> {
        Ok(Presence::holding(locks::shared(&self.folder, &format!("role-{role}"))?))
    }

    fn is_attended(&self, role: &str) -> Result<bool> {
        Ok(locks::is_held(&self.folder, &format!("role-{role}"))?)
    }

    fn admit_server(&self) -> Result<Option<Presence>> {
        match locks::try_exclusive(&self.folder, "server")? {
            Some(lock) => Ok(Some(Presence::holding(lock))),
            None => Err(Error::Served(self.folder.display().to_string())),
        }
    }

    fn checkpoint(&self) -> Result<bool> {
        let pages: i64 =
            self.checkpointer.lock().query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |row| row.get(1))?;
        Ok(pages > LONG_LOG_PAGES)
    }

    /// `secure_delete` clears the pages, but the write-ahead log holds their old versions until it is emptied.
    fn scrub(&self) -> Result<()> {
        // A checkpoint holds up writers while it waits for readers, so it waits briefly and often.
        let connection = connect(&self.folder.join(FILE), READER_CACHE_MIB)?;
        connection.busy_timeout(SCRUB_TURN)?;
        let deadline = Instant::now() + PATIENCE;
        while connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |is_busy| is_busy.get(0))? {
            if Instant::now() > deadline {
                return Err(Error::Busy);
            }
            std::thread::sleep(SCRUB_TURN * 2);
        }
        // Otherwise a power cut could undo the truncation.
        Ok(File::options().write(true).open(self.folder.join(format!("{FILE}-wal")))?.sync_all()?)
    }

    fn back_up(&self, folder: &Path) -> Result<()> {
        make_store_file(folder, |draft| {
            let absolute = std::path::absolute(draft)?;
            let path = absolute.to_str().ok_or_else(|| Error::Failed("the path is not UTF-8".into()))?;
            self.readers.lease()?.execute("VACUUM INTO ?", [path])?;
            Ok(())
        })
    }

    fn lock_snapshots(&self) -> Result<Presence> {
        Ok(Presence::holding(locks::exclusive(&self.folder, "snapshots")?))
    }

    fn put_snapshot(&self, name: &str, write: Contents) -> Result<()> {
        files::replace(&self.snapshot_file(name), |draft| Ok(write(&mut Paced::create(draft)?)?))
    }

    fn snapshot(&self, name: &str) -> Result<Option<(Box<dyn Read>, usize)>> {
        let Some(file) = files::open(&self.snapshot_file(name))? else { return Ok(None) };
        let length = file.metadata()?.len() as usize;
        Ok(Some((Box::new(file), length)))
    }

    fn snapshot_names(&self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let file = entry?.file_name();
            // A crash may have left only a draft.
            let file = file.to_str().map(|file| file.strip_suffix(files::DRAFT_ENDING).unwrap_or(file));
            names.extend(file.and_then(|file| file.strip_suffix(SNAPSHOT_ENDING)).map(String::from));
        }
        Ok(names)
    }

    fn delete_snapshot(&self, name: &str) -> Result<()> {
        let file = self.snapshot_file(name);
        files::delete(&files::draft_of(&file))?;
        Ok(files::delete(&file)?)
    }
}

/// Has `copy` write the file of a new store, which then gets an identity of its own.
fn make_store_file(folder: &Path, copy: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    if Sqlite::exists(folder) {
        return Err(Error::Occupied(folder.display().to_string()));
    }
    make_private_folder(folder)?;
    files::replace(&folder.join(FILE), |draft| {
        copy(draft)?;
        connect(draft, READER_CACHE_MIB)?.execute("UPDATE store SET identity = random()", [])?;
        Ok(())
    })
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::Full,
            // There was no room for the write-ahead log's index.
            _ if error
                .sqlite_error()
                .is_some_and(|error| error.extended_code.get() == SQLITE_IOERR_SHMSIZE) =>
            {
                Self::Full
            }
            Some(ErrorCode::DatabaseBusy) => Self::Busy,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}
