//! Fetching feeds and noting how it went. No transaction is open while the network is waited for.

use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use newsvane_feeds::{Feed, Fetched, Url, Validators, next_poll};
use newsvane_records::{FeedId, Timestamp};
use newsvane_store::{Which, Writer};
use parking_lot::Mutex;
use serde::Serialize;

use super::intake::Delivery;
use super::panics::contained;
use super::state::State;
use super::subscriptions::{find, parse_address};
use super::{Feeds, Polled};
use crate::{Admin, Clock, Error, FeedError, Result, Subscriber};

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

/// Asks for a feed and reads it.
trait Fetch: Fn(&Url, &Validators) -> Result<Answer> + Sync {}

impl<F: Fn(&Url, &Validators) -> Result<Answer> + Sync> Fetch for F {}

/// Which feeds a round of polling takes.
#[derive(Clone, Copy)]
enum Urgency {
    Due,
    /// Those that were refused for their private addresses, which the settings now allow.
    NewlyAllowed,
    AskedByReader,
    AskedByAdmin,
}

impl Urgency {
    fn takes(self, state: &State, now: Timestamp) -> bool {
        let has_rested = state.status.last_poll.is_none_or(|last| now.seconds_since(last) >= REST_SECONDS);
        let is_wanted = match self {
            Self::Due => false,
            Self::NewlyAllowed => state.status.error == Some(FeedError::PrivateAddress),
            Self::AskedByReader => has_rested && !state.is_throttled(),
            Self::AskedByAdmin => true,
        };
        is_wanted || state.status.next_poll <= now
    }
}

impl Feeds {
    /// Polls one of a reader's or the site's feeds now, or else all of them. This waits for the network.
    ///
    /// Unless an admin asks, a feed is left out if it was polled in the last minute or has asked for a pause.
    pub fn refresh(&self, subscriber: &Subscriber, address: Option<&str>) -> Result<Vec<Refreshed>> {
        let followed = match address.map(parse_address).transpose()? {
            Some(address) => vec![find(&self.node.read()?, subscriber.reader(), &address)?],
            None => self.node.read()?.subscription_details(subscriber.reader())?,
        };
        let urgency = if subscriber.is_admin() { Urgency::AskedByAdmin } else { Urgency::AskedByReader };
        self.poll_all(followed.into_iter().map(|subscription| subscription.feed).collect(), urgency)
    }

    /// Polls every feed that anybody follows, now.
    pub fn refresh_all(&self, _: &Admin) -> Result<Vec<Refreshed>> {
        let followed = self.node.read()?.feeds(Which::FOLLOWED)?;
        self.poll_all(followed, Urgency::AskedByAdmin)
    }

    /// One round of polling, on one node for all. Under the log clock there is none, so that a replay is repeatable.
    pub(crate) fn poll_due(&self) -> Result<()> {
        if !self.settings.poll || self.node.clock() == Clock::Log || !self.node.store().leads("feeds")? {
            return Ok(());
        }
        let now = Timestamp::now();
        self.purge_abandoned()?;
        let is_retrying =
            !self.has_retried_refused.load(Relaxed) && self.settings.address_rule().has_exceptions();
        let (which, urgency) = if is_retrying {
            (Which::FOLLOWED, Urgency::NewlyAllowed)
        } else {
            (Which::DueBy(now), Urgency::Due)
        };
        let feeds = self.node.read()?.feeds(which)?;
        self.poll_all(feeds, urgency)?;
        self.has_retried_refused.store(true, Relaxed);
        Ok(())
    }

    fn poll_all(&self, feeds: Vec<newsvane_store::Feed>, urgency: Urgency) -> Result<Vec<Refreshed>> {
        let (mut states, now) =
            (feeds.into_iter().map(State::of).collect::<Result<Vec<_>>>()?, Timestamp::now());
        states.retain(|state| urgency.takes(state, now));
        self.poll_by(states, urgency, |address, known| self.fetch(address, known))
    }

    fn poll_by(&self, states: Vec<State>, urgency: Urgency, fetch: impl Fetch) -> Result<Vec<Refreshed>> {
        let workers = states.len().min(self.settings.parallel.get().into());
        let (queue, outcomes) = (Mutex::new(states.into_iter()), Mutex::new(Vec::new()));
        let next = || queue.lock().next();
        let work = || {
            while let Some(state) = next() {
                let outcome = self.poll(state.id, urgency, &fetch).transpose();
                outcomes.lock().extend(outcome);
            }
        };
        thread::scope(|scope| (0..workers).for_each(|_| drop(scope.spawn(work))));
        let mut refreshed = outcomes.into_inner().into_iter().collect::<Result<Vec<_>>>()?;
        refreshed.sort_by(|a, b| a.address.cmp(&b.address));
        Ok(refreshed)
    }

    fn poll(&self, feed: FeedId, urgency: Urgency, fetch: impl Fetch) -> Result<Option<Refreshed>> {
        let Some(State { address, validators, .. }) = self.claim(feed, urgency)? else { return Ok(None) };
        let polled = match contained(|| self.record(feed, fetch(&address, &validators)?)) {
            Err(Error::Feed(error)) => self.record(feed, Answer::Failed(error))?,
            polled => polled?,
        };
        Ok(Some(Refreshed { address, polled }))
    }

    fn fetch(&self, address: &Url, known: &Validators) -> Result<Answer> {
        let Fetched::Changed(document, validators) = self.settings.fetcher().fetch(address, known)? else {
            return Ok(Answer::Unchanged);
        };
        let feed = Feed::read(&document, Timestamp::now())?;
        Ok(Answer::Changed(self.prepare_delivery(address, feed)?.into(), validators))
    }

    /// Takes a feed for a poll, unless another thread or process has meanwhile.
    fn claim(&self, feed: FeedId, urgency: Urgency) -> Result<Option<State>> {
        self.node.write(|writer| {
            let mut state =
                State::if_followed(writer, feed)?.filter(|state| urgency.takes(state, Timestamp::now()));
            if let Some(state) = &mut state {
                self.lease(writer, state)?;
            }
            Ok(state)
        })
    }

    /// Puts off a feed's next poll, so that nobody finds it due while it is being fetched and stored.
    pub(super) fn lease(&self, writer: &mut Writer, state: &mut State) -> Result<()> {
        let now = Timestamp::now();
        state.status.last_poll = Some(now);
        state.status.next_poll = now.plus_seconds(LEASE_TIMEOUTS * self.settings.timeout().as_secs_f64());
        state.save(writer)
    }

    /// Stores an answer's entries and only then its validators, so that a crash skips no entry.
    pub(super) fn record(&self, feed: FeedId, answer: Answer) -> Result<Polled> {
        let polled = match &answer {
            Answer::Unchanged => Some(Polled::default()),
            Answer::Changed(delivery, _) => self.deliver(feed, delivery)?,
            Answer::Failed(error) => Some(Polled { error: Some(error.clone()), ..Polled::default() }),
        };
        let Some(polled) = polled else { return Ok(Polled::default()) };
        self.node.write(|writer| match State::if_followed(writer, feed)? {
            Some(state) => self.after_poll(state, answer, &polled).save(writer),
            None => Ok(()),
        })?;
        Ok(polled)
    }

    fn after_poll(&self, mut state: State, answer: Answer, polled: &Polled) -> State {
        let (status, now) = (&mut state.status, Timestamp::now());
        if matches!(answer, Answer::Failed(_)) {
            status.failures = status.failures.saturating_add(1);
        } else {
            (status.failures, status.last_success) = (0, Some(now));
        }
        if let Answer::Changed(delivery, validators) = answer {
            status.entries = delivery.entries();
            // Entries that found no room are to be offered again, even by a feed that has not changed.
            let is_whole = !matches!(polled.error, Some(FeedError::NoRoom(_)));
            let validators = if is_whole { validators } else { Validators::default() };
            (status.title, status.site, state.validators) = (delivery.title, delivery.site, validators);
        }
        let interval = self.settings.interval_seconds();
        status.last_poll = Some(now);
        status.next_poll = next_poll(now, interval, status.failures, polled.error.as_ref());
        status.error.clone_from(&polled.error);
        state
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZero;

    use newsvane_store::{Location, Store};

    use super::*;
    use crate::{Service, Settings};

    #[test]
    fn a_panic_costs_one_poll_of_one_feed_and_shows_in_its_health() {
        let (folder, mut settings) = (tempfile::tempdir().unwrap(), Settings::default());
        settings.feeds.parallel = NonZero::<u8>::MIN;
        let store = Store::open(&Location::Folder(folder.path().into())).unwrap();
        let feeds = Service::new(store, settings, Clock::Wall).unwrap().feeds;
        for address in ["https://a.example/", "https://b.example/", "https://c.example/"] {
            feeds.node.write(|writer| Ok(writer.subscribe(None, address, None, None)?)).unwrap();
        }
        let health_after_panic_at = |host| {
            let followed = feeds.node.read().unwrap().feeds(Which::FOLLOWED).unwrap();
            let states = followed.into_iter().map(|feed| State::of(feed).unwrap()).collect();
            let fetch = |address: &Url, _: &Validators| {
                assert_ne!(address.host_str(), Some(host), "a bug");
                Ok(Answer::Unchanged)
            };
            assert_eq!(feeds.poll_by(states, Urgency::AskedByAdmin, fetch).unwrap().len(), 3);
            let health = feeds.health(&Admin::operator()).unwrap();
            Vec::from_iter(health.into_iter().map(|feed| (feed.status.failures, feed.status.error)))
        };
        assert_eq!(health_after_panic_at("b.example"), [(1, Some(FeedError::Bug)), (0, None), (0, None)]);
        assert_eq!(health_after_panic_at("d.example"), [(0, None), (0, None), (0, None)]);
    }
}
