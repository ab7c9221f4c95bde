//! An engine, and how it takes in the store's updates.

use std::mem;

use foldhash::HashSet;
use newsvane_engine::{Analyzed, ArticleKey, Engine, Pace, Writer};
use newsvane_records::{Event, Id, Timestamp};
use newsvane_store::{EventMark, Failure, Faults, FaultyArticle, Position, Update, View};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::events::SKEW_SECONDS;
use crate::insight::HourlyCounts;
use crate::node::lookup::{Lookup, Reach};
use crate::{Clock, Error, Result, choice_kinds};

/// An engine, and what is known of the records that it has been given.
pub struct Memory {
    pub engine: Engine,
    pub facts: Mutex<Facts>,
    pub hourly: Mutex<HourlyCounts>,
    clock: Clock,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    latest_event: Option<Timestamp>,
    latest_article: Option<Timestamp>,
    /// Every event before this has been taken in, or left out.
    pub mark: EventMark,
    /// Whether the engine has missed changes that only a replay can bring.
    pub wants_replay: bool,
    /// Whether those were trimmed from the change log before it had followed them. They may be deletions.
    pub has_hole: bool,
    /// Whether it panicked part way through a change, and so can take no more.
    pub is_broken: bool,
    pub events: u64,
    /// The events whose article was not stored when they were taken in.
    pub orphan_events: u64,
    /// When to replay again for the events that were left out, as the clock was then more than a day behind them.
    pub postponed: Option<Timestamp>,
}

impl Facts {
    /// The time by the log clock, which has none until there is a record.
    pub fn latest(&self) -> Option<Timestamp> {
        self.latest_event.or(self.latest_article)
    }
}

impl Memory {
    pub fn new(engine: Engine, clock: Clock) -> Self {
        Self { engine, facts: Mutex::default(), hourly: Mutex::default(), clock }
    }

    pub fn facts(&self) -> Facts {
        *self.facts.lock()
    }

    pub fn needs_replay(&self) -> bool {
        let facts = self.facts();
        facts.wants_replay || facts.is_broken || self.is_out_of_time()
    }

    /// Whether it was built by a clock that has since proved wrong, so that it has counted the future or lacks the past.
    fn is_out_of_time(&self) -> bool {
        let now = Timestamp::now();
        let is_ahead = self.engine.state().clock().seconds_since(now) > SKEW_SECONDS;
        let is_behind = self.facts().postponed.is_some_and(|time| time < now);
        self.clock == Clock::Wall && (is_ahead || is_behind)
    }

    /// Takes in what has changed since `position`, and hands `announce` the name of each model that was published.
    pub fn follow(&self, view: &View, position: &mut Position, announce: impl Fn(String)) -> Result<()> {
        let lookup = Lookup::new(Reach::View(view), self.clock);
        let pace = if self.clock == Clock::Log { Pace::InStep } else { Pace::Aside };
        let (from, mut writer, mut events) = (*position, self.engine.write(&lookup, pace), Vec::new());
        view.follow(position, |update| {
            match update {
                Update::Articles(articles) => {
                    writer.set_present(self.clock.present(self.facts().latest_event));
                    self.put(&mut writer, Analyzed::all(articles), view.faults())?;
                }
                Update::ArticleDeleted(id) => writer.remove_article(&id),
                Update::Embeddings(embeddings) => writer.put_embeddings(embeddings)?,
                // Readers' subjects gain or lose their vectors.
                Update::SpaceEntered => outdate_choices(&mut writer, view)?,
                Update::SpaceLeft { has_supplied } => {
                    writer.forget_embeddings();
                    outdate_choices(&mut writer, view)?;
                    self.facts.lock().wants_replay |= has_supplied;
                }
                Update::Events(batch) => events = batch,
                Update::EventsThrough(mark) => {
                    self.start_log_clock(&mut writer, &events);
                    self.count(mem::take(&mut events), |events| writer.apply(events, mark.0))?;
                    self.facts.lock().mark = mark;
                }
                Update::Choice { kind, key } if kind == choice_kinds::CURATION => {
                    if let Ok(id) = key.parse::<Id>() {
                        writer.curate(&id, view.choice(&kind, &key)?.unwrap_or_default())?;
                    }
                }
                Update::Choice { .. } => {}
                Update::SiteFeeds => writer.follow_site_feeds(view.subscriptions(None)?),
                Update::ReaderChoice(reader) => writer.outdate_choices(reader),
                Update::ReaderHistory(reader) => writer.outdate_history(reader),
                Update::ReaderGone(reader) => writer.forget_reader(reader),
                Update::Erased(reader) => {
                    writer.forget_readers_who(|key| reader.marks(key));
                    self.hourly.lock().forget_unknown_articles();
                }
                // Their words are all over the vocabulary and the topics, which only a replay makes afresh.
                Update::Purged => self.facts.lock().wants_replay = true,
                Update::Expired(time) => writer.forget_events_before(time),
                Update::Published(name) => announce(name),
                Update::Everything => {
                    // Who may see what cannot wait for the replay.
                    take_choices(&mut writer, view)?;
                    let has_hole = view.has_trimmed(from)?;
                    if has_hole {
                        // A change of space may be among what was missed.
                        writer.forget_embeddings();
                    }
                    let mut facts = self.facts.lock();
                    facts.wants_replay = true;
                    facts.has_hole |= has_hole;
                }
            }
            Ok::<_, Error>(())
        })
    }

    /// Has every reader's choices looked up again.
    pub fn outdate_all_choices(&self, view: &View) -> Result<()> {
        let lookup = Lookup::new(Reach::Memory, self.clock);
        outdate_choices(&mut self.engine.write(&lookup, Pace::Aside), view)
    }

    /// The log clock goes by articles only until there is an event, which may be long before the latest of them.
    fn start_log_clock(&self, writer: &mut Writer<'_, Lookup<'_>>, events: &[Event]) {
        if let (Clock::Log, None, Some(first)) = (self.clock, self.facts().latest_event, events.first())
            && writer.rewind(first.time)
        {
            self.facts.lock().wants_replay = true;
        }
    }

    pub(super) fn put(
        &self,
        writer: &mut Writer<'_, Lookup<'_>>,
        articles: Vec<Analyzed>,
        faults: &Faults,
    ) -> Result<()> {
        for article in &articles {
            if article.has_failed() {
                let (id, feeds) = (article.id().clone(), article.feeds().to_vec());
                faults.note(FaultyArticle { id, feeds, failure: Failure::Unanalysable });
            } else {
                faults.clear(article.id());
            }
        }
        let latest = articles.iter().map(Analyzed::date).max();
        writer.put_articles(articles)?;
        let mut facts = self.facts.lock();
        facts.latest_article = facts.latest_article.max(latest);
        Ok(())
    }

    /// Counts events once `apply` has given them to the engine, and has said which of their articles are unknown.
    pub(super) fn count(
        &self,
        mut events: Vec<Event>,
        apply: impl FnOnce(&[Event]) -> Result<HashSet<ArticleKey>>,
    ) -> Result<()> {
        self.clock.keep_to_the_past(events.iter_mut().map(|event| &mut event.time));
        let unknown = apply(&events)?;
        let is_unknown = |article: &Id| !unknown.is_empty() && unknown.contains(&article.fingerprint());
        self.hourly.lock().count(&events, is_unknown);
        let mut facts = self.facts.lock();
        facts.latest_event = facts.latest_event.max(events.last().map(|event| event.time));
        facts.events += events.len() as u64;
        facts.orphan_events += events.iter().filter(|event| is_unknown(&event.article)).count() as u64;
        Ok(())
    }
}

/// Tells an engine the site's feeds, and which readers have choices for it to look up.
pub(super) fn take_choices(writer: &mut Writer<'_, Lookup<'_>>, view: &View) -> Result<()> {
    writer.follow_site_feeds(view.subscriptions(None)?);
    outdate_choices(writer, view)
}

fn outdate_choices(writer: &mut Writer<'_, Lookup<'_>>, view: &View) -> Result<()> {
    view.choosers()?.into_iter().for_each(|reader| writer.outdate_choices(reader));
    Ok(())
}
