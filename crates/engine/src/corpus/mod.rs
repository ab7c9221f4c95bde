//! The live articles, with their vectors and indexes.

mod analyzed;
mod back_catalogue;
mod curation;
mod document;
mod facets;
mod index;
mod language;
mod meanings;
mod slot;
mod slot_map;
mod slot_set;
mod stories;
mod words;

pub use analyzed::Analyzed;
use curation::Curations;
pub use document::ArticleKey;
pub(crate) use document::Document;
pub(crate) use facets::Facet;
pub(crate) use index::{DateKey, Index};
pub(crate) use language::Language;
use newsvane_records::{Curation, Subscriptions, Timestamp, Viewer};
use newsvane_text::{SharedMap, Vocabulary};
use serde::{Deserialize, Serialize};
pub(crate) use slot::{Renumbering, Slot};
pub(crate) use slot_map::SlotMap;
pub(crate) use slot_set::SlotSet;

use crate::Settings;
use crate::meaning::{Meaning, Sketch, Space};
use crate::paged::Paged;

/// A batch renews the words' weights at once if the corpus is at most this many times its size, as that then
/// costs about what the batch did. Otherwise it is left to a sweep.
const RENEWING_BATCHES: usize = 8;

/// A clone costs next to nothing, and shares all that neither changes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Corpus {
    /// An event can name an article before it arrives or after it is deleted, so a slot may have no document.
    slots: SharedMap<ArticleKey, Slot>,
    documents: Paged<Option<Document>>,
    pub index: Index,
    pub vocabulary: Vocabulary,
    pub space: Space,
    /// Those of the live articles' meanings, side by side to be scanned.
    sketches: Paged<Sketch>,
    stories: SharedMap<ArticleKey, Vec<Slot>>,
    pub curations: Curations,
    /// The feeds whose articles everyone sees.
    pub site_feeds: Subscriptions,
    languages: imbl::OrdSet<String>,
    pub generation: Generation,
    /// The articles of this generation that have come, gone or been edited, live or not, in that order.
    revised: imbl::Vector<ArticleKey>,
    terms_per_article: usize,
    story_cosine: f32,
}

/// Within a generation, no article is evicted, and neither the words' weights nor the mean of the meanings change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Generation {
    sweeps: u32,
    renewals: u32,
}

impl Corpus {
    pub fn new(settings: &Settings) -> Self {
        Self {
            terms_per_article: settings.text.terms,
            story_cosine: settings.blend.story_cosine,
            ..Self::default()
        }
    }

    /// The number of slots.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn slot(&self, article: ArticleKey) -> Option<Slot> {
        self.slots.get(&article).copied()
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Option<&Document> {
        self.documents.get(slot.index())?.as_ref()
    }

    pub fn find(&self, article: ArticleKey) -> Option<&Document> {
        self.get(self.slot(article)?)
    }

    /// Somebody with no feeds of their own.
    pub fn anybody(&self) -> Viewer {
        Viewer { site: self.site_feeds.clone(), ..Viewer::default() }
    }

    /// Whether somebody may so much as learn of an article, live or not.
    #[inline]
    pub fn reveals(&self, document: &Document, viewer: &Viewer, now: Timestamp) -> bool {
        document.is_out(now)
            && viewer.may_see(&document.feeds)
            && (document.is_live || !self.curations.hides(document.key))
    }

    pub fn revision(&self) -> usize {
        self.revised.len()
    }

    /// The articles that a profile would learn something else from than it did at an earlier revision.
    pub fn revised_since(&self, revision: usize) -> impl Iterator<Item = ArticleKey> {
        (revision..self.revised.len()).map(|revision| self.revised[revision])
    }

    /// Notes a change to an article that is not live, for those who have read it.
    pub fn note_revised(&mut self, article: ArticleKey) {
        self.revised.push_back(article);
    }

    /// The slot of an article, whether or not it has arrived.
    pub fn name(&mut self, article: ArticleKey) -> Slot {
        self.slot(article).unwrap_or_else(|| {
            let slot = Slot::at(self.slots.len());
            self.slots.insert(article, slot);
            slot
        })
    }

    /// Adds or replaces articles. Returns the slots of those whose text is new, in date order.
    pub fn put<'a>(&mut self, articles: impl Iterator<Item = &'a Analyzed>) -> Vec<Slot> {
        let mut slots = Vec::from_iter(articles.filter_map(|analyzed| self.describe(analyzed)));
        slots.sort_unstable_by_key(|&slot| self[slot].date_key());
        slots.dedup();
        if self.has_drifted() && self.index.len() <= RENEWING_BATCHES * slots.len() {
            self.renew_weights();
        } else {
            slots.iter().for_each(|&slot| self.weigh_and_index(slot));
        }
        slots.iter().for_each(|&slot| self.join_story(slot));
        slots
    }

    /// Gives articles the vectors that have come after them. Returns the slots of those that are live.
    pub fn embed(&mut self, meanings: &[(ArticleKey, Meaning)]) -> Vec<Slot> {
        let mut slots = Vec::new();
        for (article, meaning) in meanings {
            self.note_revised(*article);
            if let Some(slot) = self.slot(*article).filter(|&slot| self.get(slot).is_some()) {
                self.set_meaning(slot, Some(meaning));
                slots.push(slot);
            }
        }
        if self.space.has_drifted() && self.index.len() <= RENEWING_BATCHES * slots.len() {
            self.renew_weights();
        }
        slots.iter().for_each(|&slot| self.join_story(slot));
        slots
    }

    /// Drops every vector of meaning, which starts a new generation.
    pub fn forget_meanings(&mut self) {
        self.documents.iter_mut().flatten().for_each(|document| document.meaning = None);
        (self.space, self.sketches) = Default::default();
        self.start_generation();
    }

    /// Whether the words' weights or the mean of the meanings are out of date.
    pub fn has_drifted(&self) -> bool {
        self.vocabulary.has_drifted() || self.space.has_drifted()
    }

    /// Deletes an article. Its slot keeps the crowd's counts, in case it comes back.
    pub fn remove(&mut self, article: ArticleKey) {
        self.note_revised(article);
        if let Some(slot) = self.slot(article) {
            self.clear(slot);
        }
    }

    pub fn curate(&mut self, article: ArticleKey, curation: Curation) {
        self.curations.set(article, curation);
        if let Some(document) = self.slot(article).and_then(|slot| self.get_mut(slot)) {
            document.is_hidden = curation.hidden;
        }
    }

    /// Gives an article of the archive a slot, in one request's own copy of the corpus.
    pub fn borrow(&mut self, document: Document) {
        let slot = self.name(document.key);
        *self.documents.get_mut(slot.index()) = Some(document);
    }

    /// Evicts articles, and starts a new generation.
    pub fn sweep(&mut self, slots: &Renumbering) {
        if slots.evicts_any() {
            for slot in (0..self.len()).map(Slot::at).filter(|&slot| slots.of(slot).is_none()) {
                self.leave_story(slot);
                if let Some(document) = self.documents.get_mut(slot.index()).take() {
                    self.vocabulary.remove(&document.counts);
                }
            }
            self.slots = self.slots.iter().filter_map(|(&key, &slot)| Some((key, slots.of(slot)?))).collect();
            self.documents = slots.compact(&self.documents);
            self.sketches = slots.compact(&self.sketches);
            self.index.renumber(slots);
            self.stories.iter_mut().for_each(|(_, members)| members.retain_mut(|slot| slots.update(slot)));
        }
        if self.has_drifted() {
            self.renew_weights();
        }
        self.generation.sweeps += 1;
        self.revised.clear();
    }

    /// Stores an article. If its text is new, its vector waits until the whole batch has been counted, and this
    /// returns its slot.
    fn describe(&mut self, analyzed: &Analyzed) -> Option<Slot> {
        let mut document = Document::new(analyzed);
        document.is_live = true;
        document.is_hidden = self.curations.hides(document.key);
        let slot = self.name(document.key);
        let held = self.get(slot).cloned();
        let alike = held.filter(|held| held.teaches_the_same_as(&document));
        match &alike {
            Some(held) if held.article == document.article && held.feeds == document.feeds => return None,
            Some(held) => {
                self.index.remove(slot, held);
                document.vector = held.vector.clone();
                document.meaning.clone_from(&held.meaning);
                document.story = held.story;
            }
            None => {
                self.clear(slot);
                self.note_revised(document.key);
                if self.anybody().may_see(&document.feeds) {
                    self.vocabulary.add(&analyzed.bag);
                } else {
                    self.vocabulary.add_private(&analyzed.bag);
                }
            }
        }
        let language = document.article.language.as_deref().and_then(|tag| tag.get(..2));
        self.languages.extend(language.map(str::to_ascii_lowercase));
        self.index.insert(slot, &document);
        *self.documents.get_mut(slot.index()) = Some(document);
        if alike.is_none() {
            self.set_meaning(slot, analyzed.meaning.as_deref());
        }
        alike.is_none().then_some(slot)
    }

    fn start_generation(&mut self) {
        self.generation.renewals += 1;
        self.revised.clear();
    }

    fn clear(&mut self, slot: Slot) {
        self.leave_story(slot);
        self.set_meaning(slot, None);
        if let Some(document) = self.documents.get_mut(slot.index()).take() {
            self.index.remove(slot, &document);
            self.index.remove_terms(slot, &document);
            self.vocabulary.remove(&document.counts);
        }
    }

    fn get_mut(&mut self, slot: Slot) -> Option<&mut Document> {
        self.documents.get_mut(slot.index()).as_mut()
    }
}

/// For a slot that is known to have a document, such as a candidate's.
impl std::ops::Index<Slot> for Corpus {
    type Output = Document;

    #[inline]
    fn index(&self, slot: Slot) -> &Document {
        self.get(slot).expect("the slot has a document")
    }
}
