use std::sync::mpsc;
use std::thread;

use newsvane_engine::{Engine, Settings};
use newsvane_records::{Curation, Timestamp};
use newsvane_store::{Position, Store, Update, View};

use super::{Facts, Memory};
use crate::{Clock, Error, Result, kinds};

/// Models learn only from the end of a log, as what they learnt earlier would be outdated by then.
const LEARNING_EVENTS: u64 = 50_000;
const LEARNING_SECONDS: f64 = 7.0 * 86_400.0;
/// The batches that the reading thread may be ahead by.
const READ_AHEAD: usize = 64;

/// Is told the events done and their total.
pub type Progress<'a> = &'a dyn Fn(u64, u64);

/// Builds an engine, with its models fitted, from the whole store.
pub fn replay(
    store: &Store,
    settings: &Settings,
    clock: Clock,
    progress: Progress,
) -> Result<(Memory, Position)> {
    let view = store.read()?;
    let (position, total) = (view.position()?, view.event_count()?);
    let learning_from = view.latest_event()?.unwrap_or(Timestamp::MAX).plus_seconds(-LEARNING_SECONDS);
    let memory = Memory::new(curated_engine(&view, settings)?, Facts::default(), clock);
    thread::scope(|scope| {
        let (sender, updates) = mpsc::sync_channel(READ_AHEAD);
        let reading = scope.spawn(move || view.replay(|update| sender.send(update).map_err(Error::internal)));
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
    memory.change(|engine| {
        engine.set_learning(true);
        engine.fit_due();
    });
    Ok((memory, position))
}

fn curated_engine(view: &View, settings: &Settings) -> Result<Engine> {
    let mut engine = Engine::new(settings.clone());
    engine.set_learning(false);
    for choice in view.choices::<Curation>(kinds::CURATION)? {
        engine.set_curation(&choice.key.parse().map_err(Error::internal)?, choice.value);
    }
    Ok(engine)
}
