//! The store's contract, which every database passes. `folder`, `server` and `tls` each test one database.
#![allow(clippy::unwrap_used, reason = "clippy does not see that the listed functions are tests")]

/// Makes a test of each function for each database.
macro_rules! on_every_database {
    ($($name:ident),+ $(,)?) => {
        mod sqlite {
            $(#[test] fn $name() { super::$name(crate::Fixture::sqlite()) })+
        }
        mod postgres {
            $(newsvane_testbed::postgres_test!(fn $name() { super::$name(crate::Fixture::postgres()) });)+
        }
    };
}

mod articles;
mod changes;
mod embeddings;
mod erasure;
mod events;
mod feeds;
mod folder;
mod processes;
mod readers;
mod server;
mod tls;

use std::io::{Read, Write};
use std::ops::Deref;
use std::path::Path;

use newsvane_records::{Article, Event, Id, Kind, Timestamp};
use newsvane_store::Dating::{ByArrival, ByEvents};
use newsvane_store::{Error, Location, Position, Remains, Result, Store, Tombstone, Update, Writer};
use newsvane_testbed::Server;
use tempfile::TempDir;

/// An empty store.
struct Fixture {
    store: Store,
    location: Location,
    _folder: Option<TempDir>,
}

/// A place with no store in it, and any folder that must outlive its use.
type Vacancy = (Location, Option<TempDir>);

fn vacant_folder() -> Vacancy {
    let folder = TempDir::new().unwrap();
    (Location::Folder(folder.path().join("new")), Some(folder))
}

fn vacant_database() -> Vacancy {
    (Server::shared().new_database().parse().unwrap(), None)
}

fn open(url: &str) -> Result<Store> {
    Store::open(&url.parse().unwrap())
}

impl Fixture {
    fn sqlite() -> Self {
        Self::at(vacant_folder())
    }

    fn postgres() -> Self {
        Self::at(vacant_database())
    }

    fn at((location, _folder): Vacancy) -> Self {
        Self { store: Store::open(&location).expect("a new store"), location, _folder }
    }

    /// Another place, on the same sort of database.
    fn vacant_location(&self) -> Vacancy {
        if self.is_shared() { vacant_database() } else { vacant_folder() }
    }

    fn folder(&self) -> &Path {
        let Location::Folder(folder) = &self.location else { panic!("the store is not in a folder") };
        folder
    }

    /// The same data, as another process would open it.
    fn second(&self) -> Store {
        Store::open_existing(&self.location).expect("the store exists")
    }

    /// Erases readers in one round.
    fn erase(&self, readers: &[&str]) -> Result<()> {
        self.commit(|w| readers.iter().try_for_each(|reader| w.erase_reader(&id(reader), Remains::Nothing)));
        let last = self.read()?.unfinished_erasures()?.pop();
        last.map_or(Ok(()), |last| self.finish_erasures(last))
    }

    fn commit<T>(&self, work: impl FnOnce(&mut Writer) -> Result<T>) -> T {
        self.store.write(work).expect("the write succeeds")
    }
}

impl Deref for Fixture {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.store
    }
}

fn id(text: &str) -> Id {
    text.parse().expect("a valid id")
}

fn at(seconds: i64) -> Timestamp {
    Timestamp::from_seconds(seconds)
}

fn article(name: &str) -> Article {
    Article::new(id(name))
}

fn read(reader: &str, article: &str, seconds: i64) -> Event {
    Event::new(Some(id(reader)), id(article), Kind::Read, at(seconds))
}

fn all_events(store: &Store) -> Vec<Event> {
    store.read().and_then(|view| view.events_since(Timestamp::MIN).collect()).expect("events can be read")
}

/// The updates from `position` on, without the marks that follow events.
fn followed(store: &Store, position: &mut Position) -> Vec<Update> {
    let mut updates = followed_with_marks(store, position);
    updates.retain(|update| !matches!(update, Update::EventsThrough(_)));
    updates
}

fn followed_with_marks(store: &Store, position: &mut Position) -> Vec<Update> {
    let mut updates = Vec::new();
    let take = |update| {
        updates.push(update);
        Ok::<_, Error>(())
    };
    store.read().and_then(|view| view.follow(position, take)).expect("changes can be read");
    updates
}

#[derive(Clone, Debug, PartialEq)]
struct Snapshot {
    position: Position,
    state: Vec<u8>,
}

fn save_snapshot(store: &Store, name: &str, Snapshot { position, state }: Snapshot) {
    store.save_snapshot(name, position, |out| out.write_all(&state)).expect("the snapshot is saved");
}

fn snapshot(store: &Store, name: &str) -> Result<Option<Snapshot>> {
    let found = store.snapshot(name, |bytes, length| {
        let mut state = vec![0; length];
        bytes.read_exact(&mut state).map(|()| state)
    })?;
    Ok(found.map(|(state, position)| Snapshot { position, state: state.expect("it has that many bytes") }))
}
