//! The store as one SQLite file in a folder, with its snapshots beside it.

mod indexes;
mod migrations;
mod pool;
mod rows;
mod tables;

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use parking_lot::Mutex;
use rusqlite::ErrorCode;
use rusqlite::ffi::SQLITE_IOERR_SHMSIZE;

use self::pool::{Pool, connect};
use crate::store::PATIENCE;
use crate::tables::{Contents, Database, Tables};
use crate::{Error, Position, Result};

const FILE: &str = "newsvane.db";
const READER_CACHE_MIB: usize = 4;
const WRITER_CACHE_MIB: usize = 48;
const SCRUB_TURN: Duration = Duration::from_millis(100);

pub struct Sqlite {
    folder: PathBuf,
    readers: Arc<Pool>,
    writers: Arc<Pool>,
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
        let turn = File::create(folder.join("open.lock"))?;
        turn.lock()?;
        let mut connection = connect(&file, READER_CACHE_MIB)?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
        migrations::migrate(&mut connection)?;
        let readers = Pool::new(file.clone(), READER_CACHE_MIB);
        Ok(Self {
            folder: folder.into(),
            readers,
            writers: Pool::new(file, WRITER_CACHE_MIB),
            duties: Mutex::default(),
        })
    }

    fn snapshot_file(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.snapshot"))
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
            let file = File::create(self.folder.join(format!("{duty}.lock")))?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => return Ok(false),
                locked => locked.map_err(io::Error::from)?,
            }
            held.insert(duty.into(), file);
        }
        Ok(true)
    }

    /// The write-ahead log holds old versions of pages until it is emptied.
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
        if Self::exists(folder) {
            return Err(Error::Occupied(folder.display().to_string()));
        }
        make_private_folder(folder)?;
        replace_file(&folder.join(FILE), |draft| {
            let absolute = std::path::absolute(draft)?;
            let path = absolute.to_str().ok_or_else(|| Error::Failed("the path is not UTF-8".into()))?;
            self.readers.lease()?.execute("VACUUM INTO ?", [path])?;
            connect(draft, READER_CACHE_MIB)?.execute("UPDATE store SET identity = random()", [])?;
            Ok(())
        })
    }

    fn verify(&self) -> Result<()> {
        let verdict: String = self.readers.lease()?.value("PRAGMA integrity_check(1)", [])?;
        if verdict == "ok" { Ok(()) } else { Err(Error::Damaged(verdict)) }
    }

    fn put_snapshot(&self, name: &str, write: Contents) -> Result<()> {
        replace_file(&self.snapshot_file(name), |draft| Ok(write(&mut File::create(draft)?)?))
    }

    fn snapshot(&self, name: &str) -> Result<Option<(Box<dyn Read>, usize)>> {
        let file = match File::open(self.snapshot_file(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => opened?,
        };
        let length = file.metadata()?.len() as usize;
        Ok(Some((Box::new(file), length)))
    }
}

/// What people read is nobody else's business, so other users of the machine are kept out.
fn make_private_folder(folder: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    Ok(builder.recursive(true).create(folder)?)
}

/// Has `write` make a draft, which takes the name `file` only once it is whole and on disk.
fn replace_file(file: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let draft = file.with_added_extension("partial");
    File::create(&draft)?;
    let outcome = write(&draft).and_then(|()| {
        File::options().write(true).open(&draft)?.sync_all()?;
        fs::rename(&draft, file)?;
        #[cfg(unix)]
        File::open(file.with_file_name("."))?.sync_all()?;
        Ok(())
    });
    if outcome.is_err() {
        // It may be what filled the disk. If it cannot be removed, the next draft replaces it.
        let _ = fs::remove_file(draft);
    }
    outcome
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
