//! Saving an engine's state and models, and going on from them.

use std::io::{self, Write};
use std::time::Instant;

use newsvane_engine::{Engine, Pace, RankerView, Rankers, State};
use newsvane_store::{Position, SavingTurn, Sealing, Store, Unsealing};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::memory::Facts;
use super::{Memory, Replica, memory_of, names};
use crate::insight::HourlyCounts;
use crate::node::lookup::{Lookup, Reach};
use crate::{Clock, Error, Result};

/// What the store is known to hold.
#[derive(Default)]
pub struct Saved {
    /// That of the snapshot.
    position: Option<Position>,
    /// How far each variant's rankers had come.
    rankers: Vec<RankerView>,
}

impl Replica {
    /// Everything that this replica stores.
    pub fn stored_names(&self) -> Vec<String> {
        let models = self.variants.iter().flat_map(|variant| variant.models.all()).cloned();
        models.chain([self.snapshot_name()]).collect()
    }

    pub fn has_snapshot(&self) -> bool {
        self.saved.lock().position.is_some()
    }

    /// Saves whatever has moved on. The state is one that was published, so nothing waits while it is encoded.
    ///
    /// An engine that awaits a replay saves only its rankers, as the rest may hold articles that have been erased.
    pub fn save_snapshot(&self, store: &Store, _: &SavingTurn) -> Result<()> {
        self.catch_up(store)?;
        let (mut saved, began) = (self.saved.lock(), Instant::now());
        let (memory, position, snapshot) = {
            let guard = self.position.lock();
            let (Some(position), memory) = (*guard, self.memory.load_full()) else { return Ok(()) };
            let snapshot = (memory.facts(), memory.hourly.lock().clone(), memory.engine.state());
            (memory, position, snapshot)
        };
        let (facts, _, state) = &snapshot;
        let is_due = saved.position != Some(position) && !facts.wants_replay;
        // The models go first, as a snapshot is of no use without them.
        let rankers = Vec::from_iter(memory.engine.variants().iter().map(|variant| variant.progress()));
        for (index, (named, variant)) in self.variants.iter().zip(memory.engine.variants()).enumerate() {
            if self.modelling.has_examples() && saved.rankers.get(index) != Some(&rankers[index]) {
                store.save_model(&named.models.examples, |out| encode(&variant.rankers(), out))?;
            }
            if is_due {
                store.save_model(&named.models.topics, |out| {
                    encode(&variant.topics().of_readers_in(state), out)
                })?;
            }
        }
        saved.rankers = rankers;
        if is_due {
            store.save_snapshot(&self.snapshot_name(), position, |out| encode(&snapshot, out))?;
            tracing::info!(seconds = began.elapsed().as_secs_f64(), "saved a snapshot");
            saved.position = Some(position);
        }
        Ok(())
    }

    /// Saves a snapshot that is no older than this call, and says whether it could. If not, it counts as having none.
    pub fn renew_snapshot(&self, store: &Store, turn: &SavingTurn) -> bool {
        self.saved.lock().position = None;
        if let Err(error) = self.save_snapshot(store, turn) {
            tracing::warn!(%error, "the snapshot cannot be replaced, so it is deleted");
        }
        self.has_snapshot()
    }

    /// The engine of the stored snapshot, if there is one that is whole and has its rankers.
    pub(super) fn resume(&self, store: &Store) -> Option<(Memory, Position)> {
        let ((facts, hourly, state), position) = self.read_snapshot(store).unwrap_or_else(|error| {
            tracing::warn!(%error, "the snapshot cannot be used, so the log is replayed");
            None
        })?;
        let memory = memory_of(&self.variants, Some(state), self.clock);
        if !self.restore_rankers(store, &memory.engine) {
            return None;
        }
        for (named, variant) in self.variants.iter().zip(memory.engine.variants()) {
            if let Some(topics) = read_model(store, &named.models.topics) {
                variant.adopt_topics(topics);
            }
        }
        let lookup = Lookup::new(Reach::Memory, self.clock);
        let mut writer = memory.engine.write(&lookup, Pace::Aside);
        // Readers are a cache, and in no snapshot.
        writer.skip_the_past();
        writer.skip_to(facts.mark.0);
        if self.clock == Clock::Log {
            writer.fit_due();
        }
        drop(writer);
        *memory.facts.lock() = facts;
        *memory.hourly.lock() = hourly;
        tracing::info!("loaded a snapshot");
        let rankers = memory.engine.variants().iter().map(|variant| variant.progress()).collect();
        *self.saved.lock() = Saved { position: Some(position), rankers };
        Some((memory, position))
    }

    /// Gives each variant its stored rankers, and says whether all had any.
    pub(super) fn restore_rankers(&self, store: &Store, engine: &Engine) -> bool {
        let main = names::ModelNames::new(None, &self.variants[0].settings, self.clock);
        self.variants.iter().zip(engine.variants()).all(|(named, variant)| {
            // The networks are stored more often than the examples.
            let restore = |names: &names::ModelNames| {
                let stored = [&names.examples, &names.networks].into_iter();
                stored
                    .filter_map(|name| read_model::<Rankers>(store, name))
                    .map(|rankers| variant.adopt_rankers(rankers))
                    .count()
                    > 0
            };
            // A new variant starts from what the main settings have learnt.
            restore(&named.models) || (self.clock == Clock::Wall && restore(&main))
        })
    }

    fn snapshot_name(&self) -> String {
        names::of_state(&self.variants[0].settings, self.clock)
    }

    fn read_snapshot(&self, store: &Store) -> Result<Option<(Snapshot, Position)>> {
        let decode = |bytes: &mut Unsealing, length| {
            // Room for all of its text. The pages that are not used cost nothing.
            let mut scratch = vec![0; length];
            postcard::from_io((bytes, scratch.as_mut_slice())).map(|(snapshot, _)| snapshot)
        };
        let Some((snapshot, position)) = store.snapshot(&self.snapshot_name(), decode)? else {
            return Ok(None);
        };
        Ok(Some((snapshot.map_err(Error::internal)?, position)))
    }
}

type Snapshot = (Facts, HourlyCounts, State);

/// A model that cannot be read is logged, and fitted again.
pub(super) fn read_model<T: DeserializeOwned>(store: &Store, name: &str) -> Option<T> {
    let read = || {
        store.published(name)?.map(|bytes| postcard::from_bytes(&bytes).map_err(Error::internal)).transpose()
    };
    read().unwrap_or_else(|error: Error| {
        tracing::warn!(name, %error, "a stored model cannot be used");
        None
    })
}

fn encode(value: &impl Serialize, out: &mut Sealing) -> io::Result<()> {
    // The encoder says only that writing failed. Flushing again tells why.
    postcard::to_io(value, &mut *out).map(drop).or_else(|error| out.flush().and(Err(io::Error::other(error))))
}
