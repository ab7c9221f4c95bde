//! Taking in what readers do.

mod identity;
mod influence;
mod new_event;
mod taken_back;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use foldhash::HashSet;
use newsvane_records::{Event, Id, Kind, Timestamp};
use newsvane_store::Dating;
use serde::Serialize;
use utoipa::ToSchema;

pub(crate) use self::identity::Copies;
use self::influence::{Influence, Vote};
pub use self::new_event::NewEvent;
pub(crate) use self::new_event::{MOST_SECONDS_OUT, SKEW_SECONDS, check};
use self::taken_back::TakenBack;
use crate::error::at_most;
use crate::{ActingFor, Caller, Limits, Node, Quotas, Result, Sender};

/// What became of a batch of events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct EventCounts {
    /// The events in the batch.
    pub received: usize,
    /// Those that were not stored before.
    pub new: usize,
    /// Those that were, or that are anonymous and repeat what their address has said. They count for nothing.
    pub duplicates: usize,
    /// Those left out because their sender has named too many articles that have not arrived. Absent if none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unknown_articles: Option<usize>,
}

/// What readers do.
pub struct Events {
    node: Arc<Node>,
    quotas: Arc<Quotas>,
    influence: Influence,
    taken_back: TakenBack,
    limits: Limits,
}

impl Events {
    pub(crate) fn new(node: Arc<Node>, quotas: Arc<Quotas>, limits: Limits) -> Self {
        Self { node, quotas, influence: Influence::new(), taken_back: TakenBack::new(), limits }
    }

    /// Refuses a batch of too many events.
    pub fn admit_batch(&self, caller: &Caller, count: usize) -> Result<()> {
        let limit = if caller.is_admin() { self.limits.events } else { self.limits.public_events };
        at_most(limit, "events a batch", count, None)
    }

    /// Stores the events of an admin or a reader who has signed in. See [`add_from`](Self::add_from).
    pub fn add(&self, caller: &Caller, events: Vec<NewEvent>) -> Result<EventCounts> {
        self.add_from(caller, None, events)
    }

    /// Stores events, all or none. They are on disk and count in lists when this returns.
    pub fn add_from(
        &self,
        caller: &Caller,
        address: Option<IpAddr>,
        events: Vec<NewEvent>,
    ) -> Result<EventCounts> {
        let (received, now) = (events.len(), self.node.now());
        self.admit_batch(caller, received)?;
        let mut events = self.completed(caller, events, now)?;

        let sender = Sender::of(caller, address);
        if let Some(sender) = sender {
            self.limit_unknown_articles(&mut events, sender, now)?;
        }
        let kept = events.len();
        self.quotas.charge_records(sender, kept, events.iter().map(new_event::bytes).sum())?;
        let votes = match sender {
            Some(Sender::Address(address)) => self.limit_influence(&mut events, address),
            Some(Sender::Reader(reader)) => {
                self.taken_back.mark_repeats(&mut events, reader);
                Vec::new()
            }
            None => Vec::new(),
        };

        let dating = if caller.is_admin() { Dating::ByEvents } else { Dating::ByArrival(now) };
        let stored = self.node.store().add_events_with(caller.pass(), events, dating);
        if matches!(stored, Err(_) | Ok(0)) {
            votes.iter().for_each(|vote| self.influence.withdraw(vote));
        }
        let new = stored?;
        self.node.catch_up()?;
        let unknown_articles = (kept < received).then_some(received - kept);
        Ok(EventCounts { received, new, duplicates: kept - new, unknown_articles })
    }

    /// Takes back a reader's events of one kind about one article, as in undoing a dismissal.
    pub fn retract(&self, reader: &ActingFor, article: &Id, kind: Kind) -> Result<()> {
        self.node.write_with(reader.pass(), |writer| {
            if writer.retract_events(reader.id(), article, kind)? > 0 {
                self.taken_back.note(reader.id(), article, kind);
            }
            Ok(())
        })
    }

    fn completed(&self, caller: &Caller, events: Vec<NewEvent>, now: Timestamp) -> Result<Vec<Event>> {
        let (wall, mut copies) = (Timestamp::now(), Copies::default());
        let complete = |(index, event): (usize, NewEvent)| {
            let mut event = event.complete(caller, now, wall).map_err(|error| error.at(index))?;
            copies.tell_apart(&mut event);
            new_event::bring_to_the_present(&mut event, self.node.clock(), now);
            Ok(event)
        };
        events.into_iter().enumerate().map(complete).collect()
    }

    /// An article that the sender may not see counts as unknown, or the reply would tell that it exists.
    fn limit_unknown_articles(&self, events: &mut Vec<Event>, sender: Sender, now: Timestamp) -> Result<()> {
        let state = self.node.state();
        let named = events.iter().map(|event| &event.article);
        let mut unknown =
            HashSet::from_iter(named.filter(|id| !state.is_public(id.fingerprint(), now)).cloned());
        if unknown.is_empty() {
            return Ok(());
        }
        let view = self.node.read()?;
        let viewer = view.viewer(events[0].reader.as_ref())?;
        for stored in view.articles(&Vec::from_iter(&unknown))? {
            if viewer.may_see(&stored.feeds) && stored.article.showing_period().start <= now {
                unknown.remove(&stored.article.id);
            }
        }
        unknown.retain(|_| !self.quotas.admits_unknown_article(sender));
        events.retain(|event| !unknown.contains(&event.article));
        Ok(())
    }

    /// Keeps the events that are past an address's say out of the crowd's counts. Gives the votes that were cast.
    fn limit_influence(&self, events: &mut Vec<Event>, address: IpAddr) -> Vec<Vote> {
        let (now, mut votes) = (Instant::now(), Vec::new());
        for event in events.iter_mut() {
            let vote = Vote::new(address, event);
            if self.influence.cast(&vote, now) {
                votes.push(vote);
            } else {
                event.uncounted = true;
            }
        }
        events.retain(|event| event.reader.is_some() || !event.uncounted);
        votes
    }
}
