//! Fetching feeds and noting how it went. No transaction is open while the network is waited for.

use std::thread;

use newsvane_feeds::{Feed, Fetched, Url, Validators, next_poll};
use newsvane_records::Timestamp;
use newsvane_store::Writer;
use parking_lot::Mutex;
use serde::Serialize;

use super::intake::Delivery;
use super::state::State;
use super::subscriptions::{place_of, stored};
use super::{Feeds, Polled};
use crate::{Admin, Clock, Error, FeedError, FeedSettings, Result, Subscriber};

/// A feed whose poller has died is polled again this many timeouts later.
const LEASE_TIMEOUTS: f64 = 10.0;
/// However often readers ask, a feed is left alone for this long after a poll.
const REST_SECONDS: f64 = 60.0;

/// What came of asking for a feed now.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Refreshed {
    /// The feed.
    pub address: Url,
    /// What the poll brought.
    pub polled: Polled,
}

pub(super) enum Answer {
    Unchanged,
    Changed(Box<Delivery>, Validators),
    Failed(FeedError),
}

/// Which feeds a round of polling takes.
#[derive(Clone, Copy)]
enum Urgency {
    Due,
    AskedByReader,
    AskedByAdmin,
}

impl Urgency {
    fn takes(self, state: &State, now: Timestamp, settings: &FeedSettings) -> bool {
        let has_rested = state.status.last_poll.is_none_or(|last| now.seconds_since(last) >= REST_SECONDS);
        let is_wanted = match self {
            Self::Due => false,
            Self::AskedByReader => has_rested && !state.is_throttled(),
            Self::AskedByAdmin => true,
        };
        let is_newly_allowed =
            settings.allow_private_addresses && state.status.error == Some(FeedError::PrivateAddress);
        state.subscribers > 0 && (is_wanted || is_newly_allowed || state.status.next_poll <= now)
    }
}

impl Feeds {
    /// Polls one of a reader's or the site's feeds now, or else all of them. This waits for the network.
    ///
    /// Unless an admin asks, a feed is left out if it was polled in the last minute or has asked for a pause.
    pub fn refresh(&self, subscriber: &Subscriber, address: Option<&str>) -> Result<Vec<Refreshed>> {
        let reader = subscriber.reader();
        let mut list = stored(&self.node.read()?, reader)?;
        if let Some(address) = address {
            list = vec![list[place_of(&list, address)?].clone()];
        }
        let urgency = if subscriber.is_admin() { Urgency::AskedByAdmin } else { Urgency::AskedByReader };
        self.poll_all(list.into_iter().map(|subscription| subscription.address).collect(), urgency)
    }

    /// Polls every feed that anybody follows, now.
    pub fn refresh_all(&self, admin: &Admin) -> Result<Vec<Refreshed>> {
        let addresses = self.health(admin)?.into_iter().map(|feed| feed.address);
        self.poll_all(addresses.collect(), Urgency::AskedByAdmin)
    }

    /// One round of polling, on one node for all. Under the log clock there is none, so that a replay is repeatable.
    pub(crate) fn poll_due(&self) -> Result<()> {
        if !self.settings.poll || self.node.clock() == Clock::Log || !self.node.store().leads("feeds")? {
            return Ok(());
        }
        let (mut states, now) = (State::all(&self.node.read()?)?, Timestamp::now());
        self.purge_long_abandoned(&states, now)?;
        states.retain(|state| Urgency::Due.takes(state, now, &self.settings));
        states.sort_by_key(|state| state.status.next_poll);
        self.poll_all(states.into_iter().map(|state| state.address).collect(), Urgency::Due).map(drop)
    }

    fn poll_all(&self, addresses: Vec<Url>, urgency: Urgency) -> Result<Vec<Refreshed>> {
        let workers = addresses.len().min(self.settings.parallel.get().into());
        let (queue, outcomes) = (Mutex::new(addresses.into_iter()), Mutex::new(Vec::new()));
        let next = || queue.lock().next();
        let work = || {
            while let Some(address) = next() {
                let outcome = self.poll(address, urgency).transpose();
                outcomes.lock().extend(outcome);
            }
        };
        thread::scope(|scope| (0..workers).for_each(|_| drop(scope.spawn(work))));
        let mut refreshed = outcomes.into_inner().into_iter().collect::<Result<Vec<_>>>()?;
        refreshed.sort_by(|a, b| a.address.cmp(&b.address));
        Ok(refreshed)
    }

    fn poll(&self, address: Url, urgency: Urgency) -> Result<Option<Refreshed>> {
        let Some(known) = self.claim(&address, urgency)? else { return Ok(None) };
        let answer = match self.fetch(&address, &known) {
            Err(Error::Feed(error)) => Answer::Failed(error),
            answer => answer?,
        };
        let polled = self.node.write(|writer| self.record(writer, &address, answer))?;
        Ok(Some(Refreshed { address, polled }))
    }

    fn fetch(&self, address: &Url, known: &Validators) -> Result<Answer> {
        let Fetched::Changed(document, validators) = self.settings.fetcher().fetch(address, known)? else {
            return Ok(Answer::Unchanged);
        };
        let feed = Feed::read(&document, Timestamp::now())?;
        Ok(Answer::Changed(self.prepare_delivery(address, feed)?.into(), validators))
    }

    /// Puts off a feed's next poll, so that no other thread or process finds it due meanwhile.
    fn claim(&self, address: &Url, urgency: Urgency) -> Result<Option<Validators>> {
        self.node.store().write(|writer| {
            let (state, now) = (State::of(writer, address.as_str())?, Timestamp::now());
            let Some(mut state) = state.filter(|state| urgency.takes(state, now, &self.settings)) else {
                return Ok(None);
            };
            state.status.last_poll = Some(now);
            state.status.next_poll = now.plus_seconds(LEASE_TIMEOUTS * self.settings.timeout().as_secs_f64());
            state.save(writer)?;
            Ok(Some(state.validators))
        })
    }

    /// Stores an answer's articles and its validators together, so that a crash skips no entry.
    pub(super) fn record(&self, writer: &mut Writer, address: &Url, answer: Answer) -> Result<Polled> {
        // Its last subscriber may have been erased during the fetch.
        let Some(mut state) = State::of(writer, address.as_str())? else { return Ok(Polled::default()) };
        let (status, now) = (&mut state.status, Timestamp::now());
        if matches!(answer, Answer::Failed(_)) {
            status.failures = status.failures.saturating_add(1);
        } else {
            (status.failures, status.last_success) = (0, Some(now));
        }
        let polled = match answer {
            Answer::Unchanged => Polled::default(),
            Answer::Changed(delivery, validators) => {
                state.validators = validators;
                delivery.store(writer, status, now)?
            }
            Answer::Failed(error) => Polled { error: Some(error), ..Polled::default() },
        };
        let interval = self.settings.interval_seconds();
        status.last_poll = Some(now);
        status.next_poll = next_poll(now, interval, status.failures, polled.error.as_ref());
        status.error.clone_from(&polled.error);
        state.save(writer)?;
        Ok(polled)
    }
}
