//! The articles in memory: the live ones, and older ones that a reader in memory has met.

mod analyzed;
mod entry;
mod index;
mod shed;
mod slot_map;
mod stories;
mod sweep;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use analyzed::Analyzed;
pub(crate) use entry::{Entry, Slot};
use foldhash::HashMap;
pub(crate) use index::{DateKey, Index};
use newsvane_records::{Curation, Id, Timestamp};
use newsvane_text::{Analyzer, Bag, Term, Vector, Vocabulary};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
pub(crate) use slot_map::SlotMap;

use crate::Settings;
use crate::math::best;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Catalogue {
    entries: Vec<Entry>,
    slots: HashMap<Id, Slot>,
    free: Vec<Slot>,
    pub index: Index,
    pub vocabulary: Vocabulary,
    stories: HashMap<u64, Vec<Slot>>,
    curations: HashMap<Id, Curation>,
    /// The curations with a pin or a boost, which every list looks through.
    promotions: BTreeMap<Id, Curation>,
    languages: BTreeSet<String>,
    /// An article that was last active before this is not live.
    horizon: Timestamp,
    size_when_swept: usize,
    /// Goes up whenever a vector that a reader may have met changes.
    pub version: u64,
    terms_per_article: usize,
    story_cosine: f32,
}

impl Catalogue {
    pub fn new(settings: &Settings) -> Self {
        Self {
            horizon: Timestamp::MIN,
            terms_per_article: settings.text.terms,
            story_cosine: settings.blend.story_cosine,
            ..Self::default()
        }
    }

    pub fn slot(&self, id: &str) -> Option<Slot> {
        self.slots.get(id).copied()
    }

    /// The number of articles in memory, live or not.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Adds or replaces articles, and returns their slots.
    pub fn put(&mut self, articles: Vec<Analyzed>) -> Vec<Slot> {
        let mut slots: Vec<Slot> = articles.into_iter().map(|article| self.describe(article)).collect();
        slots.sort_unstable_by_key(|&slot| (self[slot].date, self[slot].key));
        slots.dedup();
        if self.vocabulary.has_drifted() {
            self.vocabulary.renew_weights();
            let weigh = |entry: &mut Entry| {
                entry.vector = self.vocabulary.vector(&entry.counts, self.terms_per_article)
            };
            self.entries.par_iter_mut().with_min_len(512).for_each(weigh);
            self.forget_topics();
            self.reindex();
        }
        for &slot in &slots {
            let entry = &mut self.entries[slot.index()];
            entry.vector = self.vocabulary.vector(&entry.counts, self.terms_per_article);
            if entry.active >= self.horizon || self.curations.contains_key(&entry.id) {
                self.enliven(slot);
                self.join_story(slot);
            }
        }
        slots
    }

    /// Deletes an article. Its slot stays for as long as events refer to it.
    pub fn remove(&mut self, id: &str) {
        if let Some(slot) = self.slot(id) {
            self.vacate(slot);
            self.version += 1;
        }
    }

    /// The slot of an article that an event at `time` names, whether or not it has arrived.
    pub fn name(&mut self, id: &Id, time: Timestamp) -> Slot {
        self.slot(id).unwrap_or_else(|| {
            let slot = self.free.pop().unwrap_or(Slot(self.entries.len() as u32));
            let entry = Entry::absent(id.clone(), time);
            match self.entries.get_mut(slot.index()) {
                Some(vacant) => *vacant = entry,
                None => self.entries.push(entry),
            }
            self.slots.insert(id.clone(), slot);
            slot
        })
    }

    /// Notes an event, which keeps its article live and may show it to be older than was thought.
    pub fn touch(&mut self, slot: Slot, time: Timestamp) {
        if !self[slot].is_dated_by_publisher && time < self[slot].date {
            self.retire(slot);
            self.entries[slot.index()].date = time;
        }
        let entry = &mut self.entries[slot.index()];
        entry.active = entry.active.max(time);
        if !entry.is_live && entry.article.is_some() && entry.active >= self.horizon {
            self.enliven(slot);
        }
    }

    pub fn set_curation(&mut self, id: &Id, curation: Curation) {
        self.curations.remove(id);
        self.promotions.remove(id);
        if curation != Curation::default() {
            self.curations.insert(id.clone(), curation);
        }
        if curation.pin.is_some() || curation.boost.is_some() {
            self.promotions.insert(id.clone(), curation);
        }
        if let Some(slot) = self.slot(id) {
            self.entries[slot.index()].set_visibility(curation.hidden);
            if !self[slot].is_live && self[slot].article.is_some() {
                self.enliven(slot);
            }
        }
    }

    /// Up to `most` live articles that share heavy terms with one, itself among them, the closest first.
    pub fn alike(&self, slot: Slot, most: usize) -> Vec<(Slot, f32)> {
        best(self.matches(&self[slot].vector.heaviest(16), 32).iter(), most)
    }

    /// Dot products with `terms`, over the `depth` latest live articles that have each term.
    pub fn matches(&self, terms: &[(Term, f32)], depth: usize) -> SlotMap<f32> {
        // Looked up first and together, so that the waits for memory overlap.
        let postings = Vec::from_iter(terms.iter().map(|&(term, _)| self.index.postings(term)));
        let mut sums = self.slot_map(postings.iter().map(|articles| articles.len().min(depth)).sum());
        for (articles, &(_, factor)) in postings.into_iter().zip(terms) {
            let latest = &articles[articles.len().saturating_sub(depth)..];
            sums.update(latest.iter().copied(), |sum, weight| *sum += factor * weight);
        }
        sums
    }

    /// The articles with a pin or a boost, which may have lapsed.
    pub fn promotions(&self) -> impl Iterator<Item = (Slot, &Curation)> {
        self.promotions.iter().filter_map(|(id, curation)| Some((self.slot(id)?, curation)))
    }

    /// The vector of words that a person typed, in whichever of the catalogue's languages knows each.
    pub fn keywords(&self, words: &[String]) -> Vector {
        let mut bag = Bag::default();
        for word in words {
            let knows_it = |analyzer: &Analyzer| {
                let mut is_known = false;
                analyzer.words(word, |word| is_known |= self.vocabulary.form(word.term).is_some());
                is_known
            };
            let mut analyzers = self.languages.iter().map(|language| Analyzer::new(Some(language)));
            bag.add(&analyzers.find(knows_it).unwrap_or_else(|| Analyzer::new(None)), word, 1.0);
        }
        self.vocabulary.vector(&bag.counts(), self.terms_per_article)
    }

    /// How to write each of `terms` that some article still has.
    pub fn forms(&self, terms: impl IntoIterator<Item = (Term, f32)>) -> impl Iterator<Item = String> {
        terms.into_iter().filter_map(|(term, _)| self.vocabulary.form(term).map(str::to_owned))
    }

    pub fn add_to_audience(&mut self, slot: Slot, mix: &[f32]) {
        self.entries[slot.index()].audience.add(mix);
    }

    /// Drops every article's topic mix, to be worked out again when it is next needed.
    pub fn forget_topics(&mut self) {
        self.entries.iter_mut().for_each(|entry| (entry.topics, entry.audience) = Default::default());
        self.version += 1;
    }

    /// Stores all of an article but its vector, which waits until the whole batch has been counted.
    fn describe(&mut self, Analyzed { dated, bag }: Analyzed) -> Slot {
        let article = dated.article;
        let previous = self.slot(&article.id).map(|slot| &self[slot]);
        let is_unchanged = previous.is_none_or(|entry| {
            entry.counts == bag.counts()
                && entry.feeds == dated.feeds
                && entry.article.as_deref() == Some(&article)
        });
        let first_seen = previous.map_or(dated.first_seen, |entry| entry.date.min(dated.first_seen));
        let date = article.published.unwrap_or(first_seen);
        let slot = self.name(&article.id, date);
        self.vacate(slot);
        self.version += u64::from(!is_unchanged);

        let language = article.language.as_deref().and_then(|tag| tag.get(..2));
        self.languages.extend(language.map(str::to_ascii_lowercase));
        let is_hidden = self.curations.get(&article.id).is_some_and(|curation| curation.hidden);
        let entry = &mut self.entries[slot.index()];
        (entry.date, entry.is_dated_by_publisher) = (date, article.published.is_some());
        entry.active = entry.active.max(date);
        entry.is_newly_put = true;
        entry.counts = self.vocabulary.add(bag);
        entry.categories = [article.categories.first(), article.categories.last()]
            .map(|name| name.map(|name| Term::of(name)));
        entry.source = article.source.as_deref().map(Term::of);
        entry.feeds = dated.feeds;
        entry.article = Some(Arc::new(article));
        entry.set_visibility(is_hidden);
        slot
    }

    /// Takes the article out of a slot, and leaves what events have told of it.
    fn vacate(&mut self, slot: Slot) {
        self.retire(slot);
        self.leave_story(slot);
        let entry = &mut self.entries[slot.index()];
        self.vocabulary.remove(&entry.counts);
        *entry = Entry { active: entry.active, ..Entry::absent(entry.id.clone(), entry.date) };
    }

    fn enliven(&mut self, slot: Slot) {
        self.entries[slot.index()].is_live = true;
        self.index.insert(slot, &self.entries[slot.index()]);
    }

    fn retire(&mut self, slot: Slot) {
        if std::mem::take(&mut self.entries[slot.index()].is_live) {
            self.index.remove(slot, &self.entries[slot.index()]);
        }
    }

    fn reindex(&mut self) {
        let mut live: Vec<Slot> =
            (0..self.entries.len() as u32).map(Slot).filter(|&slot| self[slot].is_live).collect();
        live.sort_unstable_by_key(|&slot| (self[slot].date, self[slot].key));
        self.index = Index::default();
        live.into_iter().for_each(|slot| self.enliven(slot));
    }
}

impl std::ops::Index<Slot> for Catalogue {
    type Output = Entry;

    fn index(&self, slot: Slot) -> &Entry {
        &self.entries[slot.index()]
    }
}
