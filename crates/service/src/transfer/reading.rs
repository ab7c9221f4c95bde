//! A source's records, checked and in batches.

use std::sync::mpsc::{self, SyncSender};
use std::{mem, thread};

use newsvane_ingest::{Place, Provenance, Record, Source, Summary};
use newsvane_records::{Article, Timestamp};

use super::choices;
use crate::articles::{EmbeddingLength, check_size};
use crate::{Error, Fault, Limits, Result, events};

/// A batch is full once its articles take this much memory, however few they are.
const BATCH_BYTES: usize = 32 << 20;

/// A batch is full with this many events, or this many other records.
#[derive(Clone, Copy)]
pub struct BatchSize {
    pub events: usize,
    pub others: usize,
}

/// Hands batches to `take`, while another thread reads the next.
pub fn in_batches(
    source: &Source,
    limits: &Limits,
    length: EmbeddingLength,
    size: BatchSize,
    take: impl FnMut(Vec<Record>) -> Result<()>,
) -> Result<Summary> {
    thread::scope(|scope| {
        let (sender, batches) = mpsc::sync_channel(1);
        let reading = scope.spawn(move || read(source, limits, length, size, &sender));
        batches.into_iter().try_for_each(take)?;
        reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn read(
    source: &Source,
    limits: &Limits,
    mut length: EmbeddingLength,
    size: BatchSize,
    sender: &SyncSender<Vec<Record>>,
) -> Result<Summary> {
    let (mut batch, mut events, mut bytes, wall) = (Vec::new(), 0, 0, Timestamp::now());
    let summary = source.read_with_places(|record, place| {
        check(&record, limits, &mut length, wall, place)?;
        events += usize::from(matches!(record, Record::Event(_)));
        if let Record::Article { article, .. } = &record {
            bytes += article.bytes();
        }
        batch.push(record);
        if events == size.events || batch.len() - events == size.others || bytes >= BATCH_BYTES {
            (events, bytes) = (0, 0);
            sender.send(mem::take(&mut batch)).map_err(Error::internal)?;
        }
        Ok::<_, Error>(())
    })?;
    sender.send(batch).map_err(Error::internal)?;
    Ok(summary)
}

/// Holds a record to the same rules as one that comes by HTTP.
fn check(
    record: &Record,
    limits: &Limits,
    length: &mut EmbeddingLength,
    wall: Timestamp,
    place: Option<Place>,
) -> Result<()> {
    let (checked, id) = match record {
        Record::Article { article, provenance } => (
            check_article(article, *provenance, limits).and_then(|()| length.check(article)),
            article.id.as_str(),
        ),
        Record::Event(event) => (events::check(event, wall), event.article.as_str()),
        Record::State(state) => (choices::check(state), state.key.as_str()),
        Record::Judgement(_) | Record::Labels(_) => return Ok(()),
    };
    let Err(Error::Invalid(fault) | Error::TooLarge(fault)) = checked else { return checked };
    let place = match place {
        Some(Place { file, line }) => format!("{}, line {line}", file.display()),
        None => format!("the record for {id:?}"),
    };
    let message = format!("{place}, field {:?}: {}", fault.field.unwrap_or_default(), fault.message);
    Err(Error::Invalid(Fault { message, ..Fault::default() }))
}

/// The addresses of an article's feeds are added by an export and taken out again, so they do not count.
fn check_article(article: &Article, provenance: Provenance, limits: &Limits) -> Result<()> {
    let checked = check_size(article, limits);
    if checked.is_ok() || provenance.publishers_own {
        return checked;
    }
    let mut stored = article.clone();
    stored.take_feed_addresses();
    check_size(&stored, limits)
}
