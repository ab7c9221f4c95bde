use std::collections::BTreeMap;
use std::iter;
use std::sync::OnceLock;

use newsvane_records::Timestamp;
use newsvane_store::{Store, Writer};
use parking_lot::RwLock;

use crate::directory::Directory;
use crate::experiments::check_name;
use crate::freshness::Freshness;
use crate::insight::Insights;
use crate::replica::{Progress, Replica};
use crate::search::Search;
use crate::status::Counters;
use crate::{Clock, Error, Limits, Result, Settings};

/// A store and the engines that follow it. Methods block, and any number of threads may call them.
///
/// A method that takes a [`Caller`](crate::Caller) checks what it may do. For the others, check first.
pub struct Service {
    pub(crate) store: Store,
    pub(crate) settings: Settings,
    pub(crate) main: Replica,
    pub(crate) variants: BTreeMap<String, Replica>,
    pub(crate) directory: RwLock<Directory>,
    pub(crate) supplied_key: Option<blake3::Hash>,
    pub(crate) counters: Counters,
    pub(crate) freshness: Freshness,
    pub(crate) insights: Insights,
    pub(crate) search: Search,
    loaded: OnceLock<()>,
}

impl Service {
    /// A service that can write, import and export at once. Lists need [`load`](Self::load).
    pub fn new(store: Store, settings: Settings, clock: Clock) -> Result<Self> {
        let mut variants = BTreeMap::new();
        for (name, engine) in &settings.variants {
            check_name(&format!("variants.{name}"), name)?;
            variants.insert(name.clone(), Replica::new(format!("variant-{name}"), engine.clone(), clock));
        }
        let main = Replica::new("engine".into(), settings.engine.clone(), clock);

        let service = Self {
            store,
            settings,
            main,
            variants,
            directory: RwLock::default(),
            supplied_key: None,
            counters: Counters::default(),
            freshness: Freshness::default(),
            insights: Insights::default(),
            search: Search::default(),
            loaded: OnceLock::new(),
        };
        service.refresh_directory()?;
        Ok(service)
    }

    /// Builds the engines from snapshots or from the log. `progress` is told the events done and their total.
    pub fn load(&self, progress: Progress) -> Result<()> {
        self.replicas().try_for_each(|replica| replica.load(&self.store, progress))?;
        if self.store.is_shared() {
            // Made with the first token, it would reach the other nodes after the token did.
            self.ensure_secret()?;
        }
        // Keys may have been revoked, and a variant loads after the engines before it.
        self.refresh_directory()?;
        self.catch_up()?;
        self.loaded.get_or_init(|| ());
        Ok(())
    }

    /// Fails until [`load`](Self::load) has finished.
    pub fn require_ready(&self) -> Result<()> {
        self.loaded.get().copied().ok_or(Error::NotReady)
    }

    /// The present, by the service's clock.
    pub fn now(&self) -> Timestamp {
        self.main.memory.now().unwrap_or_else(Timestamp::now)
    }

    /// What one request may hold.
    pub fn limits(&self) -> &Limits {
        &self.settings.limits
    }

    /// The store, for reading.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The write path: one transaction, which is on disk and in the engines when this returns.
    pub(crate) fn write<T>(&self, work: impl FnOnce(&mut Writer) -> Result<T>) -> Result<T> {
        let outcome = self.store.write(work)?;
        self.catch_up()?;
        Ok(outcome)
    }

    /// Saves a snapshot of each engine that had to replay the log, so that the next start need not.
    pub fn save_first_snapshots(&self) -> Result<()> {
        let mut unsaved = self.replicas().filter(|replica| !replica.has_snapshot());
        unsaved.try_for_each(|replica| replica.save_snapshot(&self.store))
    }

    pub(crate) fn replicas(&self) -> impl Iterator<Item = &Replica> {
        iter::once(&self.main).chain(self.variants.values())
    }
}
