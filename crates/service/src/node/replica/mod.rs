//! An engine that is kept up with the store.
//!
//! The engine is changed only from the change log, whichever thread or process made a write. So its state
//! is always that of some position in the log, and a snapshot is just the two together.
//!
//! Lock `position` first and open a view only after that, or the view may be behind it.

mod memory;
mod models;
pub(super) mod names;
mod replay;
mod snapshot;
mod timeline;

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::Instant;

use arc_swap::{ArcSwap, Guard};
use newsvane_engine::{Engine, Settings, State};
use newsvane_store::{Position, REPLAYING, Store};
use parking_lot::Mutex;

pub use self::memory::Memory;
use self::models::Modelling;
use self::names::ModelNames;
pub use self::replay::Progress;
use self::snapshot::Saved;
use crate::{Clock, Error, Result};

pub struct Replica {
    /// They agree on the settings that the corpus and the crowd depend on. There is at least one.
    pub variants: Vec<NamedVariant>,
    clock: Clock,
    memory: ArcSwap<Memory>,
    /// Where the engine is in the change log, once it is loaded. Holding this is the right to feed it.
    position: Mutex<Option<Position>>,
    saved: Mutex<Saved>,
    pub modelling: Modelling,
}

pub struct NamedVariant {
    /// The main settings have none.
    pub name: Option<String>,
    settings: Settings,
    models: ModelNames,
}

impl Replica {
    pub fn new(variants: Vec<(Option<String>, Settings)>, clock: Clock) -> Self {
        let named = |(name, settings): (Option<String>, Settings)| NamedVariant {
            models: ModelNames::new(name.as_deref(), &settings, clock),
            name,
            settings,
        };
        let variants = Vec::from_iter(variants.into_iter().map(named));
        Self {
            memory: ArcSwap::from_pointee(memory_of(&variants, None, clock)),
            variants,
            clock,
            position: Mutex::default(),
            saved: Mutex::default(),
            modelling: Modelling::default(),
        }
    }

    pub fn memory(&self) -> Guard<Arc<Memory>> {
        self.memory.load()
    }

    /// Builds a new engine aside, while any old one goes on answering: from a snapshot if there is a good
    /// one, and otherwise by a replay.
    pub fn load(&self, store: &Store, progress: Progress) -> Result<()> {
        // Otherwise other nodes could trim the changes that are made meanwhile, and this one never catch up.
        let _replaying = store.attend(REPLAYING)?;
        let mut has_news = self.memory().needs_replay();
        if let Some((memory, mut position)) = self.resume(store) {
            // After a panic, the engine itself calls for the replay.
            let followed = self.follow(&memory, store, &mut position);
            if !memory.facts().is_broken {
                followed?;
            }
            if !memory.needs_replay() && self.swap_in(store, memory, position)? {
                return Ok(());
            }
            has_news = true;
        }
        *self.saved.lock() = Saved::default();
        loop {
            let (began, mut memory) = (Instant::now(), memory_of(&self.variants, None, self.clock));
            // Rankers that have been trained are worth more than any that a replay can train.
            let is_trained = self.clock == Clock::Wall
                && self.restore_rankers(store, &memory.engine)
                && is_trained(&memory.engine);
            if !is_trained {
                memory = memory_of(&self.variants, None, self.clock);
            }
            let mut position = replay::replay(store, &memory, self.clock, has_news || !is_trained, progress)?;
            tracing::info!(seconds = began.elapsed().as_secs_f64(), "replayed the log");
            // Writes wait for the swap, so most of the catching up is done first.
            self.follow(&memory, store, &mut position)?;
            self.modelling.forget_announcements();
            if self.swap_in(store, memory, position)? {
                return Ok(());
            }
        }
    }

    /// Takes in every change so far. Before loading there is nothing to keep up.
    pub fn catch_up(&self, store: &Store) -> Result<()> {
        let mut position = self.position.lock();
        let memory = self.memory.load_full();
        let followed = position.as_mut().map_or(Ok(()), |position| self.follow(&memory, store, position));
        if memory.facts().is_broken {
            // It is at no position now, so it is neither fed nor saved.
            *position = None;
        }
        followed
    }

    /// Swaps in another engine once it has caught up, so that no acknowledged write is ever out of force.
    /// One with a hole in its log is dropped instead.
    fn swap_in(&self, store: &Store, memory: Memory, mut from: Position) -> Result<bool> {
        let mut position = self.position.lock();
        self.follow(&memory, store, &mut from)?;
        if memory.facts().has_hole {
            return Ok(false);
        }
        let old = self.memory.swap(Arc::new(memory));
        *position = Some(from);
        self.modelling.reconsider_duty();
        // In this order, as freeing a large engine takes a while.
        drop(position);
        drop(old);
        Ok(true)
    }

    fn follow(&self, memory: &Memory, store: &Store, position: &mut Position) -> Result<()> {
        let follow = || memory.follow(&store.read()?, position, |name| self.modelling.announce(name));
        panic::catch_unwind(AssertUnwindSafe(follow)).unwrap_or_else(|_| {
            memory.facts.lock().is_broken = true;
            Err(Error::internal("the engine panicked part way through a change, and is being built again"))
        })
    }
}

fn memory_of(variants: &[NamedVariant], state: Option<State>, clock: Clock) -> Memory {
    let main = variants[0].settings.clone();
    let others = variants[1..].iter().map(|variant| variant.settings.clone()).collect();
    Memory::new(Engine::resume(state.unwrap_or_else(|| State::new(&main)), main, others), clock)
}

fn is_trained(engine: &Engine) -> bool {
    engine.variants().iter().all(|variant| variant.progress().reads.adopted > 0)
}
