use std::collections::BTreeMap;
use std::ops::Deref;

use foldhash::{HashMap, HashMapExt};
use newsvane_records::{Article, Event, Id, Kind, Timestamp};
use serde::Serialize;

use crate::change::Change;
use crate::dating::{self, Dating};
use crate::embeddings::Edit;
use crate::tables::{ArticleRow, EventRow, NOBODY, Number, Tables};
use crate::{Result, Subscription, View};

/// An article and the time at which it came.
pub type Arrival = (Article, Timestamp);

/// A transaction. It reads as a [`View`] that includes its own writes.
pub struct Writer {
    view: View,
    /// Changes that the articles must not come before, and that are never withheld.
    first: Vec<Change>,
    /// The articles written, whose change goes first so that events find their articles.
    articles: Vec<Number>,
    changes: Vec<Change>,
}

impl Deref for Writer {
    type Target = View;

    fn deref(&self) -> &View {
        &self.view
    }
}

impl Writer {
    pub(crate) fn new(view: View) -> Self {
        Self { view, first: Vec::new(), articles: Vec::new(), changes: Vec::new() }
    }

    pub(crate) fn commit(mut self) -> Result<()> {
        self.articles.sort_unstable();
        self.articles.dedup();
        let articles = (!self.articles.is_empty()).then_some(Change::Articles(self.articles));
        let changes = self.first.iter().chain(&articles).chain(&self.changes).map(serde_json::to_string);
        self.view.tables.append_changes(&changes.collect::<Result<Vec<_>, _>>()?)?;
        self.view.tables.commit()
    }

    pub(crate) fn tables(&self) -> &dyn Tables {
        &*self.view.tables
    }

    /// Adds or replaces articles, and counts those that were not stored. The last copy of an id wins.
    ///
    /// An article that is stored just so already is not written, and followers hear nothing of it. The feeds
    /// that carry an article stay as they are.
    pub fn put_articles(&mut self, arrivals: &[Arrival]) -> Result<usize> {
        let (seen, slots) = earliest(arrivals.iter().map(|(article, time)| (&article.id, *time)));
        let last_copies = BTreeMap::from_iter(slots.into_iter().zip(arrivals));
        let rows = self.tables().intern_articles(&seen)?;
        let stored = Vec::from_iter(rows.iter().filter(|row| row.entry.is_some()).map(|row| row.number));
        let held = self.tables().documents_by_number(&stored)?;
        let held: HashMap<_, _> =
            held.into_iter().filter_map(|held| Some((held.row.number, held.json?))).collect();

        let (mut documents, mut edits, mut changed) = (Vec::new(), Vec::new(), Vec::new());
        for (slot, (article, _)) in last_copies {
            let (row, json) = (rows[slot], serde_json::to_string(article)?);
            let first_seen = row.first_seen.min(seen[slot].1);
            let entry = Some(dating::entry(first_seen, article.published.unwrap_or(first_seen)));
            let dated = ArticleRow { first_seen, entry, ..row };
            let held = held.get(&row.number).map(String::as_str);
            let is_edited = held != Some(&json);
            if is_edited {
                edits.push(Edit { number: row.number, article, held });
                documents.push((row.number, Some(json)));
            }
            if is_edited || dated != row {
                changed.push(dated);
            }
        }
        self.tables().set_documents(&documents)?;
        self.update_articles(&changed)?;
        self.revise_embeddings(&edits)?;
        Ok(rows.len() - stored.len())
    }

    /// Moves back to `time` the first sighting of those of these articles that were first seen later.
    pub fn backdate_articles(&mut self, ids: &[Id], time: Timestamp) -> Result<()> {
        self.sight(&earliest(ids.iter().map(|id| (id, time))).0).map(drop)
    }

    /// Deletes articles, and counts those that were stored. Their events stay.
    pub fn delete_articles(&mut self, ids: &[&Id]) -> Result<usize> {
        let stored = self.tables().documents_by_id(ids)?.into_iter().filter(|found| found.json.is_some());
        let rows: Vec<_> = stored.map(|found| ArticleRow { entry: None, ..found.row }).collect();
        self.tables().set_documents(&Vec::from_iter(rows.iter().map(|row| (row.number, None))))?;
        self.tables().update_articles(&rows)?;
        self.delete_embeddings(&Vec::from_iter(rows.iter().map(|row| row.number)))?;
        self.articles.extend(rows.iter().map(|row| row.number));
        Ok(rows.len())
    }

    /// Adds events and counts those that were new.
    pub fn add_events(&mut self, events: &[Event], dating: Dating) -> Result<usize> {
        let sightings = dating.sightings(events, || self.latest_event())?.collect();
        self.add_events_of(events, sightings, &mut HashMap::new())
    }

    /// The same, given what each says of its article's age, and the numbers of some readers, to which it adds the others.
    pub(crate) fn add_events_of(
        &mut self,
        events: &[Event],
        sightings: Vec<(&Id, Timestamp)>,
        readers: &mut HashMap<Id, Number>,
    ) -> Result<usize> {
        let (seen, article_slots) = earliest(sightings.into_iter());
        let articles = self.sight(&seen)?;
        let named = events.iter().filter_map(|event| Some((event.reader.as_ref()?, event.time)));
        let (unknown, _) = earliest(named.filter(|(reader, _)| !readers.contains_key(*reader)));
        let unknown = Vec::from_iter(unknown.into_iter().map(|(reader, _)| reader));
        let numbers = self.tables().intern_readers(&unknown)?;
        readers.extend(unknown.into_iter().cloned().zip(numbers));
        let rows = events.iter().zip(article_slots).map(|(event, slot)| EventRow {
            reader: event.reader.as_ref().map_or(NOBODY, |reader| readers[reader]),
            article: articles[slot].number,
            event,
        });
        let (new, numbers) = self.tables().insert_events(&Vec::from_iter(rows))?;
        match self.changes.last_mut() {
            _ if new == 0 => {}
            Some(Change::Events(earlier)) if earlier.end == numbers.start => earlier.end = numbers.end,
            _ => self.changes.push(Change::Events(numbers)),
        }
        Ok(new)
    }

    /// Notes that distinct articles were known at these times, and gives their rows as they were.
    fn sight(&mut self, seen: &[(&Id, Timestamp)]) -> Result<Vec<ArticleRow>> {
        let rows = self.tables().intern_articles(seen)?;
        let earlier = rows.iter().zip(seen).filter(|(row, (_, time))| *time < row.first_seen);
        let backdated = earlier.map(|(row, &(_, time))| {
            // An entry that differs from the first sighting is the publisher's date.
            let date = |entry| if entry == row.first_seen { time } else { entry };
            ArticleRow {
                first_seen: time,
                entry: row.entry.map(|entry| dating::entry(time, date(entry))),
                ..*row
            }
        });
        self.update_articles(&Vec::from_iter(backdated))?;
        Ok(rows)
    }

    fn update_articles(&mut self, rows: &[ArticleRow]) -> Result<()> {
        self.articles.extend(rows.iter().filter(|row| row.entry.is_some()).map(|row| row.number));
        self.tables().update_articles(rows)
    }

    /// Takes back a reader's events of one kind about one article, and counts them.
    pub fn retract_events(&mut self, reader: &Id, article: &Id, kind: Kind) -> Result<usize> {
        let found = self.tables().documents_by_id(&[article])?.pop();
        let (Some(number), Some(article)) = (self.tables().reader_number(reader)?, found) else {
            return Ok(0);
        };
        let deleted = self.tables().delete_events(number, article.row.number, kind)?;
        self.changes.extend((deleted > 0).then(|| Change::ReaderHistory(reader.fingerprint())));
        Ok(deleted)
    }

    /// Deletes up to `limit` events from before `time`, with the readers who have nothing left. Counts the events.
    pub fn delete_events_before(&mut self, time: Timestamp, limit: usize) -> Result<usize> {
        let mut readers = self.tables().delete_events_before(time, limit)?;
        let deleted = readers.len();
        self.changes.extend((deleted > 0).then(|| Change::Expired(time.millis())));
        readers.sort_unstable();
        readers.dedup();
        for reader in readers.into_iter().filter(|&reader| reader != NOBODY) {
            if !self.tables().reader_has_data(reader)? {
                self.tables().delete_reader(reader)?;
            }
        }
        Ok(deleted)
    }

    /// Gives `to` the events of `from`, with the choices of any kind and the subscriptions that `to` lacks.
    /// Then `from` is unknown.
    ///
    /// Counts the events moved.
    pub fn merge_readers(&mut self, from: &Id, to: &Id) -> Result<usize> {
        let Some(source) = self.tables().reader_number(from)?.filter(|_| from != to) else { return Ok(0) };
        let target = self.tables().intern_readers(&[to])?[0];
        let moved = self.tables().move_events(source, target)?;
        let kept = self.tables().reader_choices(Some(target))?;
        for (kind, _, json) in self.tables().reader_choices(Some(source))? {
            if kept.iter().all(|(kept, ..)| *kept != kind) {
                self.tables().set_reader_choice(target, &kind, Some(&json))?;
            }
        }
        for Subscription { feed, title, folder } in self.subscription_details(Some(from))? {
            self.subscribe(Some(to), &feed.address, title.as_deref(), folder.as_deref())?;
        }
        self.changes.push(Change::ReaderHistory(to.fingerprint()));
        self.unsubscribe_from_all(from)?;
        self.pass_on_abandoned_feeds(from, to)?;
        self.changes.push(Change::ReaderGone(from.fingerprint()));
        self.tables().delete_reader(source)?;
        Ok(moved)
    }

    /// Stores a choice that belongs to no reader.
    pub fn set_choice(&mut self, kind: &str, key: &str, value: &impl Serialize) -> Result<()> {
        self.change_choice(kind, key, Some(&serde_json::to_string(value)?))
    }

    /// Takes back a choice that belongs to no reader, and says whether it had been made.
    pub fn delete_choice(&mut self, kind: &str, key: &str) -> Result<bool> {
        let made = self.tables().choice(kind, key)?.is_some();
        if made {
            self.change_choice(kind, key, None)?;
        }
        Ok(made)
    }

    fn change_choice(&mut self, kind: &str, key: &str, json: Option<&str>) -> Result<()> {
        self.changes.push(Change::Choice { kind: kind.into(), key: key.into() });
        self.tables().set_choice(kind, key, json)
    }

    /// Stores or takes back a reader's choice. It is merged and erased with the reader.
    pub fn set_reader_choice(&mut self, id: &Id, kind: &str, value: Option<&impl Serialize>) -> Result<()> {
        let json = value.map(serde_json::to_string).transpose()?;
        let reader = self.tables().intern_readers(&[id])?[0];
        self.changes.push(Change::ReaderChoice(id.fingerprint()));
        self.tables().set_reader_choice(reader, kind, json.as_deref())
    }

    pub(crate) fn announce(&mut self, change: Change) {
        if self.changes.last() != Some(&change) {
            self.changes.push(change);
        }
    }

    pub(crate) fn announce_first(&mut self, change: Change) {
        self.first.push(change);
    }

    pub(crate) fn withhold(&mut self, change: &Change) {
        self.changes.retain(|other| other != change);
    }

    pub(crate) fn announce_articles(&mut self, articles: impl IntoIterator<Item = Number>) {
        self.articles.extend(articles);
    }

    /// Keeps what was written so far from followers. A later transaction must call for a replay.
    pub fn withhold_changes(&mut self) {
        self.articles.clear();
        self.changes.clear();
    }

    /// Tells followers to replay the store, in place of following what was written so far.
    pub fn call_for_replay(&mut self) {
        self.withhold_changes();
        self.announce(Change::Everything);
    }
}

/// The distinct ids, each with its earliest time, and the place of every given id among them.
pub(crate) fn earliest<'a>(
    sightings: impl Iterator<Item = (&'a Id, Timestamp)>,
) -> (Vec<(&'a Id, Timestamp)>, Vec<usize>) {
    let (mut distinct, mut slot_of) = (Vec::new(), HashMap::new());
    let slots = Vec::from_iter(sightings.map(|(id, time)| {
        let slot = *slot_of.entry(id).or_insert_with(|| {
            distinct.push((id, time));
            distinct.len() - 1
        });
        distinct[slot].1 = time.min(distinct[slot].1);
        slot
    }));
    (distinct, slots)
}
