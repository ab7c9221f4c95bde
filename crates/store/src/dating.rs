//! Which times date an article that its publisher did not.
//!
//! The first event that names it does, unless that event's clock was wrong. A date never moves forward again, so a
//! time that nothing else bears out is passed over.

use foldhash::HashSet;
use newsvane_records::{Event, Id, Quartiles, Timestamp};

use crate::Result;

/// An event this far behind the store's latest is late.
const LATE_SECONDS: f64 = 3600.0;
/// Late events are a back-fill, and not one device's mistake, if they come from this many readers or are this many.
const BACK_FILL_READERS: usize = 3;
const BACK_FILL_EVENTS: usize = 100;
/// An article that is published this long after it became known is not replayed before then.
const EARLY_SECONDS: f64 = 86_400.0;

/// What a batch of events says of when its articles became known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dating {
    /// The events' own times are believed, apart from outliers.
    ByEvents,
    /// Anybody could have sent them, so they show only that their articles were known by this time.
    ByArrival(Timestamp),
}

impl Dating {
    /// For each event, the time by which it shows its article to have been known, which may be the end of time.
    pub(crate) fn sightings(
        self,
        events: &[Event],
        store_latest: impl FnOnce() -> Result<Option<Timestamp>>,
    ) -> Result<impl Iterator<Item = (&Id, Timestamp)>> {
        let believed_from = match self {
            Self::ByEvents => believed_from(events, store_latest)?,
            Self::ByArrival(_) => Timestamp::MAX,
        };
        Ok(events.iter().map(move |event| match self {
            Self::ByArrival(arrival) => (&event.article, arrival),
            Self::ByEvents if event.time >= believed_from => (&event.article, event.time),
            Self::ByEvents => (&event.article, Timestamp::MAX),
        }))
    }
}

fn believed_from(
    events: &[Event],
    store_latest: impl FnOnce() -> Result<Option<Timestamp>>,
) -> Result<Timestamp> {
    let (now, times) = (Timestamp::now(), || events.iter().map(|event| event.time));
    if times().all(|time| now.seconds_since(time) <= LATE_SECONDS) {
        return Ok(Timestamp::MIN);
    }
    // Zero is what a clock says that was never set.
    let after_zero = Timestamp::from_millis(1);
    let fence = Quartiles::of(times().collect()).map_or(after_zero, |middle| *middle.fences().start());
    let fence = fence.max(after_zero);
    let Some(latest) = store_latest()? else { return Ok(fence) };
    let late = fence..latest.min(now).plus_seconds(-LATE_SECONDS);
    let late_events =
        Vec::from_iter(events.iter().filter(|event| late.contains(&event.time)).take(BACK_FILL_EVENTS));
    let readers = HashSet::from_iter(late_events.iter().map(|event| &event.reader));
    let is_back_fill = readers.len() >= BACK_FILL_READERS || late_events.len() == BACK_FILL_EVENTS;
    Ok(if is_back_fill { fence } else { fence.max(late.end) })
}

/// When a replay hands over an article: as it became known or, if it was embargoed or published again long after
/// that, at its date. Otherwise a replay of recent weeks would leave out an article that is new.
pub(crate) fn entry(first_seen: Timestamp, date: Timestamp) -> Timestamp {
    if date.seconds_since(first_seen) > EARLY_SECONDS { date } else { date.min(first_seen) }
}
