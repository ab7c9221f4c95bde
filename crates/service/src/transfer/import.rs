use newsvane_ingest::{Record, Source, Summary};
use newsvane_records::Timestamp;
use newsvane_store::SERVING;

use super::loading::Loader;
use super::reading::{BatchSize, in_batches};
use super::span::Span;
use super::{Keys, Transfer};
use crate::articles::EmbeddingLength;
use crate::pacing::giving_way;
use crate::{Admin, Error, Result, choice_kinds};

const LARGE: BatchSize = BatchSize { events: 50_000, others: 1000 };
/// Few enough that a server's write which comes behind them waits only for milliseconds.
const SMALL: BatchSize = BatchSize { events: 1000, others: 100 };

/// Followers take this many events and articles in their stride. More call for a replay.
const FOLLOWED_EVENTS: u64 = 100_000;
const FOLLOWED_ARTICLES: u64 = 20_000;

/// What an import did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Imported {
    /// What the files held.
    pub read: Summary,
    /// The articles that were not stored before.
    pub new_articles: usize,
    /// The events that were not stored before.
    pub new_events: usize,
    /// The articles left out because they had been deleted.
    pub deleted_articles: usize,
    /// The articles that named the feeds that carry them, and are only for those feeds' subscribers.
    pub feeds_articles: usize,
    /// The keys and secrets left out.
    pub omitted_keys: usize,
    /// The time of the latest event in the files.
    pub latest_event: Option<Timestamp>,
}

impl Transfer {
    /// Stores a source's records, and calls `progress` now and then. Bad input changes nothing.
    ///
    /// With no server on the store this is one transaction. Beside a server it is many, and if it fails between
    /// them, with [`Error::Incomplete`], running it again completes it.
    pub fn import(&self, _: &Admin, source: &Source, keys: Keys, progress: impl Fn()) -> Result<Imported> {
        if self.node.store().is_attended(SERVING)? {
            self.import_in_steps(source, Loader::new(keys), progress)
        } else {
            self.import_at_once(source, Loader::new(keys), progress)
        }
    }

    fn import_at_once(&self, source: &Source, mut loader: Loader, progress: impl Fn()) -> Result<Imported> {
        self.node.write(|writer| {
            let (store_latest, mut span, mut undated) = (writer.latest_event()?, Span::default(), Vec::new());
            let length = EmbeddingLength::of(writer)?;
            let (read, new_events) = writer.in_bulk(|bulk| {
                in_batches(source, &self.limits, length, LARGE, |batch| {
                    span.cover(&batch);
                    undated.extend(loader.write(bulk, batch)?);
                    progress();
                    Ok(())
                })
            })?;
            if let Some(arrival) = span.default_arrival(store_latest) {
                undated.chunks(LARGE.events).try_for_each(|ids| writer.backdate_articles(ids, arrival))?;
            }
            if new_events as u64 > FOLLOWED_EVENTS || (new_events > 0 && span.is_late(store_latest)) {
                writer.call_for_replay();
            }
            Ok(Imported { read, new_events, latest_event: span.latest_event(), ..loader.outcome })
        })
    }

    fn import_in_steps(&self, source: &Source, mut loader: Loader, progress: impl Fn()) -> Result<Imported> {
        let (mut span, mut experiments) = (Span::default(), Vec::new());
        let length = EmbeddingLength::of(&self.node.read()?)?;
        let read = in_batches(source, &self.limits, length, LARGE, |batch| {
            span.cover(&batch);
            experiments.extend(batch.into_iter().filter_map(|record| match record {
                Record::State(state) if state.kind == choice_kinds::EXPERIMENT => Some(state),
                _ => None,
            }));
            progress();
            Ok(())
        })?;
        // Only an experiment can be refused for what the store holds, so those go first.
        self.node.write(|writer| loader.put_choices(writer, &experiments))?;

        let store_latest = self.node.read()?.latest_event()?;
        loader.default_arrival = span.default_arrival(store_latest).unwrap_or(loader.default_arrival);
        loader.is_withheld = read.events > FOLLOWED_EVENTS || read.articles > FOLLOWED_ARTICLES;
        let written = self.write_in_steps(source, &mut loader, progress);
        // Even after a failure, and even if nothing was new: an earlier run may have been cut short before this.
        let replayed = if loader.is_withheld || (loader.outcome.new_events > 0 && span.is_late(store_latest))
        {
            self.node.write(|writer| {
                writer.call_for_replay();
                Ok(())
            })
        } else {
            Ok(())
        };
        written.and(replayed).map_err(|cause| Error::Incomplete(cause.into()))?;
        Ok(Imported { read, latest_event: span.latest_event(), ..loader.outcome })
    }

    fn write_in_steps(&self, source: &Source, loader: &mut Loader, progress: impl Fn()) -> Result<Summary> {
        let length = EmbeddingLength::of(&self.node.read()?)?;
        in_batches(source, &self.limits, length, SMALL, |mut batch| {
            batch.retain(
                |record| !matches!(record, Record::State(state) if state.kind == choice_kinds::EXPERIMENT),
            );
            let write = || self.node.write(|writer| writer.in_bulk(|bulk| loader.write(bulk, batch)));
            let (_, new_events) = giving_way(write)?;
            loader.outcome.new_events += new_events;
            progress();
            Ok(())
        })
    }
}
