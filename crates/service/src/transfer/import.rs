use std::sync::mpsc;
use std::{mem, thread};

use newsvane_ingest::{Place, Record, Source, Summary};
use newsvane_records::{Id, Timestamp};
use newsvane_store::{Bulk, Writer};

use super::{Keys, Transfer, choices};
use crate::articles::{check_size, was_deleted};
use crate::{Admin, Error, Fault, Limits, Result, events};

/// The events read before they are written. An article counts as [`ARTICLE_WEIGHT`] of them.
const BATCH: usize = 50_000;
const ARTICLE_WEIGHT: usize = 50;

/// Followers take this many events in their stride. More, or any that are this late, call for a replay.
const FOLLOWED_EVENTS: usize = 100_000;
const FOLLOWED_LATENESS_SECONDS: f64 = 3600.0;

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
    /// The keys and secrets left out.
    pub omitted_keys: usize,
    /// The time of the latest event in the files.
    pub latest_event: Option<Timestamp>,
}

impl Transfer {
    /// Stores all of a source's records or, if it fails or is interrupted, none.
    ///
    /// `progress` is called now and then. Other writes wait until the import ends.
    pub fn import(&self, _: &Admin, source: &Source, keys: Keys, progress: impl Fn()) -> Result<Imported> {
        self.node.write(|writer| {
            let mut import = Import::new(writer, keys)?;
            let (read, new_events) = writer.in_bulk(|bulk| {
                thread::scope(|scope| {
                    let (sender, batches) = mpsc::sync_channel(1);
                    let reading = scope.spawn(move || read_in_batches(source, &self.limits, &sender));
                    for batch in batches {
                        import.write(bulk, batch)?;
                        progress();
                    }
                    reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
            })?;
            import.finish(writer, read, new_events)
        })
    }
}

fn read_in_batches(
    source: &Source,
    limits: &Limits,
    sender: &mpsc::SyncSender<Vec<Record>>,
) -> Result<Summary> {
    let (mut batch, mut weight, wall) = (Vec::new(), 0, Timestamp::now());
    let summary = source.read_with_places(|record, place| {
        check(&record, limits, wall, place)?;
        weight += if matches!(record, Record::Article { .. }) { ARTICLE_WEIGHT } else { 1 };
        batch.push(record);
        if weight >= BATCH {
            weight = 0;
            sender.send(mem::take(&mut batch)).map_err(Error::internal)?;
        }
        Ok::<_, Error>(())
    })?;
    sender.send(batch).map_err(Error::internal)?;
    Ok(summary)
}

struct Import {
    keys: Keys,
    began: Timestamp,
    /// The store's latest event before the import.
    store_latest: Option<Timestamp>,
    /// The articles whose arrival is the log's latest time, which is known only at the end.
    undated: Vec<Id>,
    latest_published: Option<Timestamp>,
    earliest_event: Timestamp,
    outcome: Imported,
}

impl Import {
    fn new(writer: &Writer, keys: Keys) -> Result<Self> {
        Ok(Self {
            store_latest: writer.latest_event()?,
            keys,
            began: Timestamp::now(),
            undated: Vec::new(),
            latest_published: None,
            earliest_event: Timestamp::MAX,
            outcome: Imported::default(),
        })
    }

    fn write(&mut self, bulk: &mut Bulk, batch: Vec<Record>) -> Result<()> {
        let (mut arrivals, mut events, mut states) = (Vec::new(), Vec::new(), Vec::new());
        for record in batch {
            match record {
                Record::Article { article, .. } if was_deleted(bulk, &article.id)? => {
                    self.outcome.deleted_articles += 1;
                }
                Record::Article { article, first_seen } => {
                    self.latest_published = self.latest_published.max(article.published);
                    self.undated.extend(first_seen.is_none().then(|| article.id.clone()));
                    arrivals.push((article, first_seen.unwrap_or(self.began).min(self.began)));
                }
                Record::Event(event) => {
                    self.outcome.latest_event = self.outcome.latest_event.max(Some(event.time));
                    self.earliest_event = self.earliest_event.min(event.time);
                    events.push(event);
                }
                Record::State(state) if self.keys.admits(&state.kind) => states.push(state),
                Record::State(_) => self.outcome.omitted_keys += 1,
                Record::Judgement(_) | Record::Labels(_) => {}
            }
        }
        self.outcome.new_articles += bulk.put_articles(&arrivals)?;
        bulk.load_events(&events)?;
        states.iter().try_for_each(|state| choices::import(bulk, state))
    }

    fn finish(self, writer: &mut Writer, read: Summary, new_events: usize) -> Result<Imported> {
        // Articles that come with no times at all are taken to belong with what is stored.
        if let Some(arrival) = self.outcome.latest_event.or(self.latest_published).or(self.store_latest) {
            self.undated.chunks(BATCH).try_for_each(|ids| writer.backdate_articles(ids, arrival))?;
        }
        let lateness = self.store_latest.map_or(f64::MAX, |latest| latest.seconds_since(self.earliest_event));
        if new_events > FOLLOWED_EVENTS || (new_events > 0 && lateness > FOLLOWED_LATENESS_SECONDS) {
            writer.call_for_replay();
        }
        Ok(Imported { read, new_events, ..self.outcome })
    }
}

/// Holds a record to the same rules as one that comes by HTTP.
fn check(record: &Record, limits: &Limits, wall: Timestamp, place: Option<Place>) -> Result<()> {
    let (checked, id) = match record {
        Record::Article { article, .. } => (check_size(article, limits), article.id.as_str()),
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
