use std::ops::RangeInclusive;
use std::sync::Arc;

use compact_str::CompactString;
use newsvane_records::{Event, Id, Kind, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::at_most;
use crate::{ActingFor, Caller, Error, Limits, Node, Result};

/// A clock may be in the wrong time zone, but one further ahead than this is simply wrong.
const MOST_SECONDS_AHEAD: f64 = 86_400.0;
/// The first event dates an undated article, so with no bound anybody could age one out of lists and retention.
const MOST_PUBLIC_SECONDS_BEHIND: f64 = 86_400.0;
const PLACEMENT_BYTES: usize = 256;

/// Something that a reader did. Events with the same reader, article, kind, time and list are one event.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"reader": "r1", "article": "a-1", "kind": "read"})))]
pub struct NewEvent {
    /// A reader token supplies this. Without one, the event counts only toward the crowd.
    pub reader: Option<Id>,
    /// It need not have arrived yet.
    pub article: Id,
    /// The default is `read`.
    pub kind: Option<Kind>,
    /// The default is now. Send it, so that a retry is recognised as the same event. Only an admin key may
    /// give a time more than a day ago.
    pub time: Option<Timestamp>,
    /// The list that the article was shown in: ours, or any that the caller made.
    pub list: Option<Id>,
    /// The box on the page.
    #[schema(value_type = Option<String>)]
    pub placement: Option<CompactString>,
    /// The time spent reading.
    #[schema(minimum = 0)]
    pub seconds: Option<f32>,
}

/// What became of a batch of events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct EventCounts {
    /// The events in the batch.
    pub received: usize,
    /// Those that were not stored before.
    pub new: usize,
    /// Those that were, and so count for nothing.
    pub duplicates: usize,
}

impl NewEvent {
    /// An event that happens now, with none of the optional details.
    pub fn new(reader: Option<Id>, article: Id, kind: Kind) -> Self {
        Self { reader, article, kind: Some(kind), time: None, list: None, placement: None, seconds: None }
    }

    fn complete(self, caller: &Caller, now: Timestamp) -> Result<Event> {
        let Self { reader, article, kind, time, list, placement, seconds } = self;
        let (reader, kind, time) = (caller.reader(reader)?, kind.unwrap_or_default(), time.unwrap_or(now));
        Ok(Event { reader, article, kind, time, list, placement, seconds })
    }
}

/// What readers do.
pub struct Events {
    node: Arc<Node>,
    limits: Limits,
}

impl Events {
    pub(crate) fn new(node: Arc<Node>, limits: Limits) -> Self {
        Self { node, limits }
    }

    /// Refuses a batch of too many events.
    pub fn admit_batch(&self, caller: &Caller, count: usize) -> Result<()> {
        let limit = if caller.is_admin() { self.limits.events } else { self.limits.public_events };
        at_most(limit, "events a batch", count, None)
    }

    /// Stores events, all or none. They are on disk and count in lists when this returns.
    pub fn add(&self, caller: &Caller, events: Vec<NewEvent>) -> Result<EventCounts> {
        let received = events.len();
        self.admit_batch(caller, received)?;
        let (now, wall, earliest) = (self.node.now(), Timestamp::now(), *self.allowed_times(caller).start());
        let events = events.into_iter().enumerate().map(|(index, event)| {
            let event = event.complete(caller, now)?;
            if event.time < earliest {
                let rule = format!("{} is more than a day ago, which needs an admin key", event.time);
                return Err(Error::invalid("time", rule).at(index));
            }
            check(&event, wall).map_err(|error| error.at(index))?;
            Ok(event)
        });
        let new = self.node.store().add_events(events.collect::<Result<_>>()?)?;
        self.node.catch_up()?;
        Ok(EventCounts { received, new, duplicates: received - new })
    }

    /// The times that the caller's events may have now.
    pub fn allowed_times(&self, caller: &Caller) -> RangeInclusive<Timestamp> {
        let earliest = if caller.is_admin() {
            Timestamp::MIN
        } else {
            self.node.now().plus_seconds(-MOST_PUBLIC_SECONDS_BEHIND)
        };
        earliest..=Timestamp::now().plus_seconds(MOST_SECONDS_AHEAD)
    }

    /// Takes back a reader's events of one kind about one article, as in undoing a dismissal.
    pub fn retract(&self, reader: &ActingFor, article: &Id, kind: Kind) -> Result<()> {
        self.node.write(|writer| Ok(writer.retract_events(reader.id(), article, kind)?)).map(drop)
    }
}

pub(crate) fn check(event: &Event, wall: Timestamp) -> Result<()> {
    if event.time.seconds_since(wall) > MOST_SECONDS_AHEAD {
        return Err(Error::invalid("time", format!("{} is more than a day in the future", event.time)));
    }
    if event.seconds.is_some_and(|seconds| !(0.0..f32::INFINITY).contains(&seconds)) {
        return Err(Error::invalid("seconds", "give a number of seconds, from 0 up"));
    }
    let placement = event.placement.as_ref().map_or(0, CompactString::len);
    at_most(PLACEMENT_BYTES, "bytes", placement, Some("placement"))
}
