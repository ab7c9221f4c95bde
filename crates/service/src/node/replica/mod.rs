//! An engine that is kept up with the store.
//!
//! The engine is fed only from the change log, whichever thread or process made a write. So its state
//! is always that of some position in the log, and a snapshot is just the two together.
//!
//! Lock `position` before the engine, and open a view only after that, or the view may be behind it.
//! `loading` is the one exception, and checks for that.

mod choosers;
mod loading;
mod memory;
mod models;
mod replay;
mod snapshot;
mod visibility;

use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use newsvane_engine::{Engine, Request, Settings};
use newsvane_records::{Id, Preferences};
use newsvane_store::{Position, Store, Update, View};
use parking_lot::{Mutex, RwLockReadGuard};
use quick_cache::sync::Cache;

use self::choosers::Choosers;
use self::loading::Revisions;
pub use self::memory::{Facts, Memory};
use self::models::Modelling;
pub use self::replay::Progress;
use self::visibility::VisibilityCache;
use crate::{Clock, Result};

/// The readers whose preferences, or lack of any, are kept in memory.
const PREFERENCES_CACHED: usize = 250_000;
/// A caller that must not block waits this long for a write to the engine to end.
const SHORT_WAIT: Duration = Duration::from_millis(1);

pub struct Replica {
    /// Names the snapshot.
    name: String,
    settings: Settings,
    pub memory: Memory,
    pub modelling: Modelling,
    /// Where the engine is in the change log, once it is loaded. Holding this is the right to feed it.
    position: Mutex<Option<Position>>,
    /// The position of the snapshot in the store, if it is one that this replica could start from.
    saved: Mutex<Option<Position>>,
    preferences: Cache<u64, Option<Box<Preferences>>>,
    choosers: Choosers,
    pub visibility: VisibilityCache,
    revisions: Revisions,
    pub readers_loaded: AtomicU64,
}

impl Replica {
    pub fn new(name: String, settings: Settings, clock: Clock) -> Self {
        Self {
            name,
            memory: Memory::new(Engine::new(settings.clone()), Facts::default(), clock),
            modelling: Modelling::default(),
            settings,
            position: Mutex::default(),
            saved: Mutex::default(),
            preferences: Cache::new(PREFERENCES_CACHED),
            choosers: Choosers::new(),
            visibility: VisibilityCache::new(),
            revisions: Revisions::new(),
            readers_loaded: AtomicU64::new(0),
        }
    }

    /// Builds a new engine aside, while any old one goes on answering: from a snapshot if there is a good
    /// one, and otherwise by a replay.
    pub fn load(&self, store: &Store, progress: Progress) -> Result<()> {
        self.modelling.reset();
        if let Some((memory, mut position)) = self.read_snapshot(store) {
            self.follow(&memory, &store.read()?, &mut position)?;
            if !memory.facts().wants_replay {
                self.adopt(store, memory, position)?;
                return self.adopt_announced(store).map(drop);
            }
        }
        self.replay(store, progress)
    }

    fn replay(&self, store: &Store, progress: Progress) -> Result<()> {
        let began = Instant::now();
        let (memory, mut position) = replay::replay(store, &self.settings, self.memory.clock, progress)?;
        tracing::info!(engine = self.name, seconds = began.elapsed().as_secs_f64(), "replayed the log");
        *self.saved.lock() = None;
        // The models just fitted have seen more than any that were published before.
        self.modelling.reset();
        // Writes wait for the swap, so most of the catching up is done first.
        self.follow(&memory, &store.read()?, &mut position)?;
        self.adopt(store, memory, position)
    }

    /// Swaps in other state once it has caught up, so that no acknowledged write is ever out of force.
    fn adopt(&self, store: &Store, memory: Memory, mut from: Position) -> Result<()> {
        self.choosers.load(&store.read()?)?;
        let mut position = self.position.lock();
        self.follow(&memory, &store.read()?, &mut from)?;
        self.memory.replace(memory);
        self.preferences.clear();
        self.visibility.clear();
        self.revisions.note_everyone();
        *position = Some(from);
        Ok(())
    }

    /// Takes in every change so far. Before loading there is nothing to keep up.
    pub fn catch_up(&self, store: &Store) -> Result<()> {
        self.position.lock().as_mut().map_or(Ok(()), |position| self.caught_up(store, position).map(drop))
    }

    /// Gives the view that the engine now matches.
    fn caught_up(&self, store: &Store, position: &mut Position) -> Result<View> {
        let view = store.read()?;
        self.follow(&self.memory, &view, position)?;
        Ok(view)
    }

    fn follow(&self, memory: &Memory, view: &View, position: &mut Position) -> Result<()> {
        view.follow(position, |update| {
            match &update {
                Update::Published(name) => self.note_published(name),
                Update::Everything => {
                    self.choosers.load(view)?;
                    self.preferences.clear();
                }
                _ => drop(update.reader().map(|reader| self.preferences.remove(&reader))),
            }
            self.choosers.note(&update);
            self.visibility.take(&update);
            self.revisions.note(&update);
            memory.take(view, update, memory.clock == Clock::Log)
        })
    }

    /// What [`engine_for`](Self::engine_for) gives, if everything is in memory and the engine is free.
    pub fn engine_at_once(
        &self,
        request: &mut Request,
        articles: &[Id],
    ) -> Option<RwLockReadGuard<'_, Engine>> {
        let engine = self.memory.engine.try_read_for(SHORT_WAIT)?;
        self.recall_preferences(request)?;
        request.filter.feeds = Some(self.visibility.cached(self.chooser(request))?);
        let lacks_reader = request.reader.as_ref().is_some_and(|reader| engine.lacks_reader(reader));
        let lacks_article = request.context.iter().chain(articles).any(|id| engine.lacks_article(id));
        (!lacks_reader && !lacks_article).then_some(engine)
    }

    /// Fills in those of the reader's choices that are in memory. A feed that is not known to be theirs is not.
    pub fn recall_choices(&self, request: &mut Request) {
        self.recall_preferences(request);
        let feeds = self.visibility.cached(self.chooser(request)).or_else(|| self.visibility.cached(None));
        request.filter.feeds = Some(feeds.unwrap_or_default());
    }

    fn recall_preferences(&self, request: &mut Request) -> Option<()> {
        if let Some(reader) = self.chooser(request) {
            request.preferences =
                self.preferences.get(&reader.fingerprint())?.map(|chosen| *chosen).unwrap_or_default();
        }
        Some(())
    }

    /// The request's reader, unless they are known to have chosen nothing.
    fn chooser<'a>(&self, request: &'a Request) -> Option<&'a Id> {
        request.reader.as_ref().filter(|reader| self.choosers.may_include(reader.fingerprint()))
    }
}
