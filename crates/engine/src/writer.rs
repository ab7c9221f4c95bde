//! How records get into the engine.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use foldhash::HashSet;
use newsvane_records::{Action, Curation, Embedding, Event, Id, Kind, Subscriptions, Timestamp};
use parking_lot::MutexGuard;
use smallvec::SmallVec;

use crate::crowd::{Observation, ShownLists};
use crate::learning::{Sampler, Step};
use crate::meaning::Meaning;
use crate::readers::Reader;
use crate::state::Change;
use crate::{Analyzed, ArticleKey, Engine, Mark, Method, ReaderKey, Source, State, Variant};

/// The samples that may wait for the trainer. Each keeps an old state alive, so any more are dropped.
const WAITING_SAMPLES: usize = 600;

/// When examples are computed, models fitted and the corpus swept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// By the writer, as soon as each falls due, so that a replay is repeatable.
    InStep,
    /// On other threads, so that no write waits for them.
    Aside,
}

/// Which models are kept up. Counts, links and profiles always are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Learning {
    /// The topics.
    pub topics: bool,
    /// `blend`'s rankers.
    pub rankers: bool,
}

/// The writer's own state, which is ahead of the published one.
pub(crate) struct Draft {
    pub state: State,
    /// Where a sweep that is under way hears of changes.
    pub journal: Option<Sender<Change>>,
    /// One for each variant.
    samplers: Vec<Sampler>,
    shown_lists: ShownLists,
    learning: Learning,
    is_changed: bool,
}

/// The right to change an engine. Lists see the changes once this is dropped.
pub struct Writer<'a, S> {
    engine: &'a Engine,
    draft: MutexGuard<'a, Draft>,
    source: &'a S,
    pace: Pace,
    /// No article moves the clock past this.
    present: Timestamp,
}

impl Learning {
    /// Every model.
    pub const ALL: Self = Self { topics: true, rankers: true };
    /// No model.
    pub const NONE: Self = Self { topics: false, rankers: false };

    /// The models that some methods use.
    pub fn for_methods(methods: &[Method]) -> Self {
        Self {
            topics: methods.contains(&Method::Lda) || methods.contains(&Method::LdaCf),
            rankers: methods.contains(&Method::Blend),
        }
    }
}

impl Draft {
    pub fn new(state: State, variants: &[Variant]) -> Self {
        let samplers = variants.iter().map(|variant| Sampler::new(variant.settings())).collect();
        Self {
            state,
            journal: None,
            samplers,
            shown_lists: ShownLists::default(),
            learning: Learning::ALL,
            is_changed: false,
        }
    }
}

impl Engine {
    /// Waits for any other writer, and starts to write.
    pub fn write<'a, S: Source>(&'a self, source: &'a S, pace: Pace) -> Writer<'a, S> {
        Writer { engine: self, draft: self.draft.lock(), source, pace, present: Timestamp::MAX }
    }
}

impl<S: Source> Writer<'_, S> {
    /// Adds articles, or replaces those with the same ids.
    pub fn put_articles(&mut self, mut articles: Vec<Analyzed>) -> Result<(), S::Error> {
        let earlier_parts = self.draft.state.corpus.earlier_parts(&mut articles);
        // First, so that a copy which has just arrived wins.
        articles.splice(..0, self.look_up(&earlier_parts)?);
        self.draft.state.corpus.age_back_catalogue(&mut articles);
        self.put(articles, self.present);
        self.keep_in_step()
    }

    /// Says what time it is, so that an article which claims to have arrived later moves no window.
    pub fn set_present(&mut self, present: Timestamp) {
        self.present = present;
    }

    /// Turns the clock back for the first events of an old log, if articles have moved it past them. Says whether a
    /// sweep may meanwhile have evicted some that should be live.
    pub fn rewind(&mut self, first_event: Timestamp) -> bool {
        let state = &self.draft.state;
        if state.clock <= first_event {
            return false;
        }
        let has_evicted = state.window.horizon > Timestamp::MIN;
        self.commit(Change::Rewind(first_event));
        has_evicted
    }

    /// Gives articles the vectors that have been computed since they came.
    pub fn put_embeddings(&mut self, embeddings: Vec<(ArticleKey, Embedding)>) -> Result<(), S::Error> {
        embeddings.iter().for_each(|&(article, _)| self.engine.archive.outdate(article));
        let meanings =
            embeddings.iter().filter_map(|(article, embedding)| Some((*article, Meaning::new(embedding)?)));
        self.commit(Change::Embed(Arc::new(meanings.collect())));
        self.keep_in_step()
    }

    /// Drops every vector, as those to come are from another space.
    pub fn forget_embeddings(&mut self) {
        self.engine.archive.clear();
        self.commit(Change::ForgetMeanings);
    }

    /// Deletes an article.
    pub fn remove_article(&mut self, id: &Id) {
        self.engine.archive.outdate(id.fingerprint());
        self.commit(Change::Remove(id.fingerprint()));
    }

    /// Replaces what editors have decided about an article, which need not have arrived.
    pub fn curate(&mut self, id: &Id, curation: Curation) -> Result<(), S::Error> {
        self.commit(Change::Curate(id.fingerprint(), curation));
        self.revive([id.fingerprint()].into_iter())
    }

    /// Replaces the feeds whose articles everyone sees.
    pub fn follow_site_feeds(&mut self, feeds: Subscriptions) {
        self.commit(Change::FollowFeeds(feeds));
    }

    /// Takes in all the events from the last mark up to this one, and returns the articles that they name but
    /// that do not exist. A list's impressions should stand together, before its reads.
    ///
    /// If it fails, it has taken in none of them.
    pub fn apply(&mut self, events: &[Event], mark: Mark) -> Result<HashSet<ArticleKey>, S::Error> {
        let readers = &self.engine.readers;
        readers.load_recent(events.iter().filter_map(|event| event.reader.as_ref()), self.source)?;
        let unknown = self.take_in(events, mark)?;
        readers.set_mark(mark);
        Ok(unknown)
    }

    /// The same for events that come in order of time and not of storing. No reader's past is looked up, so end a
    /// replay with [`skip_to`](Self::skip_to).
    pub fn replay(&mut self, events: &[Event]) -> Result<HashSet<ArticleKey>, S::Error> {
        self.take_in(events, Mark::default())
    }

    /// Says that every event before a mark has been taken in or is to be left out.
    pub fn skip_to(&mut self, mark: Mark) {
        self.engine.readers.set_mark(mark);
    }

    /// Says that events have been left out, so that a reader who is not in memory may not be new.
    pub fn skip_the_past(&mut self) {
        self.engine.readers.note_gaps();
    }

    /// Says that a reader's past has been corrected.
    pub fn outdate_history(&mut self, reader: ReaderKey) {
        self.engine.readers.outdate_history(reader);
    }

    /// Says that a reader has chosen something.
    pub fn outdate_choices(&mut self, reader: ReaderKey) {
        self.engine.readers.outdate_choices(reader);
    }

    /// Drops a reader who has been erased. What they added to the crowd's counts stays.
    pub fn forget_reader(&mut self, reader: ReaderKey) {
        self.commit(Change::Forget(reader));
        self.engine.readers.forget(reader);
        self.engine.variants.iter().for_each(|variant| variant.forget_reader(reader));
        self.draft.samplers.iter_mut().for_each(|sampler| sampler.forget_reader(reader));
    }

    /// The same for whoever passes a test, when their key is not known.
    pub fn forget_readers_who(&mut self, is_gone: impl Fn(ReaderKey) -> bool) {
        let logged = self.draft.state.crowd.reads.iter().map(|read| read.reader);
        let mut gone = HashSet::from_iter(logged.filter(|&reader| is_gone(reader)));
        gone.extend(self.engine.readers.keys_where(is_gone));
        gone.into_iter().for_each(|reader| self.forget_reader(reader));
    }

    /// Says that events from before `time` have been deleted. What they added to the crowd's counts stays.
    pub fn forget_events_before(&mut self, time: Timestamp) {
        self.commit(Change::Expire(time));
        self.engine.readers.forget_before(time);
        self.engine.variants.iter().for_each(|variant| variant.profiles.clear());
    }

    /// Starts or stops keeping models up.
    pub fn set_learning(&mut self, learning: Learning) {
        self.draft.learning = learning;
    }

    /// Runs every fit that is due, on the calling thread.
    pub fn fit_due(&mut self) {
        let Learning { topics, rankers } = self.draft.learning;
        for variant in &self.engine.variants {
            if topics {
                variant.fit_topics_if_due(&self.draft.state);
            }
            while rankers && variant.fit_ranker_if_due() {}
        }
    }

    /// Puts the state that a sweep has made in the place of the one that it returns.
    pub(crate) fn replace_state(&mut self, state: State) -> State {
        self.draft.journal = None;
        self.draft.is_changed = true;
        std::mem::replace(&mut self.draft.state, state)
    }

    /// Makes live those of these articles that have a claim to it and are not.
    pub(crate) fn revive(&mut self, articles: impl Iterator<Item = ArticleKey>) -> Result<(), S::Error> {
        let awaited = HashSet::from_iter(articles.filter(|&article| self.draft.state.awaits(article)));
        let found = self.look_up(&awaited)?;
        self.put(found, Timestamp::MIN);
        Ok(())
    }

    fn take_in(&mut self, events: &[Event], mark: Mark) -> Result<HashSet<ArticleKey>, S::Error> {
        let actions = Vec::from_iter(events.iter().map(Action::from));
        let named = actions.iter().map(|action| action.article);
        let mut unknown =
            HashSet::from_iter(named.filter(|&key| self.draft.state.corpus.find(key).is_none()));
        let mut archived = self.look_up(&unknown)?;

        let mut rest = &actions[..];
        for events in steps(events) {
            let (actions, after) = rest.split_at(events.len());
            self.step(events, actions, mark);
            rest = after;
        }
        // Only now, or an old article would be a candidate in the very example that it is the answer to.
        archived.retain(|analyzed| {
            let key = analyzed.article.id.fingerprint();
            unknown.remove(&key);
            // In a replay, an event with a wrong time can name an article long before its turn.
            self.draft.state.awaits(key) && analyzed.arrival <= self.draft.state.clock
        });
        self.put(archived, Timestamp::MIN);
        self.engine.readers.trim(&self.engine.main().settings().readers);
        // A sweep that cannot look up who follows what is tried again after the next write.
        let _ = self.keep_in_step();
        Ok(unknown)
    }

    /// One event, or the impressions of one list.
    fn step(&mut self, events: &[Event], actions: &[Action], mark: Mark) {
        let (first, engine) = (&events[0], self.engine);
        let key = first.reader.as_ref().map(Id::fingerprint);
        // First, so that the ranker sees every feature as it stood before the event.
        if self.draft.learning.rankers && !events.iter().all(|event| event.uncounted) {
            self.sample(first, key, actions);
        }
        let settings = &engine.main().settings().crowd;
        let record = |action: &Action, share: f32| {
            let observe = |reader: &Reader| Observation::new(action, key, reader, share, settings);
            match key {
                Some(key) => engine.readers.record(key, action, mark, observe),
                None => observe(&Reader::default()),
            }
        };
        if first.kind == Kind::Shown {
            let (list, mut observations) = self.draft.shown_lists.extend(events, settings.session_gap());
            for (event, action) in events.iter().zip(actions) {
                let observation = record(action, list.share_of(event));
                if event.uncounted {
                    list.note(&observation.without_evidence());
                } else {
                    list.note(&observation);
                    observations.push(observation);
                }
            }
            observations.into_iter().for_each(|observation| self.commit(Change::Count(observation)));
        } else {
            let observation = record(&actions[0], 0.0);
            if !first.uncounted {
                self.commit(Change::Count(observation));
            }
        }
        if self.pace == Pace::InStep {
            self.fit_due();
        }
    }

    fn sample(&mut self, first: &Event, key: Option<ReaderKey>, actions: &[Action]) {
        let (engine, Draft { state, samplers, .. }) = (self.engine, &mut *self.draft);
        let known = key.map(|key| engine.readers.peek(key)).unwrap_or_default();
        let step = Step { state, known: &known, key, first, actions };
        for (position, sampler) in samplers.iter_mut().enumerate() {
            let mut samples = SmallVec::new();
            sampler.sample(&step, &mut samples);
            for sample in samples {
                if self.pace == Pace::InStep {
                    // An example that cannot be had is one of thousands, and no reason to refuse an event.
                    let _ = sample.teach(engine, &engine.variants[position], self.source);
                } else if let mut waiting = engine.samples.lock()
                    && waiting.len() < WAITING_SAMPLES
                {
                    waiting.push_back((position, sample));
                }
            }
        }
    }

    fn look_up(&self, articles: &HashSet<ArticleKey>) -> Result<Vec<Analyzed>, S::Error> {
        if articles.is_empty() {
            return Ok(Vec::new());
        }
        let mut keys = Vec::from_iter(articles.iter().copied());
        keys.sort_unstable();
        self.source.articles(&keys).map(Analyzed::all)
    }

    fn put(&mut self, articles: Vec<Analyzed>, until: Timestamp) {
        if !articles.is_empty() {
            articles
                .iter()
                .for_each(|analyzed| self.engine.archive.outdate(analyzed.article.id.fingerprint()));
            self.commit(Change::Put(Arc::new(articles), until));
        }
    }

    fn keep_in_step(&mut self) -> Result<(), S::Error> {
        if self.pace == Pace::InStep {
            let settings = self.engine.main().settings();
            if self.draft.state.is_sweep_due(&settings.live) {
                self.draft.state.sweep(&self.source.readers_feeds()?, settings);
                self.draft.is_changed = true;
            }
            self.fit_due();
        }
        Ok(())
    }

    fn commit(&mut self, change: Change) {
        let draft = &mut *self.draft;
        draft.state.apply(&change, self.engine.main().settings());
        draft.is_changed = true;
        if draft.journal.as_ref().is_some_and(|journal| journal.send(change).is_err()) {
            draft.journal = None;
        }
    }
}

impl<S> Drop for Writer<'_, S> {
    fn drop(&mut self) {
        if std::mem::take(&mut self.draft.is_changed) {
            self.engine.published.store(Arc::new(self.draft.state.clone()));
        }
    }
}

/// Each event alone, except that the impressions of one list are one step.
fn steps(events: &[Event]) -> impl Iterator<Item = &[Event]> {
    events.chunk_by(|a, b| {
        let is_same_list = a.list == b.list && (a.list.is_some() || a.time == b.time);
        a.kind == Kind::Shown && b.kind == Kind::Shown && a.reader == b.reader && is_same_list
    })
}
