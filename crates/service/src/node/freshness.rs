//! Keeping up with the change log, and knowing how well that is going.

use std::time::{Duration, Instant};

use newsvane_store::{Error as StoreError, Position};
use parking_lot::{Condvar, Mutex, MutexGuard};

use super::Node;
use crate::{Clock, Error, Result};

/// A list waits this long for the node to catch up, and is then made from what the node has.
const LIST_PATIENCE: Duration = Duration::from_secs(3);

/// A round that has taken this long is stuck.
const LONGEST_ROUND: Duration = Duration::from_secs(60);

/// Catching up goes in rounds, each of which serves everyone who asked before it began. So however many
/// requests a node gets, it has only one question at a time before the database.
pub(crate) struct Freshness {
    state: Mutex<State>,
    round_ended: Condvar,
}

struct State {
    /// The engines have every write that was acknowledged before this, on any node.
    as_of: Instant,
    head: Option<Position>,
    round_began: Option<Instant>,
    /// Why the last round could not reach the database, and when it gave up.
    outage: Option<(StoreError, Instant)>,
    /// Whether the last round failed although the database was there.
    has_failed: bool,
}

impl Default for Freshness {
    fn default() -> Self {
        let state =
            State { as_of: Instant::now(), head: None, round_began: None, outage: None, has_failed: false };
        Self { state: Mutex::new(state), round_ended: Condvar::new() }
    }
}

impl Freshness {
    /// The age of the latest moment up to which the engines are known to have everything.
    pub fn lag(&self) -> Duration {
        self.state.lock().as_of.elapsed()
    }

    /// Whether the engines are not following the log, for a reason that lies with this node or the data.
    pub fn has_stopped(&self, clock: Clock) -> bool {
        let state = self.state.lock();
        // Under the log clock a round includes fitting, which may take any time.
        let is_stuck =
            clock == Clock::Wall && state.round_began.is_some_and(|began| began.elapsed() > LONGEST_ROUND);
        state.has_failed || is_stuck
    }

    /// Returns once a round that began after this call has succeeded. `round` takes the last head and gives the new.
    fn refresh(
        &self,
        patience: Option<Duration>,
        round: impl FnOnce(Option<Position>) -> Result<Position>,
    ) -> Result<()> {
        let (asked, mut state) = (Instant::now(), self.state.lock());
        loop {
            if state.as_of > asked {
                return Ok(());
            }
            if let Some((error, _)) = state.outage.as_ref().filter(|(_, ended)| *ended > asked) {
                return Err(error.clone().into());
            }
            match patience {
                _ if state.round_began.is_none() => return self.run(state, round),
                Some(patience) if asked.elapsed() >= patience => return Err(StoreError::Busy.into()),
                Some(patience) => drop(self.round_ended.wait_until(&mut state, asked + patience)),
                None => self.round_ended.wait(&mut state),
            }
        }
    }

    fn run(
        &self,
        mut state: MutexGuard<State>,
        round: impl FnOnce(Option<Position>) -> Result<Position>,
    ) -> Result<()> {
        let (began, head) = (Instant::now(), state.head);
        state.round_began = Some(began);
        // A panic must not leave the others waiting for ever.
        let round = std::panic::AssertUnwindSafe(|| round(head));
        let outcome = MutexGuard::unlocked(&mut state, || std::panic::catch_unwind(round));
        state.round_began = None;
        self.round_ended.notify_all();
        let outcome = outcome.unwrap_or_else(|_| Err(Error::internal("following the log panicked")));
        state.has_failed = outcome.as_ref().is_err_and(|error| !error.is_temporary());
        match outcome {
            Ok(head) => {
                (state.as_of, state.head) = (began, Some(head));
                if state.outage.take().is_some() {
                    tracing::info!("the database is back, and this node has caught up");
                }
                Ok(())
            }
            Err(Error::Store(error @ StoreError::Unavailable(_))) => {
                if state.outage.replace((error.clone(), Instant::now())).is_none() {
                    tracing::error!(%error, "writes are refused and lists are degraded until it is back");
                }
                Err(error.into())
            }
            Err(error) => Err(error),
        }
    }
}

impl Node {
    /// Brings the engines up to every write so far.
    pub(crate) fn catch_up(&self) -> Result<()> {
        self.catch_up_within(None)
    }

    fn catch_up_within(&self, patience: Option<Duration>) -> Result<()> {
        self.freshness.refresh(patience, |known| {
            let head = self.store.head()?;
            if known != Some(head) {
                self.replicas.iter().try_for_each(|replica| replica.catch_up(&self.store))?;
            }
            Ok(head)
        })
    }

    /// Under the log clock, catching up includes fitting, and a list must wait for that to be repeatable.
    fn list_patience(&self) -> Option<Duration> {
        (self.clock() == Clock::Wall).then_some(LIST_PATIENCE)
    }

    /// Catches up, but waits only as long as a list may.
    pub(super) fn catch_up_for_list(&self) -> Result<()> {
        self.catch_up_within(self.list_patience())
    }

    /// Whether lists may be stale or impersonal.
    pub(crate) fn is_degraded(&self) -> bool {
        self.is_cut_off() || self.has_hole()
    }

    /// Whether the database is away, or the node is far behind it.
    pub(super) fn is_cut_off(&self) -> bool {
        self.store.is_shared() && {
            let state = self.freshness.state.lock();
            let round = state.round_began.zip(self.list_patience());
            state.outage.is_some() || round.is_some_and(|(began, patience)| began.elapsed() > patience)
        }
    }
}
