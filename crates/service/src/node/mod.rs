//! This process's hold on the data: the store, and the engines that follow its change log.
//!
//! The other parts reach an engine only through a [`Node`]'s methods.

mod freshness;
mod modelling;
mod replica;
mod status;

use std::collections::BTreeMap;
use std::iter;
use std::sync::OnceLock;
use std::time::Duration;

use newsvane_engine::RankerView;
use newsvane_records::{Id, Timestamp, Viewer};
use newsvane_store::{Presence, Store, View, Writer};

pub(crate) use self::freshness::Answering;
use self::freshness::Freshness;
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
    main: Replica,
    variants: BTreeMap<String, Replica>,
    freshness: Freshness,
    counters: Counters,
    snapshot_interval: Duration,
    ready: OnceLock<()>,
}

impl Node {
    pub(crate) fn new(store: Store, settings: &Settings, clock: Clock) -> Result<Self> {
        let mut variants = BTreeMap::new();
        for (name, engine) in &settings.variants {
            check_name(&format!("variants.{name}"), name)?;
            variants.insert(name.clone(), Replica::new(format!("variant-{name}"), engine.clone(), clock));
        }
        Ok(Self {
            store,
            main: Replica::new("engine".into(), settings.engine.clone(), clock),
            variants,
            freshness: Freshness::default(),
            counters: Counters::default(),
            snapshot_interval: Duration::from_secs(settings.storage.snapshot_seconds.max(1).into()),
            ready: OnceLock::new(),
        })
    }

    /// Builds the engines from snapshots or from the log.
    pub(crate) fn load(&self, progress: Progress) -> Result<()> {
        self.replicas().try_for_each(|replica| replica.load(&self.store, progress))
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

    /// The present, by the service's clock.
    pub fn now(&self) -> Timestamp {
        self.clock_time().unwrap_or_else(Timestamp::now)
    }

    /// The same, but the log clock has no time until there is a record.
    pub(crate) fn clock_time(&self) -> Option<Timestamp> {
        self.main.memory.now()
    }

    pub(crate) fn clock(&self) -> Clock {
        self.main.memory.clock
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

    pub(crate) fn has_variant(&self, name: &str) -> bool {
        self.variants.contains_key(name)
    }

    /// The feeds whose articles a reader, or else anybody, may see.
    pub(crate) fn visible_feeds(&self, view: &View, reader: Option<&Id>) -> Result<Viewer> {
        self.main.visibility.fetch(view, reader)
    }

    pub(crate) fn rankers(&self) -> RankerView {
        self.main.memory.engine.read().rankers()
    }

    pub(crate) fn with_hourly_counts<T>(&self, read: impl FnOnce(&HourlyCounts) -> T) -> T {
        read(&self.main.memory.hourly.lock())
    }

    fn replica(&self, variant: Option<&str>) -> &Replica {
        variant.and_then(|name| self.variants.get(name)).unwrap_or(&self.main)
    }

    fn replicas(&self) -> impl Iterator<Item = &Replica> {
        iter::once(&self.main).chain(self.variants.values())
    }
}
