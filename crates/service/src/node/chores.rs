//! What a server does for its engines in the background. No list and no write waits for any of it.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use newsvane_store::{SERVING, SavingTurn};

use super::Node;
use super::lookup::{Lookup, Reach};
use super::replica::{Replica, names};
use crate::{Admin, Result};

impl Node {
    /// Turns the events that were sampled into the rankers' examples.
    pub(crate) fn train(&self) -> Result<()> {
        self.replicas.iter().try_for_each(|replica| replica.memory().engine.train(&self.lookup()))
    }

    /// Evicts articles and readers.
    pub(crate) fn sweep(&self) -> Result<()> {
        self.replicas.iter().try_for_each(|replica| replica.memory().engine.sweep(&self.lookup()).map(drop))
    }

    /// Replays the log if that is called for, and fits or adopts the models that are due.
    pub(crate) fn tend_models(&self) -> Result<()> {
        for replica in &self.replicas {
            if replica.memory().needs_replay() {
                // A replay keeps a view open, so the erasure that called for it ends first.
                drop(self.store.saving_turn()?);
                replica.load(&self.store, &|_, _| ())?;
            }
            let (led, turn) = (replica.modelling.leads(), replica.tend_models(&self.store)?);
            self.counters.fits.fetch_add(turn.fitted, Relaxed);
            self.counters.adoptions.fetch_add(turn.adopted, Relaxed);
            // So that the next node to start need not replay the log as well.
            if self.store.is_shared() && !led && replica.modelling.leads() && !replica.has_snapshot() {
                self.save_snapshot(replica)?;
            }
        }
        Ok(())
    }

    pub(crate) fn snapshot_interval(&self) -> Duration {
        self.snapshot_interval
    }

    /// Saves a snapshot of each engine whose models this node fits.
    pub(crate) fn save_own_snapshots(&self) -> Result<()> {
        for replica in &self.replicas {
            if replica.leads(&self.store)? {
                self.save_snapshot(replica)?;
            }
        }
        self.delete_unused_snapshots()
    }

    /// Saves a snapshot of every engine, whichever node fits its models.
    pub(crate) fn save_all_snapshots(&self) -> Result<()> {
        self.replicas.iter().try_for_each(|replica| self.save_snapshot(replica))
    }

    /// Leaves no snapshot and no topics in the store that are older than this call, whoever saved them.
    ///
    /// The rankers stay. They hold only numbers about pairs of an article and a reader, and name neither.
    pub(crate) fn replace_snapshots(&self, turn: &SavingTurn) -> Result<()> {
        let renewed = self.replicas.iter().filter(|replica| replica.renew_snapshot(&self.store, turn));
        let fresh = Vec::from_iter(renewed.flat_map(Replica::stored_names));
        let mut stale = self.store.snapshot_names()?;
        stale.retain(|name| !fresh.contains(name) && !names::outlives_settings(name));
        Ok(stale.iter().try_for_each(|name| self.store.delete_snapshot(name))?)
    }

    /// Saves a snapshot of each engine that had to replay the log, so that the next command need not. That is
    /// left to the server, if there is one.
    pub fn save_first_snapshots(&self, _: &Admin) -> Result<()> {
        if self.store.is_attended(SERVING)? {
            return Ok(());
        }
        let mut unsaved = self.replicas.iter().filter(|replica| !replica.has_snapshot());
        unsaved.try_for_each(|replica| self.save_snapshot(replica))
    }

    fn save_snapshot(&self, replica: &Replica) -> Result<()> {
        replica.save_snapshot(&self.store, &self.store.saving_turn()?)
    }

    /// Deletes what other builds and other settings have left, unless a running node still uses it.
    fn delete_unused_snapshots(&self) -> Result<()> {
        let own = Vec::from_iter(self.replicas.iter().flat_map(Replica::stored_names));
        for name in self.store.snapshot_names()? {
            let is_kept = own.contains(&name) || names::outlives_settings(&name);
            let is_in_use = is_kept || (self.store.is_shared() && self.store.is_attended(&name)?);
            if !is_in_use {
                self.store.delete_snapshot(&name)?;
            }
        }
        Ok(())
    }

    fn lookup(&self) -> Lookup<'_> {
        Lookup::new(Reach::Store(&self.store), self.clock).with_model(self.model())
    }
}
