//! The store's contract. Only `Fixture` and the tests in `folder` know which database is underneath.

mod articles;
mod changes;
mod events;
mod folder;
mod readers;

use std::ops::Deref;

use newsvane_records::{Article, Event, Id, Kind, Timestamp};
use newsvane_store::{Error, Location, Position, Result, Store, Update, Writer};
use tempfile::TempDir;

/// An empty store.
struct Fixture {
    store: Store,
    location: Location,
    folder: TempDir,
}

impl Fixture {
    fn new() -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        let location = Location::Folder(folder.path().into());
        Self { store: Store::open(&location).expect("a new store"), location, folder }
    }

    /// The same data, as another process would open it.
    fn second(&self) -> Store {
        Store::open_existing(&self.location).expect("the store exists")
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

fn followed(store: &Store, position: &mut Position) -> Vec<Update> {
    let mut updates = Vec::new();
    let take = |update| {
        updates.push(update);
        Ok::<_, Error>(())
    };
    store.read().and_then(|view| view.follow(position, take)).expect("changes can be read");
    updates
}
