//! Building an engine from the part of the store that can still matter.

use std::sync::mpsc;
use std::thread;

use newsvane_engine::{Learning, Pace, Settings};
use newsvane_records::{Curation, Id, Timestamp};
use newsvane_store::{Choice, Position, Store, View};

use super::Memory;
use super::memory::take_choices;
use super::timeline::{self, Batch};
use crate::events::MOST_SECONDS_OUT;
use crate::node::lookup::{Lookup, Reach};
use crate::{Clock, Error, Result, choice_kinds};

const DAY: f64 = 86_400.0;
/// The rankers learn from the end of the log, as what they learnt earlier would be outdated by then: from its
/// last week, or fewer events than that if it has very many.
const LEARNING_SECONDS: f64 = 7.0 * DAY;
const MOST_LEARNING_EVENTS: usize = 50_000;
/// A quiet site needs a longer time to have enough examples...
const LEAST_LEARNING_EVENTS: usize = 10_000;
/// ...and a busy one more events, as examples are rationed by the hour and a list waits for its clicks.
const LEAST_LEARNING_SECONDS: f64 = 3.0 * 3600.0;
/// A replay covers this many live windows, and at least the month that the console shows. The crowd's
/// counts from before have faded, and readers and older articles are loaded when they are needed.
const WINDOWS: f64 = 2.0;
const LEAST_DAYS: f64 = 32.0;
/// To find enough to learn from, it goes back up to this many.
const MOST_WINDOWS: f64 = 12.0;
/// The groups of batches that the reading thread may be ahead by.
const READ_AHEAD: usize = 2;

/// Is told the events done and their total.
pub type Progress<'a> = &'a dyn Fn(u64, u64);

/// Fills an empty engine and fits its topics and, with `trains`, its rankers. Gives the position to follow from.
pub fn replay(
    store: &Store,
    memory: &Memory,
    clock: Clock,
    trains: bool,
    progress: Progress,
) -> Result<Position> {
    let view = store.read()?;
    let (position, mark) = (view.position()?, view.event_mark()?);
    let Span { start, learning } = Span::of(&view, memory.engine.main().settings(), clock, trains)?;
    let total = view.count_events_since(start)?;
    let skipped = if start == Timestamp::MIN { 0 } else { view.count_events_since(Timestamp::MIN)? - total };

    // The first view goes to the reading thread. Any edit that this one sees early is followed later.
    let lookups = store.read()?;
    let lookup = Lookup::new(Reach::View(&lookups), clock);
    let mut writer = memory.engine.write(&lookup, Pace::InStep);
    let present = clock.present(view.latest_event()?);
    writer.set_present(present);
    // Only a clock that was wrong, then or now, gives a later event.
    let end = present.plus_seconds(MOST_SECONDS_OUT);
    let postponed = postponement(&view, end)?;
    if skipped > 0 || postponed.is_some() {
        writer.skip_the_past();
    }
    take_choices(&mut writer, &view)?;
    let curations = curations(&view)?;
    for (id, _) in curations.iter().filter(|(_, curation)| curation.hidden) {
        writer.curate(id, Curation { hidden: true, ..Curation::default() })?;
    }
    writer.set_learning(Learning::NONE);
    thread::scope(|scope| {
        let (sender, groups) = mpsc::sync_channel(READ_AHEAD);
        let send = move |group| sender.send(group).map_err(Error::internal);
        let reading = scope.spawn(move || timeline::read(&view, start..=end, clock, send));
        let mut done = 0;
        for batch in groups.into_iter().flatten() {
            match batch {
                Batch::Articles(articles) => memory.put(&mut writer, articles, store.faults())?,
                Batch::Events(events) => {
                    done += events.len() as u64;
                    let rankers = events.last().is_some_and(|event| event.time >= learning);
                    writer.set_learning(Learning { rankers, topics: false });
                    memory.count(events, |events| writer.replay(events))?;
                    progress(done, total);
                }
            }
        }
        reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    // Only now can it be told which pins and boosts have lapsed. The others' articles are live however old.
    curations.iter().try_for_each(|(id, curation)| writer.curate(id, *curation))?;
    writer.skip_to(mark.0);
    writer.set_learning(Learning::ALL);
    writer.fit_due();
    let mut facts = memory.facts.lock();
    facts.mark = mark;
    facts.postponed = postponed;
    facts.events += skipped;
    Ok(position)
}

/// Where a replay starts, and where the rankers start to learn.
struct Span {
    start: Timestamp,
    learning: Timestamp,
}

impl Span {
    fn of(view: &View, settings: &Settings, clock: Clock, trains: bool) -> Result<Self> {
        let end = view.latest_event()?.map_or_else(|| view.start_of_latest_articles(0), Ok)?;
        let end = if clock == Clock::Wall { end.min(Timestamp::now()) } else { end };
        let window = settings.live.days * DAY;
        let start = end.plus_seconds(-(WINDOWS * window).max(LEAST_DAYS * DAY));
        let start = start.min(view.start_of_latest_articles(settings.live.min_articles)?);
        if !trains {
            return Ok(Self { start, learning: Timestamp::MAX });
        }
        let learning =
            (end.plus_seconds(-LEARNING_SECONDS).max(view.start_of_latest_events(MOST_LEARNING_EVENTS)?))
                .min(view.start_of_latest_events(LEAST_LEARNING_EVENTS)?)
                .min(end.plus_seconds(-LEAST_LEARNING_SECONDS));
        Ok(Self { start: start.min(learning.max(end.plus_seconds(-MOST_WINDOWS * window))), learning })
    }
}

/// When enough of the events after `end` will be in the past to be worth another replay: all, or an hour's.
fn postponement(view: &View, end: Timestamp) -> Result<Option<Timestamp>> {
    let Some(first) = view.events_since(end.plus_seconds(0.001)).next().transpose()? else { return Ok(None) };
    Ok(view.latest_event()?.map(|last| last.min(first.time.plus_seconds(3600.0))))
}

fn curations(view: &View) -> Result<Vec<(Id, Curation)>> {
    let parse = |choice: Choice<Curation>| Ok((choice.key.parse().map_err(Error::internal)?, choice.value));
    view.choices(choice_kinds::CURATION)?.into_iter().map(parse).collect()
}
