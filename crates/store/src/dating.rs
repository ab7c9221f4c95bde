//! Which times date an article that its publisher did not.
//!
//! The first event that names it does, unless that event's clock was wrong. A date never moves forward again, so a
//! time that nothing else bears out is passed over.

use std::ops::RangeInclusive;

use foldhash::HashSet;
use newsvane_records::{Event, Id, Quartiles, Timestamp};

use crate::Result;

/// An event this far behind the store's latest is late.
const LATE_SECONDS: f64 = 3600.0;
/// Late events are a back-fill, and not one device's mistake, if so many readers have events around that time.
const BACK_FILL_READERS: usize = 3;
/// Or if there are so many that name no reader.
const BACK_FILL_ANONYMOUS_EVENTS: usize = 100;
/// Two late events are around the same time if they are no further apart than this share of their lateness.
const AROUND: f64 = 0.25;
/// A clock that was never set counts from zero, so many devices may agree on a time in this first year.
const UNSET_MILLIS: i64 = 365 * 86_400_000;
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
        let believed = match self {
            Self::ByEvents => believed_periods(events, store_latest)?,
            Self::ByArrival(_) => Vec::new(),
        };
        Ok(events.iter().map(move |event| match self {
            Self::ByArrival(arrival) => (&event.article, arrival),
            Self::ByEvents if believed.iter().any(|period| period.contains(&event.time)) => {
                (&event.article, event.time)
            }
            Self::ByEvents => (&event.article, Timestamp::MAX),
        }))
    }
}

fn believed_periods(
    events: &[Event],
    store_latest: impl FnOnce() -> Result<Option<Timestamp>>,
) -> Result<Vec<RangeInclusive<Timestamp>>> {
    let (now, times) = (Timestamp::now(), || events.iter().map(|event| event.time));
    if times().all(|time| now.seconds_since(time) <= LATE_SECONDS) {
        return Ok(vec![Timestamp::MIN..=Timestamp::MAX]);
    }
    let latest = store_latest()?.map(|latest| latest.min(now));
    // A log may count its time from zero, but not beside one that has real dates.
    let has_real_dates = latest.is_some_and(|latest| latest.millis() > 10 * UNSET_MILLIS);
    let set = Timestamp::from_millis(if has_real_dates { UNSET_MILLIS } else { 1 });
    let fence = Quartiles::of(times().collect()).map_or(set, |middle| set.max(*middle.fences().start()));
    let Some(latest) = latest else { return Ok(vec![fence..=Timestamp::MAX]) };

    let late = fence..latest.plus_seconds(-LATE_SECONDS);
    let mut late_events = Vec::from_iter(events.iter().filter(|event| late.contains(&event.time)));
    late_events.sort_unstable_by_key(|event| event.time);
    let runs = late_events.chunk_by(|earlier, later| {
        later.time.seconds_since(earlier.time)
            <= LATE_SECONDS.max(AROUND * latest.seconds_since(earlier.time))
    });
    let back_fills = runs.filter(|run| is_back_fill(run)).map(|run| run[0].time..=run[run.len() - 1].time);
    Ok(back_fills.chain([fence.max(late.end)..=Timestamp::MAX]).collect())
}

/// One reader's events bear nothing out, however many: a device with a wrong clock is shown the whole front page.
fn is_back_fill(events: &[&Event]) -> bool {
    let readers = HashSet::from_iter(events.iter().map(|event| &event.reader));
    let anonymous = events.iter().filter(|event| event.reader.is_none()).count();
    readers.len() >= BACK_FILL_READERS || anonymous >= BACK_FILL_ANONYMOUS_EVENTS
}

/// When a replay hands over an article: as it became known or, if it was embargoed or published again long after
/// that, at its date. Otherwise a replay of recent weeks would leave out an article that is new.
pub(crate) fn entry(first_seen: Timestamp, date: Timestamp) -> Timestamp {
    if date.seconds_since(first_seen) > EARLY_SECONDS { date } else { date.min(first_seen) }
}
