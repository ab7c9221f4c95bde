use std::time::{Duration, Instant};

use foldhash::HashSet;
use newsvane_engine::{Analyzed, Engine};
use newsvane_records::{DatedArticle, Event, Id, Kind, Timestamp};
use newsvane_store::{Update, View};
use parking_lot::{Mutex, RwLock, RwLockWriteGuard};
use serde::{Deserialize, Serialize};

use crate::insight::HourlyCounts;
use crate::{Clock, Result, choice_kinds};

/// Waiting questions get their turn after about this long, which is looked at every few events.
const TURN: Duration = Duration::from_micros(200);
const EVENTS_A_PART: usize = 8;

/// An engine, and what is known of the records that it has been given.
pub struct Memory {
    pub engine: RwLock<Engine>,
    pub clock: Clock,
    /// Apart from the engine, so that reading them never waits for a fit.
    facts: Mutex<Facts>,
    pub hourly: Mutex<HourlyCounts>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    latest_event: Option<Timestamp>,
    latest_article: Option<Timestamp>,
    /// Whether the engine has missed changes that only a replay can bring.
    pub wants_replay: bool,
    pub events: u64,
    /// The events whose article was not stored when they were taken in.
    pub orphan_events: u64,
    pub live_articles: usize,
    pub articles: usize,
    pub readers: usize,
}

impl Facts {
    /// For an engine that begins after this many events.
    pub fn after(events: u64) -> Self {
        Self { events, ..Self::default() }
    }
}

impl Memory {
    pub fn new(engine: Engine, facts: Facts, clock: Clock) -> Self {
        Self { engine: RwLock::new(engine), clock, facts: Mutex::new(facts), hourly: Mutex::default() }
    }

    pub fn facts(&self) -> Facts {
        *self.facts.lock()
    }

    /// The log clock has no time until there is a record.
    pub fn now(&self) -> Option<Timestamp> {
        match self.clock {
            Clock::Wall => Some(Timestamp::now()),
            Clock::Log => {
                let facts = self.facts();
                facts.latest_event.or(facts.latest_article)
            }
        }
    }

    pub fn replace(&self, other: Self) {
        let old = std::mem::replace(&mut *self.engine.write(), other.engine.into_inner());
        *self.facts.lock() = other.facts.into_inner();
        *self.hourly.lock() = other.hourly.into_inner();
        // Only now, as freeing a large engine takes a while.
        drop(old);
    }

    /// Takes in an update. With `in_step`, any fit that falls due is done on the way.
    pub fn take(&self, view: &View, update: Update, in_step: bool) -> Result<()> {
        match update {
            Update::Articles(articles) => {
                let latest = articles.iter().map(DatedArticle::date).max();
                self.note(|facts| facts.latest_article = facts.latest_article.max(latest));
                self.put_analyzed(Analyzed::all(articles));
                if in_step {
                    self.change(Engine::fit_due);
                }
            }
            Update::ArticleDeleted(id) => self.change(|engine| engine.remove_article(&id)),
            Update::Events(events) => self.apply(view, events, in_step)?,
            Update::Choice { kind, key } if kind == choice_kinds::CURATION => self.curate(view, &key)?,
            Update::Choice { .. } | Update::ReaderChoice(_) | Update::Published(_) => {}
            Update::EventsThrough(_) | Update::SiteFeeds => {}
            Update::ReaderHistory(reader) => self.change(|engine| engine.outdate_reader(reader)),
            Update::ReaderGone(reader) => self.change(|engine| engine.forget_reader(reader)),
            Update::Everything => self.note(|facts| facts.wants_replay = true),
        }
        Ok(())
    }

    fn apply(&self, view: &View, mut events: Vec<Event>, in_step: bool) -> Result<()> {
        let orphans = self.restore_articles(view, events.iter().map(|event| &event.article))?;
        let orphan_events = events.iter().filter(|event| orphans.contains(&event.article)).count();
        self.keep_to_the_past(&mut events);
        self.hourly.lock().count(&events, |article| orphans.contains(article));
        self.note(|facts| {
            facts.latest_event = facts.latest_event.max(events.last().map(|event| event.time));
            facts.events += events.len() as u64;
            facts.orphan_events += orphan_events as u64;
        });
        // The engine learns from a list's showings together, so a part does not end among them.
        let mut taken = 0;
        let parts = events.chunk_by(|event, next| {
            taken += 1;
            let goes_on = taken < EVENTS_A_PART || (event.kind == Kind::Shown && event.reader == next.reader);
            taken *= usize::from(goes_on);
            goes_on
        });
        let mut parts = parts.peekable();
        while parts.peek().is_some() {
            self.change(|engine| {
                let began = Instant::now();
                while let Some(part) = parts.next_if(|_| began.elapsed() < TURN) {
                    if in_step { engine.apply_in_step(part) } else { engine.apply(part) }
                }
            });
        }
        Ok(())
    }

    fn curate(&self, view: &View, key: &str) -> Result<()> {
        let Ok(id) = key.parse::<Id>() else { return Ok(()) };
        let curation = view.choice(choice_kinds::CURATION, key)?.unwrap_or_default();
        self.change(|engine| engine.set_curation(&id, curation));
        self.restore_articles(view, [&id].into_iter()).map(drop)
    }

    /// Loads those of these articles that the engine lacks, and gives the ids that the store lacks too.
    pub(super) fn restore_articles<'a>(
        &self,
        view: &View,
        ids: impl Iterator<Item = &'a Id>,
    ) -> Result<HashSet<Id>> {
        let (lacking, _) = self.split_by_lack(ids);
        let found = view.articles(&lacking)?;
        let mut unknown: HashSet<Id> = lacking.into_iter().cloned().collect();
        for dated in &found {
            unknown.remove(&dated.article.id);
        }
        self.put_analyzed(Analyzed::all(found));
        Ok(unknown)
    }

    /// The distinct articles that the engine lacks, and those that it holds.
    pub fn split_by_lack<'a>(&self, ids: impl Iterator<Item = &'a Id>) -> (Vec<&'a Id>, Vec<&'a Id>) {
        let engine = self.engine.read();
        let (mut lacking, held): (Vec<_>, _) = ids.partition(|id| engine.lacks_article(id));
        drop(engine);
        lacking.sort_unstable();
        lacking.dedup();
        (lacking, held)
    }

    /// A sender's clock that runs fast must not move the engine's.
    pub fn keep_to_the_past(&self, events: &mut [Event]) {
        if self.clock == Clock::Wall {
            let now = Timestamp::now();
            events.iter_mut().for_each(|event| event.time = event.time.min(now));
        }
    }

    pub fn put_analyzed(&self, articles: Vec<Analyzed>) {
        if !articles.is_empty() {
            self.change(|engine| engine.put_analyzed(articles));
        }
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut Engine) -> T) -> T {
        let mut engine = self.engine.write();
        let outcome = change(&mut engine);
        let size = engine.size();
        RwLockWriteGuard::unlock_fair(engine);
        self.note(|facts| {
            (facts.live_articles, facts.articles, facts.readers) =
                (size.live_articles, size.articles, size.readers);
        });
        outcome
    }

    fn note(&self, change: impl FnOnce(&mut Facts)) {
        change(&mut self.facts.lock());
    }
}
