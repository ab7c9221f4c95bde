use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use newsvane_records::{Event, Id};
use parking_lot::Mutex;

use crate::group_commit::GroupCommit;
use crate::sqlite::Sqlite;
use crate::tables::Database;
use crate::{Error, Result, View, Writer};

/// How long a write waits for its turn before it gives up.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

/// Where a store is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    /// SQLite, in a folder of its own.
    Folder(PathBuf),
}

impl FromStr for Location {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // Otherwise a URL would become a folder that is named after its password.
        if text.contains("://") || text.is_empty() {
            return Err("this version keeps its data in a folder, so give the path of one");
        }
        Ok(Self::Folder(text.into()))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Folder(folder) = self;
        folder.display().fmt(f)
    }
}

/// A store, shared by any number of threads and processes.
pub struct Store {
    pub(crate) database: Box<dyn Database>,
    /// Threads queue here, which is fairer and quicker than polling the database's own lock.
    turn: Mutex<()>,
    event_batches: GroupCommit<Vec<Event>, usize>,
}

impl Store {
    /// Opens the store, making or migrating it if need be.
    pub fn open(location: &Location) -> Result<Self> {
        let Location::Folder(folder) = location;
        let database = Box::new(Sqlite::open(folder)?);
        Ok(Self { database, turn: Mutex::default(), event_batches: GroupCommit::default() })
    }

    /// Opens a store that must be there already.
    pub fn open_existing(location: &Location) -> Result<Self> {
        let Location::Folder(folder) = location;
        if Sqlite::exists(folder) { Self::open(location) } else { Err(Error::Missing(location.to_string())) }
    }

    /// The data as it is now.
    pub fn read(&self) -> Result<View> {
        self.database.read().map(View::new)
    }

    /// Runs `work` as one transaction, which is on disk when this returns and undone if it fails.
    pub fn write<T, E: From<Error>>(&self, work: impl FnOnce(&mut Writer) -> Result<T, E>) -> Result<T, E> {
        let _turn = self.turn.try_lock_for(PATIENCE).ok_or(Error::Busy)?;
        let mut writer = Writer::new(View::new(self.database.write()?));
        let outcome = work(&mut writer)?;
        writer.commit()?;
        Ok(outcome)
    }

    /// Adds a batch of events and counts the new ones. Batches that arrive together share one commit.
    pub fn add_events(&self, events: Vec<Event>) -> Result<usize> {
        self.event_batches.submit(events, |batches| {
            self.write(|writer| batches.iter().map(|batch| writer.add_events(batch)).collect())
        })
    }

    /// Erases a reader. When this succeeds, the id is in none of the store's files.
    pub fn erase_reader(&self, id: &Id) -> Result<()> {
        self.write(|writer| writer.delete_reader(id))?;
        // Also for an unknown reader, who may be one whose erasure failed at this step.
        self.database.scrub()
    }

    /// Copies the data to a new store in `folder`, while reads and writes go on.
    pub fn back_up(&self, folder: &Path) -> Result<()> {
        self.database.back_up(folder)
    }

    /// Reads the whole store, to find damage.
    pub fn verify(&self) -> Result<()> {
        self.database.verify()
    }
}
