//! The corpus as vectors of words.

use newsvane_text::{Analyzer, Bag, Term, Vector};

use super::{Corpus, Document, Slot, SlotMap};
use crate::math::best;

impl Corpus {
    /// An article's vector by the present weights, whether or not it is live.
    pub fn vector_of(&self, document: &Document) -> Vector {
        self.vocabulary.vector(&document.counts, self.terms_per_article)
    }

    /// Up to `most` live articles that share heavy terms with one, itself among them, the closest first.
    pub fn alike(&self, slot: Slot, most: usize) -> Vec<(Slot, f32)> {
        best(self.matches(&self[slot].vector.heaviest(16), 32, |_| true).iter(), most)
    }

    /// Dot products with `terms`, over the `depth` latest articles that have each term and are admitted.
    pub fn matches(
        &self,
        terms: &[(Term, f32)],
        depth: usize,
        admits: impl Fn(Slot) -> bool,
    ) -> SlotMap<f32> {
        // Looked up first and together, so that the waits for memory overlap.
        let postings = Vec::from_iter(terms.iter().map(|&(term, _)| self.index.postings(term)));
        let mut sums = self.slot_map(postings.iter().map(|articles| articles.len().min(depth)).sum());
        let mut latest = Vec::new();
        for (articles, &(_, factor)) in postings.into_iter().zip(terms) {
            latest.extend(articles.iter().rev().filter(|&&(slot, _)| admits(slot)).take(depth));
            sums.update(latest.drain(..), |sum, weight: f32| *sum += factor * weight);
        }
        sums
    }

    /// The vector of words that a person typed, in whichever of the corpus's languages knows each.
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

    /// How to write each of `terms` that some live article has.
    pub fn forms(&self, terms: impl IntoIterator<Item = (Term, f32)>) -> impl Iterator<Item = String> {
        terms.into_iter().filter_map(|(term, _)| self.vocabulary.form(term).map(str::to_owned))
    }

    pub(super) fn weigh_and_index(&mut self, slot: Slot) {
        if let Some(document) = self.documents.get_mut(slot.index()) {
            document.vector = self.vocabulary.vector(&document.counts, self.terms_per_article);
            self.index.insert_terms(slot, document);
        }
    }

    /// Weighs every article again, which starts a new generation.
    pub(super) fn renew_weights(&mut self) {
        self.vocabulary.renew_weights();
        for document in self.documents.iter_mut().flatten() {
            document.vector = self.vocabulary.vector(&document.counts, self.terms_per_article);
        }
        let mut index = std::mem::take(&mut self.index);
        index.renew_terms(|slot| &self[slot]);
        self.index = index;
        self.renew_space();
        self.start_generation();
    }
}
