//! Erasing readers.
//!
//! A reader's rows and credentials go at once, in one transaction. What remains of them in snapshots and files goes
//! in a *round*, which takes time in proportion to the site and serves every erasure before it. Any visitor can erase
//! themselves, so rounds rest in between, and few requests may wait for one.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use newsvane_store::{Error as StoreError, Remains, Tombstone};
use parking_lot::Mutex;

use crate::access::invited::is_invited;
use crate::{Access, ActingFor, Error, Feeds, Node, Result, Search, Storage};

/// After a round, the next waits this many times as long as it took, unless an admin asks.
const REST: u32 = 4;
/// Each holds a thread that other writes need. Any more are told to come back, and are erased all the same.
const MOST_WAITING: usize = 16;
/// A request that has not seen its round begin by then is told the same.
const PATIENCE: Duration = Duration::from_secs(45);
/// Long enough for other nodes' search indexes to hear which articles went, which spares them a scan of all.
const NOTICE: Duration = Duration::from_millis(1500);
/// How often a request that waits out a rest looks whether an admin's round, or another node's, has served it.
const LOOK_EVERY: Duration = Duration::from_millis(250);

pub(crate) struct Erasure {
    node: Arc<Node>,
    access: Arc<Access>,
    feeds: Arc<Feeds>,
    search: Arc<Search>,
    /// What may remain even of an unknown reader, whose rows retention may have deleted.
    least_remains: Remains,
    /// When the rest after the last round ends. It is locked through a round.
    rested: Mutex<Instant>,
    /// Each request that waits holds a clone.
    waiting: Arc<()>,
}

impl Erasure {
    pub fn new(
        node: Arc<Node>,
        access: Arc<Access>,
        feeds: Arc<Feeds>,
        search: Arc<Search>,
        storage: &Storage,
    ) -> Self {
        let least_remains =
            if storage.keep_events_days.is_some() { Remains::History } else { Remains::Nothing };
        Self {
            node,
            access,
            feeds,
            search,
            least_remains,
            rested: Mutex::new(Instant::now()),
            waiting: Arc::default(),
        }
    }

    /// Returns once nothing remains of the reader.
    pub fn erase(&self, reader: &ActingFor) -> Result<()> {
        self.access.write(|writer| {
            writer.admit(reader.pass())?;
            // Such a reader may have had feeds that were purged long ago, and whose words a model still has.
            let remains =
                if is_invited(writer, reader.id())? { Remains::Articles } else { self.least_remains };
            Ok(writer.erase_reader(reader.id(), remains)?)
        })?;
        self.node.catch_up()?;
        self.await_round(Tombstone::of(reader.id()), reader.is_by_admin())
    }

    /// Finishes the erasures that nobody is waiting for, as after a crash.
    pub fn finish_leftovers(&self) -> Result<()> {
        match self.rested.try_lock() {
            Some(mut rested) if *rested <= Instant::now() => self.round(&mut rested),
            _ => Ok(()),
        }
    }

    fn await_round(&self, reader: Tombstone, is_urgent: bool) -> Result<()> {
        let has_remains = || Ok::<_, Error>(self.node.read()?.has_remains(reader)?);
        let (place, deadline) = (self.waiting.clone(), Instant::now() + PATIENCE);
        let is_crowded = Arc::strong_count(&place) - 1 > MOST_WAITING;
        while has_remains()? {
            if !is_urgent && (is_crowded || Instant::now() > deadline) {
                return Err(StoreError::Busy.into());
            }
            let mut rested = self.rested.lock();
            let rest = rested.saturating_duration_since(Instant::now());
            if is_urgent || rest.is_zero() {
                return if has_remains()? { self.round(&mut rested) } else { Ok(()) };
            }
            drop(rested);
            thread::sleep(rest.min(LOOK_EVERY));
        }
        Ok(())
    }

    fn round(&self, rested: &mut Instant) -> Result<()> {
        if self.node.read()?.unfinished_erasures()?.is_empty() {
            return Ok(());
        }
        let began = Instant::now();
        let outcome = self.clear_remains();
        *rested = Instant::now() + began.elapsed() * REST;
        outcome
    }

    /// Each step can be done again, so a round that is cut short loses nothing.
    fn clear_remains(&self) -> Result<()> {
        let store = self.node.store();
        let turn = store.saving_turn()?;
        let unfinished = self.node.read()?.unfinished_erasures()?;
        let Some(&last) = unfinished.last() else { return Ok(()) };
        if unfinished.iter().any(|erasure| erasure.remains == Remains::Articles) {
            self.feeds.purge_abandoned()?;
            self.node.write(|writer| Ok(writer.announce_purge(last)?))?;
            if store.is_shared() {
                thread::sleep(NOTICE);
            }
        }
        self.node.replace_snapshots(&turn)?;
        self.search.scrub()?;
        Ok(store.finish_erasures(last)?)
    }
}
