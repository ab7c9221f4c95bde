//! Fitting the engines' models and saving their snapshots.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::Node;
use crate::{Admin, Result};

impl Node {
    /// Replays the log if that is called for, and fits or adopts the next model that is due.
    pub(crate) fn tend_models(&self) -> Result<()> {
        for replica in self.replicas() {
            if replica.memory.facts().wants_replay {
                replica.load(&self.store, &|_, _| ())?;
            }
            let (led, turn) = (replica.modelling.leads(), replica.tend_models(&self.store)?);
            self.counters.fits.fetch_add(turn.fitted, Relaxed);
            self.counters.adoptions.fetch_add(turn.adopted, Relaxed);
            // So that the next node to start need not replay the log as well.
            if self.store.is_shared() && !led && replica.modelling.leads() && !replica.has_snapshot() {
                replica.save_snapshot(&self.store)?;
            }
        }
        Ok(())
    }

    pub(crate) fn snapshot_interval(&self) -> Duration {
        self.snapshot_interval
    }

    /// Saves a snapshot of each engine whose models this node fits.
    pub(crate) fn save_own_snapshots(&self) -> Result<()> {
        for replica in self.replicas() {
            if replica.leads(&self.store)? {
                replica.save_snapshot(&self.store)?;
            }
        }
        Ok(())
    }

    /// Saves a snapshot of every engine, so that none of those stored holds what has just been erased.
    pub(crate) fn replace_snapshots(&self) -> Result<()> {
        self.replicas().try_for_each(|replica| replica.save_snapshot(&self.store))
    }

    /// Saves a snapshot of each engine that had to replay the log, so that the next start need not.
    pub fn save_first_snapshots(&self, _: &Admin) -> Result<()> {
        let mut unsaved = self.replicas().filter(|replica| !replica.has_snapshot());
        unsaved.try_for_each(|replica| replica.save_snapshot(&self.store))
    }
}
