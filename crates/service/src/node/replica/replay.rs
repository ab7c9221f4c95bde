use std::sync::mpsc;
use std::thread;

use newsvane_engine::{Engine, Settings};
use newsvane_records::{Curation, Id, Timestamp};
use newsvane_store::{Choice, Position, Store, Update, View};

use super::{Facts, Memory};
use crate::{Clock, Error, Result, choice_kinds};

/// Models learn only from the end of a log, as what they learnt earlier would be outdated by then.
const LEARNING_EVENTS: u64 = 50_000;
const LEARNING_SECONDS: f64 = 7.0 * 86_400.0;
/// A replay covers this many live windows, and at least the month that the console shows. The crowd's
/// counts from before have faded, and readers and older articles are loaded when they are needed.
const WINDOWS: f64 = 2.0;
const LEAST_DAYS: f64 = 32.0;
/// The batches that the reading thread may be ahead by.
const READ_AHEAD: usize = 64;

/// Is told the events done and their total.
pub type Progress<'a> = &'a dyn Fn(u64, u64);

/// Builds an engine, with its models fitted, from the part of the store that can still matter.
pub fn replay(
    store: &Store,
    settings: &Settings,
    clock: Clock,
    progress: Progress,
) -> Result<(Memory, Position)> {
    let view = store.read()?;
    let (position, latest) = (view.position()?, view.latest_event()?);
    let start = start(&view, latest, settings, clock)?;
    let total = view.count_events_since(start)?;
    let skipped = if start == Timestamp::MIN { 0 } else { view.count_events_since(Timestamp::MIN)? - total };
    let learning_from = latest.unwrap_or(Timestamp::MAX).plus_seconds(-LEARNING_SECONDS);
    let mut engine = Engine::new(settings.clone());
    engine.set_learning(false);
    if skipped > 0 {
        engine.skip_the_past();
    }
    let curated = curate(&mut engine, &view)?;
    let memory = Memory::new(engine, Facts::after(skipped), clock);
    thread::scope(|scope| {
        let (sender, updates) = mpsc::sync_channel(READ_AHEAD);
        let reading =
            scope.spawn(move || view.replay(start, |update| sender.send(update).map_err(Error::internal)));
        // For articles that were swept out and are named again. Any edit that it sees early is followed later.
        let articles = store.read()?;
        let mut done = 0;
        for update in updates {
            if let Update::Events(events) = &update {
                done += events.len() as u64;
                let is_recent = events.last().is_some_and(|event| event.time >= learning_from);
                memory.change(|engine| engine.set_learning(is_recent && done + LEARNING_EVENTS > total));
                progress(done, total);
            }
            memory.take(&articles, update, true)?;
        }
        reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    // An article that editors have decided on is live however old it is.
    memory.restore_articles(&store.read()?, curated.iter())?;
    memory.change(|engine| {
        engine.set_learning(true);
        engine.fit_due();
    });
    Ok((memory, position))
}

fn start(view: &View, latest: Option<Timestamp>, settings: &Settings, clock: Clock) -> Result<Timestamp> {
    let end = latest.map_or_else(|| view.start_of_latest_articles(0), Ok)?;
    let end = if clock == Clock::Wall { end.min(Timestamp::now()) } else { end };
    let days = (WINDOWS * settings.live.days).max(LEAST_DAYS);
    Ok(end.plus_seconds(-days * 86_400.0).min(view.start_of_latest_articles(settings.live.min_articles)?))
}

/// Gives the engine the editors' decisions, and returns their articles.
fn curate(engine: &mut Engine, view: &View) -> Result<Vec<Id>> {
    let set = |choice: Choice<Curation>| {
        let article = choice.key.parse().map_err(Error::internal)?;
        engine.set_curation(&article, choice.value);
        Ok(article)
    };
    view.choices(choice_kinds::CURATION)?.into_iter().map(set).collect()
}
