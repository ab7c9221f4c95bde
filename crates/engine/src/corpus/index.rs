use std::hash::Hash;
use std::ops::Bound;
use std::sync::Arc;

use foldhash::HashMap;
use imbl::OrdSet;
use newsvane_records::Timestamp;
use newsvane_text::{SharedMap, Term};
use serde::{Deserialize, Serialize};

use super::{ArticleKey, Document, Facet, Renumbering, Slot};

/// An article is found by its heaviest terms. The others add little to any cosine.
const INDEXED_TERMS: usize = 24;

/// An article's place in date order.
pub(crate) type DateKey = (Timestamp, ArticleKey);

/// The ways to find live articles without looking at them all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Index {
    by_date: OrdSet<(DateKey, Slot)>,
    /// In date order.
    by_source: Lists<Term, (DateKey, Slot)>,
    /// In order of arrival, with the term's weight in each article.
    by_term: Lists<Term, (Slot, f32)>,
    by_facet: Lists<Facet, Slot>,
}

/// A list for each key. No list is empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Lists<K: Hash + Eq + Clone, T: Clone>(SharedMap<K, Arc<Vec<T>>>);

impl Index {
    pub fn len(&self) -> usize {
        self.by_date.len()
    }

    pub fn newest_first(&self) -> impl Iterator<Item = Slot> {
        self.by_date.iter().rev().map(|&(_, slot)| slot)
    }

    /// The articles that come before `key` in date order, the nearest first.
    pub fn before(&self, key: DateKey) -> impl Iterator<Item = (DateKey, Slot)> {
        self.by_date.range(..(key, Slot(0))).rev().copied()
    }

    /// The articles that come after `key` in date order, the nearest first.
    pub fn after(&self, key: DateKey) -> impl Iterator<Item = (DateKey, Slot)> {
        self.by_date.range((Bound::Excluded((key, Slot(u32::MAX))), Bound::Unbounded)).copied()
    }

    /// Each source's articles, newest first.
    pub fn sources(&self) -> impl Iterator<Item = impl Iterator<Item = Slot>> {
        self.by_source.0.values().map(|articles| articles.iter().rev().map(|&(_, slot)| slot))
    }

    /// The articles that have a term, with its weight in each, in order of arrival.
    pub fn postings(&self, term: Term) -> &[(Slot, f32)] {
        self.by_term.get(&term)
    }

    pub fn with_facet(&self, facet: Facet) -> &[Slot] {
        self.by_facet.get(&facet)
    }

    pub fn facets(&self) -> impl Iterator<Item = Facet> {
        self.by_facet.0.keys().copied()
    }

    /// Indexes all of an article but its terms.
    pub(super) fn insert(&mut self, slot: Slot, document: &Document) {
        let dated = (document.date_key(), slot);
        self.by_date.insert(dated);
        if let Some(source) = document.source {
            let articles = self.by_source.get_mut(source);
            articles.insert(articles.partition_point(|other| *other < dated), dated);
        }
        for facet in Facet::all_of(document) {
            self.by_facet.get_mut(facet).push(slot);
        }
    }

    pub(super) fn remove(&mut self, slot: Slot, document: &Document) {
        self.by_date.remove(&(document.date_key(), slot));
        if let Some(source) = document.source {
            self.by_source.remove(source, |&(_, other)| other == slot);
        }
        for facet in Facet::all_of(document) {
            self.by_facet.remove(facet, |&other| other == slot);
        }
    }

    pub(super) fn insert_terms(&mut self, slot: Slot, document: &Document) {
        for (term, weight) in document.vector.heaviest(INDEXED_TERMS) {
            self.by_term.get_mut(term).push((slot, weight));
        }
    }

    pub(super) fn remove_terms(&mut self, slot: Slot, document: &Document) {
        for (term, _) in document.vector.heaviest(INDEXED_TERMS) {
            self.by_term.remove(term, |&(other, _)| other == slot);
        }
    }

    /// Indexes every article's terms again, in date order.
    pub(super) fn renew_terms<'a>(&mut self, document: impl Fn(Slot) -> &'a Document) {
        let mut postings: HashMap<Term, Vec<(Slot, f32)>> = HashMap::default();
        for &(_, slot) in &self.by_date {
            for (term, weight) in document(slot).vector.heaviest(INDEXED_TERMS) {
                postings.entry(term).or_default().push((slot, weight));
            }
        }
        self.by_term = Lists(postings.into_iter().map(|(term, list)| (term, Arc::new(list))).collect());
    }

    pub(super) fn renumber(&mut self, slots: &Renumbering) {
        self.by_date = self.by_date.iter().filter_map(|&(key, slot)| Some((key, slots.of(slot)?))).collect();
        self.by_source.retain(|(_, slot)| slots.update(slot));
        self.by_term.retain(|(slot, _)| slots.update(slot));
        self.by_facet.retain(|slot| slots.update(slot));
    }
}

impl<K: Hash + Eq + Clone, T: Clone> Default for Lists<K, T> {
    fn default() -> Self {
        Self(SharedMap::default())
    }
}

impl<K: Hash + Eq + Copy, T: Clone> Lists<K, T> {
    fn get(&self, key: &K) -> &[T] {
        self.0.get(key).map_or(&[], |list| list.as_slice())
    }

    fn get_mut(&mut self, key: K) -> &mut Vec<T> {
        Arc::make_mut(self.0.entry(key).or_default())
    }

    /// Removes one item. The search is from the end, as it is mostly new articles that are edited.
    fn remove(&mut self, key: K, is_it: impl Fn(&T) -> bool) {
        let list = self.get_mut(key);
        if let Some(position) = list.iter().rposition(is_it) {
            list.remove(position);
        }
        if list.is_empty() {
            self.0.remove(&key);
        }
    }

    fn retain(&mut self, keep: impl Fn(&mut T) -> bool) {
        let mut emptied = Vec::new();
        for (&key, list) in self.0.iter_mut() {
            Arc::make_mut(list).retain_mut(&keep);
            emptied.extend(list.is_empty().then_some(key));
        }
        for key in emptied {
            self.0.remove(&key);
        }
    }
}
