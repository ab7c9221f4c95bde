use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use newsvane_records::Event;
use parking_lot::Mutex;

use crate::group_commit::GroupCommit;
use crate::postgres::Postgres;
use crate::sqlite::{self, Sqlite};
use crate::tables::Database;
use crate::{Dating, Error, Faults, Location, Pass, Position, Result, View, Writer};

/// How long a write waits for its turn before it gives up.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);
/// Behind a longer write, a checkpoint would have too much to do in its turn.
const CHECKPOINT_PATIENCE: Duration = Duration::from_millis(5);

/// A store, shared by any number of threads and processes.
pub struct Store {
    pub(crate) database: Box<dyn Database>,
    location: Location,
    /// Threads queue here, which is fairer and quicker than polling the database's own lock.
    turn: Mutex<()>,
    event_batches: GroupCommit<EventBatch, Result<usize>>,
    faults: Arc<Faults>,
}

struct EventBatch {
    events: Vec<Event>,
    dating: Dating,
    pass: Option<Pass>,
}

impl Store {
    /// Opens the store, making or migrating it if need be.
    pub fn open(location: &Location) -> Result<Self> {
        let database: Box<dyn Database> = match location {
            Location::Folder(folder) => Box::new(Sqlite::open(folder)?),
            Location::Postgres(url) => Box::new(Postgres::open(url)?),
        };
        let location = location.clone();
        Ok(Self {
            database,
            location,
            turn: Mutex::default(),
            event_batches: GroupCommit::default(),
            faults: Arc::default(),
        })
    }

    /// Opens a store that must be there already.
    pub fn open_existing(location: &Location) -> Result<Self> {
        let exists = match location {
            Location::Folder(folder) => Sqlite::exists(folder),
            Location::Postgres(url) => Postgres::exists(url)?,
        };
        if exists { Self::open(location) } else { Err(Error::Missing(location.to_string())) }
    }

    /// Whether it is on a database server, where other nodes may be serving the same readers.
    pub fn is_shared(&self) -> bool {
        matches!(self.location, Location::Postgres(_))
    }

    /// Where it is.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// A random number that tells this store from every other, its own backups included.
    pub fn identity(&self) -> Result<i64> {
        self.read()?.tables.identity()
    }

    /// The position of the latest change. This costs less than a [`View`].
    pub fn head(&self) -> Result<Position> {
        self.database.head()
    }

    /// Whether this process is the one that does a duty, such as `feeds`. Ask before each round of it.
    ///
    /// The first to ask has it until it ends or is cut off from the database, and then the next to ask.
    pub fn leads(&self, duty: &str) -> Result<bool> {
        self.database.leads(duty)
    }

    /// The articles that have been found faulty. It does no I/O.
    pub fn faults(&self) -> &Faults {
        &self.faults
    }

    /// The data as it is now.
    pub fn read(&self) -> Result<View> {
        Ok(View::new(self.database.read()?, self.faults.clone()))
    }

    /// Runs `work` as one transaction, which is on disk when this returns and undone if it fails.
    pub fn write<T, E: From<Error>>(&self, work: impl FnOnce(&mut Writer) -> Result<T, E>) -> Result<T, E> {
        let _turn = self.turn.try_lock_for(PATIENCE).ok_or(Error::Busy)?;
        let mut writer = Writer::new(View::new(self.database.write()?, self.faults.clone()));
        let outcome = work(&mut writer)?;
        writer.commit()?;
        Ok(outcome)
    }

    /// Adds a batch of events and counts the new ones. Batches that arrive together share one commit.
    pub fn add_events(&self, events: Vec<Event>, dating: Dating) -> Result<usize> {
        self.add_events_with(None, events, dating)
    }

    /// The same, unless the sender's pass is void.
    pub fn add_events_with(&self, pass: Option<Pass>, events: Vec<Event>, dating: Dating) -> Result<usize> {
        let add = |writer: &mut Writer, batch: &EventBatch| match writer.admit(batch.pass) {
            // The others in the commit go on.
            Err(Error::Erased) => Ok(Err(Error::Erased)),
            admitted => admitted.and_then(|()| writer.add_events(&batch.events, batch.dating)).map(Ok),
        };
        self.event_batches.submit(EventBatch { events, dating, pass }, |batches| {
            self.write(|writer| batches.iter().map(|batch| add(writer, batch)).collect())
        })?
    }

    /// Moves recent writes from SQLite's write-ahead log into its main file, while other writes go on.
    ///
    /// Call it often, aside, or now and then a commit will have to.
    pub fn checkpoint(&self) -> Result<()> {
        // The log starts over only once a checkpoint has caught up with it, which steady writes would never allow.
        // So after two passes have left next to nothing, a third takes a writer's turn.
        if self.database.checkpoint()?
            && self.database.checkpoint()?
            && let Some(_turn) = self.turn.try_lock_for(CHECKPOINT_PATIENCE)
        {
            self.database.checkpoint()?;
        }
        Ok(())
    }

    /// Copies the data to a new store in `folder`, while reads and writes go on.
    pub fn back_up(&self, folder: &Path) -> Result<()> {
        self.database.back_up(folder)
    }

    /// Makes a new store in `folder` from a backup, which is checked for damage and is only read.
    pub fn restore(backup: &Path, folder: &Path) -> Result<()> {
        sqlite::restore(backup, folder)
    }
}
