//! The corpus and the crowd: all that readers have in common, and all that a snapshot holds.

use std::sync::Arc;

use newsvane_records::{Curation, Embedding, Subscriptions, Timestamp, Viewer};
use serde::{Deserialize, Serialize};

use crate::corpus::{ArticleKey, Corpus, Slot};
use crate::crowd::{Crowd, Observation};
use crate::meaning::Meaning;
use crate::readers::ReaderKey;
use crate::sweep::Window;
use crate::{Analyzed, Settings};

/// The live articles and what the crowd has done with them, at one point of the log.
///
/// A clone costs next to nothing and never changes, so lists, fits and snapshots each work on their own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    pub(crate) corpus: Corpus,
    pub(crate) crowd: Crowd,
    /// The latest time in any record. Windows are measured from here, so an old log is as alive as it was.
    pub(crate) clock: Timestamp,
    pub(crate) window: Window,
    /// The articles and reads ever taken in, which tells when topics are due to be fitted again.
    pub(crate) intake: usize,
}

/// One step from a state to the next. It names no slot, so it applies as well to a state that has been swept.
#[derive(Clone, Debug)]
pub(crate) enum Change {
    /// Articles, which move the clock no further than the time given.
    Put(Arc<Vec<Analyzed>>, Timestamp),
    Embed(Arc<Vec<(ArticleKey, Meaning)>>),
    ForgetMeanings,
    Remove(ArticleKey),
    Curate(ArticleKey, Curation),
    FollowFeeds(Subscriptions),
    Count(Observation),
    Forget(ReaderKey),
    /// The events from before this time are deleted.
    Expire(Timestamp),
    /// Nothing has been counted yet, and the first event is at this time.
    Rewind(Timestamp),
}

impl Change {
    /// The article that it gives a claim to be live.
    pub fn keeps_live(&self) -> Option<ArticleKey> {
        match self {
            Self::Count(observation) => Some(observation.article),
            Self::Curate(article, _) => Some(*article),
            _ => None,
        }
    }
}

impl State {
    /// The version of its serialised form. Raise it with any change to what is stored, or to how text is analysed.
    pub const FORMAT: u32 = 1;

    /// The state of an empty log.
    pub fn new(settings: &Settings) -> Self {
        Self {
            corpus: Corpus::new(settings),
            crowd: Crowd::new(settings),
            clock: Timestamp::MIN,
            window: Window::default(),
            intake: 0,
        }
    }

    /// The latest time in any record.
    pub fn clock(&self) -> Timestamp {
        self.clock
    }

    /// The feeds whose articles everyone sees.
    pub fn site_feeds(&self) -> &Subscriptions {
        &self.corpus.site_feeds
    }

    /// Whether an article is live, and anybody may see it.
    pub fn is_public(&self, article: ArticleKey, now: Timestamp) -> bool {
        let anybody = self.corpus.anybody();
        self.corpus.find(article).is_some_and(|document| self.corpus.reveals(document, &anybody, now))
    }

    /// The live articles that somebody may see and that are closest in meaning to a text, with their cosines.
    pub fn nearest(
        &self,
        to: &Embedding,
        viewer: &Viewer,
        now: Timestamp,
        count: usize,
    ) -> Vec<(ArticleKey, f32)> {
        let (corpus, space) = (&self.corpus, &self.corpus.space);
        let placed = Meaning::new(to).and_then(|meaning| space.place(&meaning));
        let Some(direction) = placed.and_then(|placed| space.direction_of(&placed)) else {
            return Vec::new();
        };
        let nearest =
            corpus.nearest(&direction, count, usize::MAX, |slot| corpus.reveals(&corpus[slot], viewer, now));
        nearest.into_iter().map(|(slot, cosine)| (corpus[slot].key, cosine)).collect()
    }

    /// The cosine between two articles' words, if both are live and have text.
    pub fn similarity(&self, a: ArticleKey, b: ArticleKey) -> Option<f32> {
        let vector = |key| Some(&self.corpus.find(key)?.vector).filter(|vector| !vector.is_empty());
        Some(vector(a)?.cosine(vector(b)?))
    }

    pub(crate) fn apply(&mut self, change: &Change, settings: &Settings) {
        match change {
            Change::Put(articles, until) => self.put(articles, *until),
            Change::Rewind(time) => (self.clock, self.window) = (*time, Window::default()),
            Change::Embed(meanings) => {
                self.corpus.embed(meanings).into_iter().for_each(|slot| self.judge_by_neighbours(slot));
            }
            Change::ForgetMeanings => self.corpus.forget_meanings(),
            Change::Remove(article) => self.corpus.remove(*article),
            Change::Curate(article, curation) => self.corpus.curate(*article, *curation),
            Change::FollowFeeds(feeds) => self.corpus.site_feeds = feeds.clone(),
            Change::Count(observation) => {
                self.clock = self.clock.max(observation.time);
                self.intake += usize::from(observation.is_logged());
                let slot = self.corpus.name(observation.article);
                self.crowd.count(observation, slot, &self.corpus, settings);
            }
            Change::Forget(reader) => self.crowd.reads.forget(*reader),
            // Reads that go outdate the topics as much as reads that come.
            Change::Expire(time) => self.intake += self.crowd.reads.forget_before(*time),
        }
    }

    /// Whether an article is not in the corpus, though an event or a promotion would keep it live.
    pub(crate) fn awaits(&self, article: ArticleKey) -> bool {
        let slot = self.corpus.slot(article);
        if slot.is_some_and(|slot| self.corpus.get(slot).is_some()) {
            return false;
        }
        let last_event = slot.and_then(|slot| self.crowd.counts.of(slot).last_event);
        last_event >= Some(self.window.horizon) || self.corpus.curations.promotes(article, self.clock)
    }

    fn put(&mut self, articles: &[Analyzed], until: Timestamp) {
        self.clock = articles.iter().map(|analyzed| analyzed.arrival.min(until)).fold(self.clock, Ord::max);
        let (live, archived): (Vec<_>, Vec<_>) = articles.iter().partition(|analyzed| self.admits(analyzed));
        for analyzed in archived {
            self.corpus.note_revised(analyzed.article.id.fingerprint());
        }
        for slot in self.corpus.put(live.into_iter()) {
            self.crowd.counts.set_cold_start(slot, &self.corpus.alike(slot, 16), self.clock);
            self.judge_by_neighbours(slot);
            self.intake += 1;
        }
    }

    fn judge_by_neighbours(&mut self, slot: Slot) {
        let Some(own) = &self.corpus[slot].meaning else { return };
        let mut neighbours = self.corpus.neighbours(slot, 16);
        // A copy of its text is the same article over again, and says nothing of how its subject does.
        neighbours.retain(|&(other, _)| {
            self.corpus[other].meaning.as_ref().is_some_and(|other| !other.is_same_as(own))
        });
        self.crowd.counts.set_prior_by_meaning(slot, &neighbours, self.clock);
    }

    /// How long a feed's articles live depends on who follows it, which only a sweep looks up.
    fn admits(&self, analyzed: &Analyzed) -> bool {
        let key = analyzed.article.id.fingerprint();
        analyzed.date >= self.window.horizon
            || !analyzed.feeds.is_empty()
            || self.corpus.find(key).is_some()
            || self.awaits(key)
    }
}
