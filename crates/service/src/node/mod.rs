//! This process's hold on the data: the store, and the engines that follow its change log.
//!
//! The other parts reach an engine only through a [`Node`]'s methods.

mod answering;
mod chores;
mod freshness;
mod lookup;
mod model;
mod replica;
mod status;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use newsvane_engine::{RankerView, State};
use newsvane_records::Timestamp;
use newsvane_store::{Pass, Presence, Store, View, Writer};

pub(crate) use self::answering::Answer;
use self::freshness::Freshness;
pub(crate) use self::lookup::Lookup;
pub(crate) use self::model::Model;
pub(crate) use self::replica::Progress;
use self::replica::Replica;
use self::status::Counters;
pub use self::status::{Measurement, Status};
use crate::experiments::check_name;
use crate::insight::HourlyCounts;
use crate::{Admin, Clock, Error, Result, Settings};

/// A store and the engines that follow it.
pub struct Node {
    store: Store,
    clock: Clock,
    /// The main settings' first. A variant has one of its own only if it counts or weighs articles otherwise.
    replicas: Vec<Replica>,
    model: OnceLock<Model>,
    freshness: Freshness,
    counters: Counters,
    snapshot_interval: Duration,
    /// Tells other nodes which snapshots and models this one uses.
    uses: OnceLock<Vec<Presence>>,
    ready: OnceLock<()>,
}

impl Node {
    pub(crate) fn new(store: Store, settings: &Settings, clock: Clock) -> Result<Self> {
        let mut groups = vec![vec![(None, settings.engine.clone())]];
        for (name, engine) in &settings.variants {
            check_name(&format!("variants.{name}"), name)?;
            let variant = (Some(name.clone()), engine.clone());
            match groups.iter_mut().find(|group| group[0].1.shared() == engine.shared()) {
                Some(group) => group.push(variant),
                None => groups.push(vec![variant]),
            }
        }
        Ok(Self {
            store,
            clock,
            replicas: groups.into_iter().map(|variants| Replica::new(variants, clock)).collect(),
            model: OnceLock::new(),
            freshness: Freshness::default(),
            counters: Counters::default(),
            snapshot_interval: Duration::from_secs(settings.storage.snapshot_seconds.max(1).into()),
            uses: OnceLock::new(),
            ready: OnceLock::new(),
        })
    }

    /// Builds the engines from snapshots or from the log.
    pub(crate) fn load(&self, progress: Progress) -> Result<()> {
        if self.store.is_shared() {
            let names = self.replicas.iter().flat_map(Replica::stored_names);
            let uses = names.map(|name| self.store.attend(&name)).collect::<Result<_, _>>()?;
            self.uses.get_or_init(|| uses);
        }
        self.replicas.iter().try_for_each(|replica| replica.load(&self.store, progress))
    }

    /// Takes in what was written during loading, and from then on reports ready.
    pub(crate) fn become_ready(&self) -> Result<()> {
        self.catch_up()?;
        self.ready.get_or_init(|| ());
        Ok(())
    }

    /// Fails until [`Service::load`](crate::Service::load) has finished.
    pub fn require_ready(&self) -> Result<()> {
        self.ready.get().copied().ok_or(Error::NotReady)
    }

    /// The same, and fails also while the node is known to have missed writes, so that a balancer passes it over.
    pub fn require_whole(&self) -> Result<()> {
        self.require_ready()?;
        if self.has_hole() { Err(Error::Behind) } else { Ok(()) }
    }

    /// The present, by the service's clock.
    pub fn now(&self) -> Timestamp {
        self.clock_time().unwrap_or_else(Timestamp::now)
    }

    /// The same, but the log clock has no time until there is a record.
    pub(crate) fn clock_time(&self) -> Option<Timestamp> {
        match self.clock {
            Clock::Wall => Some(Timestamp::now()),
            Clock::Log => self.main().memory().facts().latest(),
        }
    }

    pub(crate) fn clock(&self) -> Clock {
        self.clock
    }

    /// Makes this process a server of the store until the result is dropped. A folder admits only one.
    pub fn serve(&self, _: &Admin) -> Result<Presence> {
        Ok(self.store.serve()?)
    }

    /// Everything that is stored, as it is now.
    pub fn inspect(&self, _: &Admin) -> Result<View> {
        self.read()
    }

    /// For what [`read`](Self::read) and [`write`](Self::write) do not cover. Writes made here reach the
    /// engines at the next [`catch_up`](Self::catch_up).
    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    pub(crate) fn read(&self) -> Result<View> {
        Ok(self.store.read()?)
    }

    /// The write path: one transaction, which is on disk and in the engines when this returns.
    pub(crate) fn write<T>(&self, work: impl FnOnce(&mut Writer) -> Result<T>) -> Result<T> {
        let outcome = self.store.write(work)?;
        self.catch_up()?;
        Ok(outcome)
    }

    /// The same for a reader, unless they have been erased since they were given their pass.
    pub(crate) fn write_with<T>(
        &self,
        pass: Option<Pass>,
        work: impl FnOnce(&mut Writer) -> Result<T>,
    ) -> Result<T> {
        self.write(|writer| {
            writer.admit(pass)?;
            work(writer)
        })
    }

    pub(crate) fn model(&self) -> Option<&Model> {
        self.model.get()
    }

    /// Uses a sentence model from now on. Readers' subjects are then looked up again, to get their vectors.
    pub(crate) fn take_model(&self, model: Model) -> Result<()> {
        self.model.get_or_init(|| model);
        if self.require_ready().is_err() {
            return Ok(());
        }
        let view = self.read()?;
        self.replicas.iter().try_for_each(|replica| replica.memory().outdate_all_choices(&view))
    }

    pub(crate) fn has_variant(&self, name: &str) -> bool {
        self.find_variant(name).is_some()
    }

    pub(crate) fn state(&self) -> Arc<State> {
        self.main().memory().engine.state()
    }

    pub(crate) fn rankers(&self) -> RankerView {
        self.main().memory().engine.main().progress()
    }

    pub(crate) fn with_hourly_counts<T>(&self, read: impl FnOnce(&HourlyCounts) -> T) -> T {
        read(&self.main().memory().hourly.lock())
    }

    fn main(&self) -> &Replica {
        &self.replicas[0]
    }

    /// A variant's replica, and its position among that one's variants.
    fn find_variant(&self, name: &str) -> Option<(&Replica, usize)> {
        self.replicas.iter().find_map(|replica| {
            Some((
                replica,
                replica.variants.iter().position(|variant| variant.name.as_deref() == Some(name))?,
            ))
        })
    }

    /// Whether an engine lacks writes that the store could give it: they were trimmed from the log before it had
    /// followed them, or it has stopped following.
    fn has_hole(&self) -> bool {
        let mut facts = self.replicas.iter().map(|replica| replica.memory().facts());
        facts.any(|facts| facts.has_hole || facts.is_broken) || self.freshness.has_stopped(self.clock)
    }
}
