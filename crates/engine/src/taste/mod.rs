//! What one reader likes. A taste is a pure function of the reader's history and choices, the articles'
//! vectors and the topic model, and each part is worked out when a method first asks for it.

mod cache;
mod choices;
mod feedback;
mod habits;
mod mtt;
mod personal;
mod rocchio;
mod sieve;
mod vector_set;
mod words;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use cache::Stamp;
pub(crate) use cache::Tastes;
use choices::Choices;
use feedback::{Feedback, Verdict};
pub(crate) use habits::{Habits, Leanings};
pub(crate) use mtt::Interests;
use newsvane_records::{Event, Id, Kind, Preferences, Timestamp};
use newsvane_text::Term;
use personal::Personal;
pub(crate) use vector_set::VectorSet;
pub(crate) use words::profile;

use crate::catalogue::{Entry, Slot};
use crate::readers::{Reader, ReaderKey};
use crate::topics::{Drift, Window};
use crate::{Engine, Request};

/// A window that weighs less than this is not worth folding in.
const MIN_WINDOW_WEIGHT: f32 = 0.01;
/// A window's latest reads stand for it, up to this many.
const READS_A_WINDOW: usize = 30;
/// The articles that a reader's own model is told apart from.
const UNMET_ARTICLES: usize = 300;

/// The reader of one request.
pub(crate) struct Taste<'a> {
    engine: &'a Engine,
    pub key: Option<ReaderKey>,
    /// With the request's context as just read.
    pub reader: Cow<'a, Reader>,
    derived: Arc<Derived>,
}

/// An article that the reader has a verdict on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Met {
    article: Slot,
    time: Timestamp,
    verdict: Verdict,
}

#[derive(Debug)]
struct Derived {
    stamp: Stamp,
    expected_bytes: usize,
    choices: Choices,
    /// Oldest first.
    history: Vec<Met>,
    interests: OnceLock<Box<Interests>>,
    static_interests: OnceLock<Box<Interests>>,
    rocchio: OnceLock<Box<VectorSet>>,
    words: OnceLock<Box<VectorSet>>,
    personal: OnceLock<Personal>,
    habits: OnceLock<Box<Habits>>,
    topic_interest: OnceLock<Vec<f32>>,
    neighbours: OnceLock<Vec<(ReaderKey, f32)>>,
    closest_neighbours: OnceLock<Vec<(ReaderKey, f32)>>,
}

impl<'a> Taste<'a> {
    pub fn new(engine: &'a Engine, request: &Request) -> Self {
        let key = request.reader.as_ref().map(Id::fingerprint);
        let mut reader = key.and_then(|key| engine.readers.get(key)).map_or_else(Cow::default, Cow::Borrowed);
        for (id, slot) in request.context.iter().filter_map(|id| Some((id, engine.catalogue.slot(id)?))) {
            // A millisecond apart, to keep their order.
            let time = request.now.max(reader.last_active.plus_seconds(0.0015));
            reader.to_mut().record(slot, &Event::new(None, id.clone(), Kind::Read, time));
        }
        let derive = || Derived::new(engine, &reader, &request.preferences);
        let derived = match (key, &reader) {
            (Some(key), Cow::Borrowed(reader)) => {
                let is_current = |stamp: &Stamp| {
                    (stamp.reader_revision, stamp.catalogue_version)
                        == (reader.revision, engine.catalogue.version)
                        && stamp.preferences == request.preferences
                };
                engine.tastes.get(key, is_current, derive)
            }
            _ => Arc::new(derive()),
        };
        Self { engine, key, reader, derived }
    }

    pub fn mutes(&self, entry: &Entry, source: Option<Term>) -> bool {
        self.derived.choices.mutes(entry, source)
    }

    /// The latest article that counts toward the reader's interests.
    pub fn last_liked(&self) -> Option<Slot> {
        self.derived.history.iter().rfind(|met| met.verdict.is_for()).map(|met| met.article)
    }

    /// The tracking paper's strategy 2: interests that follow all feedback.
    pub fn interests(&self) -> &Interests {
        self.derived.interests.get_or_init(|| {
            Interests::track(self.feedback().iter().copied(), &self.engine.settings.mtt).into()
        })
    }

    /// What each of those interests is about, by place.
    pub fn subjects(&self) -> VectorSet {
        Interests::subjects(self.feedback().into_iter(), &self.engine.settings.mtt)
    }

    /// Its strategy 1: interests from what the reader found without us.
    pub fn static_interests(&self) -> &Interests {
        self.derived.static_interests.get_or_init(|| {
            let found = self.feedback().into_iter().filter(|feedback| feedback.verdict == Verdict::Found);
            Interests::track(found, &self.engine.settings.mtt).into()
        })
    }

    pub fn rocchio(&self) -> &VectorSet {
        self.derived.rocchio.get_or_init(|| {
            rocchio::rocchio(self.feedback().into_iter(), self.engine.settings.mtt.gamma).into()
        })
    }

    /// See [`profile`].
    pub fn words(&self) -> &VectorSet {
        self.derived.words.get_or_init(|| words::word_profiles(self.feedback().iter().copied()).into())
    }

    /// The reader's own word model. It is empty where there is a crowd, which tells more for less.
    pub fn personal(&self) -> &Personal {
        self.derived.personal.get_or_init(|| {
            let Engine { catalogue, readers, settings, clock, .. } = self.engine;
            let feedback =
                if readers.len() > settings.blend.small_crowd { Vec::new() } else { self.feedback() };
            if feedback.iter().all(|each| each.vector.is_empty()) {
                return Personal::default();
            }
            let sample = catalogue.index.newest_first().step_by(catalogue.index.len() / UNMET_ARTICLES + 1);
            let unmet = sample
                .filter(|&slot| self.reader.contact(slot).is_none() && catalogue[slot].is_visible(*clock));
            Personal::fit(
                feedback.into_iter(),
                unmet.map(|slot| &catalogue[slot].vector).filter(|vector| !vector.is_empty()),
            )
        })
    }

    pub fn habits(&self) -> &Habits {
        self.derived.habits.get_or_init(|| Habits::of(&self.derived.history, &self.engine.catalogue).into())
    }

    /// The reader's windows, latest first, folded into the current model one by one.
    pub fn windows(&self, min_weight: f32) -> Vec<Window> {
        let Some(model) = &self.engine.topics.model else { return Vec::new() };
        let drift = Drift::new(&self.engine.settings.lda);
        let reads = self.derived.history.iter().rev().filter(|met| met.verdict.is_for());
        let reads: Vec<_> = reads.map(|met| (drift.window_of(met.time), met.article)).collect();
        let mut windows: Vec<Window> = Vec::new();
        for window in reads.chunk_by(|a, b| a.0 == b.0) {
            let number = window[0].0;
            if windows.first().is_some_and(|latest| drift.weight(latest.number - number) < min_weight) {
                break;
            }
            let mix = model.of_window(
                window.iter().take(READS_A_WINDOW).map(|&(_, article)| &self.engine.catalogue[article]),
            );
            windows.extend(mix.map(|mix| Window { number, mix }));
        }
        windows
    }

    /// The topic mix expected of the next window, at length one; empty if there is none.
    pub fn topic_interest(&self) -> &[f32] {
        self.derived
            .topic_interest
            .get_or_init(|| Drift::new(&self.engine.settings.lda).interest(&self.windows(MIN_WINDOW_WEIGHT)))
    }

    /// The readers with the closest topic interests, and their cosines.
    pub fn neighbours(&self) -> &[(ReaderKey, f32)] {
        self.derived.neighbours.get_or_init(|| self.nearest(self.engine.settings.lda.neighbours))
    }

    /// A third as many, which is all that `blend` gains from.
    pub fn closest_neighbours(&self) -> &[(ReaderKey, f32)] {
        self.derived.closest_neighbours.get_or_init(|| self.nearest(self.engine.settings.lda.neighbours / 3))
    }

    fn nearest(&self, count: usize) -> Vec<(ReaderKey, f32)> {
        let model = self.engine.topics.model.as_ref();
        model.map_or_else(Vec::new, |model| model.neighbours.nearest(self.topic_interest(), self.key, count))
    }

    /// The history and the followed subjects, oldest first.
    fn feedback(&self) -> Vec<Feedback<'_>> {
        let Derived { history, choices, .. } = &*self.derived;
        let of_article = |met: &Met| Feedback {
            vector: &self.engine.catalogue[met.article].vector,
            time: met.time,
            verdict: met.verdict,
        };
        let mut feedback: Vec<_> = history.iter().map(of_article).collect();
        for (vector, time) in &choices.followed {
            if !choices.disowns(vector, *time, self.engine.settings.mtt.t_min) {
                let place = feedback.partition_point(|earlier| earlier.time <= *time);
                feedback.insert(place, Feedback { vector, time: *time, verdict: Verdict::Found });
            }
        }
        feedback
    }
}

impl Derived {
    fn new(engine: &Engine, reader: &Reader, preferences: &Preferences) -> Self {
        let Engine { catalogue, settings, .. } = engine;
        let choices = Choices::new(preferences, catalogue);
        let met = reader.contacts().iter().filter_map(|contact| {
            Some(Met { article: contact.article, time: contact.time, verdict: Verdict::of(contact)? })
        });
        let mut history: Vec<Met> = met.collect();
        if history.len() > settings.readers.history {
            history.select_nth_unstable_by_key(settings.readers.history, |met| std::cmp::Reverse(met.time));
            history.truncate(settings.readers.history);
        }
        history.retain(|met| !choices.disowns(&catalogue[met.article].vector, met.time, settings.mtt.t_min));
        // By key, not by slot, so that a reader who is loaded again comes out the same.
        history.sort_unstable_by_key(|met| (met.time, met.verdict.is_for(), catalogue[met.article].key));
        let terms: usize = history.iter().map(|met| catalogue[met.article].vector.len()).sum();
        Self {
            stamp: Stamp {
                reader_revision: reader.revision,
                catalogue_version: catalogue.version,
                preferences: preferences.clone(),
            },
            expected_bytes: 1_800
                + 16 * history.len()
                + VectorSet::expected_bytes(4, terms)
                + VectorSet::expected_bytes(history.len().min(settings.mtt.max_interests), terms),
            choices,
            history,
            interests: OnceLock::new(),
            static_interests: OnceLock::new(),
            rocchio: OnceLock::new(),
            words: OnceLock::new(),
            personal: OnceLock::new(),
            habits: OnceLock::new(),
            topic_interest: OnceLock::new(),
            neighbours: OnceLock::new(),
            closest_neighbours: OnceLock::new(),
        }
    }
}
