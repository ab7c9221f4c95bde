//! An event as it is sent, and the rules that it is held to.

use std::num::NonZeroU32;

use compact_str::CompactString;
use newsvane_records::{Event, Id, Kind, Timestamp};
use serde::Deserialize;
use utoipa::ToSchema;

use super::identity::id_by_time;
use crate::error::at_most;
use crate::{Caller, Clock, Error, Result};

/// A clock may be in the wrong time zone, but one further out than this is simply wrong.
pub(crate) const MOST_SECONDS_OUT: f64 = 86_400.0;
/// Two clocks that are right may still be this far apart.
pub(crate) const SKEW_SECONDS: f64 = 300.0;
const PLACEMENT_BYTES: usize = 256;

/// Something that a reader did.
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
    /// The default is now. Only an admin key may give a time more than a day ago.
    pub time: Option<Timestamp>,
    /// The list that the article was shown in: ours, or any that the caller made.
    pub list: Option<Id>,
    /// The box on the page.
    #[schema(value_type = Option<String>)]
    pub placement: Option<CompactString>,
    /// The time spent reading.
    #[schema(minimum = 0)]
    pub seconds: Option<f32>,
    /// The article's place in its list, from 1.
    #[schema(value_type = Option<u32>, minimum = 1)]
    pub position: Option<NonZeroU32>,
    /// Your own name for the event. Send this or `time`, so that a retry counts once.
    pub id: Option<Id>,
}

impl NewEvent {
    /// An event that happens now, with none of the optional details.
    pub fn new(reader: Option<Id>, article: Id, kind: Kind) -> Self {
        let kind = Some(kind);
        Self {
            reader,
            article,
            kind,
            time: None,
            list: None,
            placement: None,
            seconds: None,
            position: None,
            id: None,
        }
    }

    pub(super) fn complete(self, caller: &Caller, now: Timestamp, wall: Timestamp) -> Result<Event> {
        let Self { reader, article, kind, time, list, placement, seconds, position, mut id } = self;
        let reader = caller.reader(reader)?;
        if reader.is_none() && time.is_none() && id.is_none() {
            // Nothing marks it as a retry, and others may come in the same millisecond.
            id = Some(getrandom::u64().map_err(Error::internal)?.into());
        }
        // A table cannot tell an empty one from none.
        let placement = placement.filter(|placement| !placement.is_empty());
        let (kind, time) = (kind.unwrap_or_default(), time.unwrap_or(now));
        if !caller.is_admin() && now.seconds_since(time) > MOST_SECONDS_OUT {
            return Err(Error::invalid(
                "time",
                format!("{time} is more than a day ago, which needs an admin key"),
            ));
        }
        let event =
            Event { reader, article, kind, time, list, placement, seconds, position, id, uncounted: false };
        check(&event, wall).map(|()| event)
    }
}

pub(crate) fn check(event: &Event, wall: Timestamp) -> Result<()> {
    if event.time.seconds_since(wall) > MOST_SECONDS_OUT {
        return Err(Error::invalid("time", format!("{} is more than a day in the future", event.time)));
    }
    if event.seconds.is_some_and(|seconds| !(0.0..f32::INFINITY).contains(&seconds)) {
        return Err(Error::invalid("seconds", "give a number of seconds, from 0 up"));
    }
    let placement = event.placement.as_ref().map_or(0, CompactString::len);
    at_most(PLACEMENT_BYTES, "bytes", placement, Some("placement"))
}

/// Dates an event from a fast clock by its arrival, so that a later replay counts it as it was counted at first.
pub(super) fn bring_to_the_present(event: &mut Event, clock: Clock, now: Timestamp) {
    if clock == Clock::Log || event.time <= now {
        return;
    }
    // Also within the skew, where the retry of one that was further ahead may find itself.
    event.id = event.id.take().or_else(|| id_by_time(event, 0));
    if event.time.seconds_since(now) > SKEW_SECONDS {
        event.time = now;
    }
}

/// About how much text storing it takes.
pub(super) fn bytes(event: &Event) -> usize {
    let texts = [
        Some(event.article.as_str()),
        event.list.as_deref(),
        event.id.as_deref(),
        event.placement.as_deref(),
    ];
    texts.into_iter().flatten().map(str::len).sum()
}
