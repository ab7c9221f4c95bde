use std::sync::Arc;

use newsvane_records::{Action, DatedArticle, Event, Id, Kind, Timestamp, Viewer};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::change::Change;
use crate::codes::row_count;
use crate::embeddings::unpack;
use crate::tables::{ChoiceRow, Document, Mark, Number, Tables};
use crate::{Error, EventMark, Failure, Faults, FaultyArticle, Position, Result, Update};

/// The rows fetched at a time.
const ARTICLE_PAGE: usize = 500;
const EVENT_PAGE: usize = 8192;
const CHANGE_PAGE: usize = 1000;

/// A stored decision: a JSON document under a kind and a key.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice<T = Value> {
    /// The sort of choice.
    pub kind: String,
    /// What it is about. For a reader's choice, this is the reader's id.
    pub key: String,
    /// The choice itself.
    pub value: T,
}

/// The store at one moment. Drop it soon, as erasure waits for every open view.
pub struct View {
    pub(crate) tables: Box<dyn Tables>,
    faults: Arc<Faults>,
}

impl View {
    pub(crate) fn new(tables: Box<dyn Tables>, faults: Arc<Faults>) -> Self {
        Self { tables, faults }
    }

    /// The articles that have been found faulty. Those that cannot be read are left out of whatever a view gives.
    pub fn faults(&self) -> &Faults {
        &self.faults
    }

    /// The position of the latest change.
    pub fn position(&self) -> Result<Position> {
        self.tables.last_change(Position::END)
    }

    /// A mark above every event in this view, and at or below every event that is committed later.
    pub fn event_mark(&self) -> Result<EventMark> {
        self.tables.next_event().map(EventMark)
    }

    /// Whether changes that came after `position` have been trimmed from the log.
    pub fn has_trimmed(&self, position: Position) -> Result<bool> {
        Ok(self.tables.last_change(position)? > position)
    }

    /// Hands over what has changed since `position`, and moves that on as each change is taken.
    pub fn follow<E: From<Error>>(
        &self,
        position: &mut Position,
        mut take: impl FnMut(Update) -> Result<(), E>,
    ) -> Result<(), E> {
        // The position may have been trimmed away, or lost with the end of the log in a failover.
        let known = self.tables.last_change(*position)?;
        if known != *position {
            take(Update::Everything)?;
            *position = known;
        }
        loop {
            let changes = self.tables.changes_after(*position, CHANGE_PAGE)?;
            for (at, json) in &changes {
                self.expand(serde_json::from_str(json).map_err(Error::from)?, &mut take)?;
                *position = *at;
            }
            if changes.len() < CHANGE_PAGE {
                return Ok(());
            }
        }
    }

    fn expand<E: From<Error>>(
        &self,
        change: Change,
        take: &mut impl FnMut(Update) -> Result<(), E>,
    ) -> Result<(), E> {
        match change {
            Change::Articles(numbers) => numbers.chunks(ARTICLE_PAGE).try_for_each(|numbers| {
                let documents = self.tables.documents_by_number(numbers)?;
                if documents.len() < numbers.len() {
                    // An erasure has removed the id of one, so there is no telling which was deleted.
                    take(Update::Everything)?;
                }
                let mut articles = Vec::new();
                for document in &documents {
                    if document.json.is_none() {
                        self.faults.clear(&document.id);
                    }
                    match self.parsed(document) {
                        Some(article) => articles.push(article),
                        None => take(Update::ArticleDeleted(document.id.clone()))?,
                    }
                }
                if articles.is_empty() { Ok(()) } else { take(Update::Articles(articles)) }
            }),
            Change::Embeddings(numbers) => take(Update::Embeddings(self.computed_embeddings(&numbers)?)),
            Change::SpaceEntered => take(Update::SpaceEntered),
            Change::SpaceLeft { has_supplied } => take(Update::SpaceLeft { has_supplied }),
            Change::Events(numbers) => {
                let mark = EventMark(numbers.end);
                take(Update::Events(self.tables.events_in(numbers)?))?;
                take(Update::EventsThrough(mark))
            }
            Change::Choice { kind, key } => take(Update::Choice { kind, key }),
            Change::SiteFeeds => take(Update::SiteFeeds),
            Change::ReaderChoice(reader) => take(Update::ReaderChoice(reader)),
            Change::ReaderHistory(reader) => take(Update::ReaderHistory(reader)),
            Change::ReaderGone(reader) => take(Update::ReaderGone(reader)),
            Change::Struck => Ok(()),
            Change::Erased(reader) => take(Update::Erased(reader)),
            Change::Purged => take(Update::Purged),
            Change::Expired(millis) => take(Update::Expired(Timestamp::from_millis(millis))),
            Change::Published(name) => take(Update::Published(name)),
            Change::Everything => take(Update::Everything),
        }
    }

    /// The feeds whose articles a reader, or else anybody, may see.
    pub fn viewer(&self, reader: Option<&Id>) -> Result<Viewer> {
        let own = reader.map(|reader| self.subscriptions(Some(reader))).transpose()?;
        Ok(Viewer { site: self.subscriptions(None)?, own: own.unwrap_or_default() })
    }

    /// Those of these articles that are stored.
    pub fn articles(&self, ids: &[&Id]) -> Result<Vec<DatedArticle>> {
        Ok(self.tables.documents_by_id(ids)?.iter().filter_map(|found| self.parsed(found)).collect())
    }

    /// The stored articles whose ids have these [fingerprints](Id::fingerprint).
    pub fn articles_by_key(&self, fingerprints: &[u64]) -> Result<Vec<DatedArticle>> {
        let fingerprints = Vec::from_iter(fingerprints.iter().map(|key| key.cast_signed()));
        let documents = self.tables.documents_by_fingerprint(&fingerprints)?;
        Ok(documents.iter().filter_map(|found| self.parsed(found)).collect())
    }

    /// Every article, in the order that they became known.
    pub fn all_articles(&self) -> impl Iterator<Item = Result<DatedArticle>> {
        self.entries(Timestamp::MIN).map(|entry| entry.map(|(_, article)| article))
    }

    /// The articles from `time` on, with the time at which a replay hands each over.
    pub fn entries(&self, time: Timestamp) -> impl Iterator<Item = Result<(Timestamp, DatedArticle)>> {
        let marked = |found: &Document| {
            let entry = found.row.entry?;
            Some(((entry, found.row.number), self.parsed(found).map(|article| (entry, article))))
        };
        let page = move |mark| {
            Ok(self.tables.documents_after(mark, ARTICLE_PAGE)?.iter().filter_map(marked).collect())
        };
        paged((time, 0), page).filter_map(Result::transpose)
    }

    /// The events from `time` on, in order of time and then of arrival.
    pub fn events_since(&self, time: Timestamp) -> impl Iterator<Item = Result<Event>> {
        paged((time, 0), |mark| {
            let events = self.tables.events_after(mark, EVENT_PAGE)?;
            Ok(events.into_iter().map(|(number, event)| ((event.time, number), event)).collect())
        })
    }

    /// The time of the latest event.
    pub fn latest_event(&self) -> Result<Option<Timestamp>> {
        self.tables.latest_event()
    }

    /// The time from which a replay hands over at least the latest `count` articles.
    pub fn start_of_latest_articles(&self, count: usize) -> Result<Timestamp> {
        Ok(self.tables.entry_before_latest(count)?.unwrap_or(Timestamp::MIN))
    }

    /// The time from which there are at least the latest `count` events.
    pub fn start_of_latest_events(&self, count: usize) -> Result<Timestamp> {
        Ok(self.tables.time_before_latest(row_count(count))?.unwrap_or(Timestamp::MIN))
    }

    /// The number of events from `time` on. It takes time in proportion.
    pub fn count_events_since(&self, time: Timestamp) -> Result<u64> {
        self.tables.count_events_since(time)
    }

    /// Whether any event, choice or subscription of this reader is stored.
    pub fn knows_reader(&self, id: &Id) -> Result<bool> {
        self.of_reader(id, |reader| self.tables.reader_has_data(reader))
    }

    /// A reader's events, in time order.
    pub fn history(&self, id: &Id) -> Result<Vec<Event>> {
        self.of_reader(id, |reader| self.tables.events_of(reader))
    }

    /// For each reader, their latest `limit` events below a mark, in order of time and then of arrival.
    pub fn histories(&self, readers: &[&Id], before: EventMark, limit: usize) -> Result<Vec<Vec<Action>>> {
        let mut histories = self.tables.last_actions_of_each(readers, before.0, row_count(limit))?;
        histories.iter_mut().for_each(|actions| actions.reverse());
        Ok(histories)
    }

    /// Up to `limit` of a reader's events of one kind, the latest first.
    pub fn last_events(&self, id: &Id, kind: Kind, limit: usize) -> Result<Vec<Event>> {
        self.of_reader(id, |reader| self.tables.last_events_of(reader, kind, limit))
    }

    /// A choice that belongs to no reader.
    pub fn choice<T: DeserializeOwned>(&self, kind: &str, key: &str) -> Result<Option<T>> {
        Ok(self.tables.choice(kind, key)?.as_deref().map(serde_json::from_str).transpose()?)
    }

    /// The choices of one kind, in order of key.
    pub fn choices<T: DeserializeOwned>(&self, kind: &str) -> Result<Vec<Choice<T>>> {
        self.tables.choices(Some(kind))?.into_iter().map(parsed_choice).collect()
    }

    /// Every choice that belongs to no reader.
    pub fn all_choices(&self) -> Result<Vec<Choice>> {
        self.tables.choices(None)?.into_iter().map(parsed_choice).collect()
    }

    /// One reader's choice of this kind.
    pub fn reader_choice<T: DeserializeOwned>(&self, id: &Id, kind: &str) -> Result<Option<T>> {
        let rows = self.of_reader(id, |reader| self.tables.reader_choices(Some(reader)))?;
        let json = rows.iter().find(|(other, ..)| other == kind).map(|(.., json)| json.as_str());
        Ok(json.map(serde_json::from_str).transpose()?)
    }

    /// All of one reader's choices.
    pub fn reader_choices(&self, id: &Id) -> Result<Vec<Choice>> {
        let rows = self.of_reader(id, |reader| self.tables.reader_choices(Some(reader)))?;
        rows.into_iter().map(parsed_choice).collect()
    }

    /// Every choice of every reader.
    pub fn all_reader_choices(&self) -> Result<Vec<Choice>> {
        self.tables.reader_choices(None)?.into_iter().map(parsed_choice).collect()
    }

    /// The fingerprint of every reader who has a choice or a subscription.
    pub fn choosers(&self) -> Result<Vec<u64>> {
        Ok(self.tables.choosers()?.into_iter().map(i64::cast_unsigned).collect())
    }

    /// There is none if it is not stored, or cannot be read.
    pub(crate) fn parsed(
        &self,
        Document { row, id, json, feeds, embedding }: &Document,
    ) -> Option<DatedArticle> {
        let Ok(article) = serde_json::from_str(json.as_deref()?) else {
            self.faults.note(FaultyArticle {
                id: id.clone(),
                feeds: feeds.clone(),
                failure: Failure::Unreadable,
            });
            return None;
        };
        let computed = embedding.as_deref().and_then(unpack);
        Some(DatedArticle { article, first_seen: row.first_seen, feeds: feeds.clone(), computed })
    }

    fn of_reader<T: Default>(&self, id: &Id, query: impl FnOnce(Number) -> Result<T>) -> Result<T> {
        Ok(self.tables.reader_number(id)?.map(query).transpose()?.unwrap_or_default())
    }
}

fn parsed_choice<T: DeserializeOwned>((kind, key, json): ChoiceRow) -> Result<Choice<T>> {
    Ok(Choice { kind, key, value: serde_json::from_str(&json)? })
}

/// The items of page after page, each fetched from the mark of the last item before it.
fn paged<T>(from: Mark, fetch: impl Fn(Mark) -> Result<Vec<(Mark, T)>>) -> impl Iterator<Item = Result<T>> {
    let (mut next, mut page) = (Some(from), Vec::new().into_iter());
    std::iter::from_fn(move || {
        if page.len() == 0 {
            let items = match fetch(next.take()?) {
                Ok(items) => items,
                Err(error) => return Some(Err(error)),
            };
            next = items.last().map(|(mark, _)| *mark);
            page = items.into_iter();
        }
        page.next().map(|(_, item)| Ok(item))
    })
}
