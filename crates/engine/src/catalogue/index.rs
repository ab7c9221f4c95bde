use std::collections::BTreeSet;
use std::ops::Bound;

use foldhash::HashMap;
use newsvane_records::Timestamp;
use newsvane_text::Term;
use serde::{Deserialize, Serialize};

use super::{Entry, Slot, SlotMap};

/// An article is found by its heaviest terms. The others add little to any cosine.
const INDEXED_TERMS: usize = 24;

/// An article's place in date order.
pub(crate) type DateKey = (Timestamp, u64);

/// The ways to find live articles without looking at them all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Index {
    by_date: BTreeSet<(DateKey, Slot)>,
    by_source: HashMap<Term, BTreeSet<(DateKey, Slot)>>,
    /// In order of arrival.
    by_term: HashMap<Term, Vec<(Slot, f32)>>,
}

impl Index {
    pub fn len(&self) -> usize {
        self.by_date.len()
    }

    pub fn newest_first(&self) -> impl Iterator<Item = Slot> + Clone {
        self.by_date.iter().rev().map(|&(_, slot)| slot)
    }

    /// The articles that come before `key` in date order, the nearest first.
    pub fn before(&self, key: DateKey) -> impl Iterator<Item = Slot> {
        self.by_date.range(..(key, Slot(0))).rev().map(|&(_, slot)| slot)
    }

    /// The articles that come after `key` in date order, the nearest first.
    pub fn after(&self, key: DateKey) -> impl Iterator<Item = Slot> {
        self.by_date.range((Bound::Excluded((key, Slot(u32::MAX))), Bound::Unbounded)).map(|&(_, slot)| slot)
    }

    /// Each source with its articles, newest first.
    pub fn sources(&self) -> impl Iterator<Item = (Term, impl Iterator<Item = Slot>)> {
        self.by_source
            .iter()
            .map(|(&source, articles)| (source, articles.iter().rev().map(|&(_, slot)| slot)))
    }

    pub fn with_term(&self, term: Term) -> impl Iterator<Item = Slot> {
        self.by_term.get(&term).into_iter().flatten().map(|&(slot, _)| slot)
    }

    /// Dot products with `terms`, over the `depth` latest articles that have each term.
    pub fn matches(&self, terms: &[(Term, f32)], depth: usize) -> SlotMap<f32> {
        let mut sums = SlotMap::with_capacity(terms.len() * depth.min(64));
        for (term, factor) in terms {
            let articles = self.by_term.get(term).map(Vec::as_slice).unwrap_or_default();
            sums.update(articles.iter().rev().take(depth).copied(), |sum, weight| *sum += factor * weight);
        }
        sums
    }

    pub(super) fn insert(&mut self, slot: Slot, entry: &Entry) {
        let dated = ((entry.date, entry.key), slot);
        self.by_date.insert(dated);
        if let Some(source) = entry.source {
            self.by_source.entry(source).or_default().insert(dated);
        }
        for (term, weight) in entry.vector.heaviest(INDEXED_TERMS) {
            self.by_term.entry(term).or_default().push((slot, weight));
        }
    }

    pub(super) fn remove(&mut self, slot: Slot, entry: &Entry) {
        let dated = ((entry.date, entry.key), slot);
        self.by_date.remove(&dated);
        if let Some(articles) = entry.source.and_then(|source| self.by_source.get_mut(&source)) {
            articles.remove(&dated);
        }
        for (term, _) in entry.vector.heaviest(INDEXED_TERMS) {
            if let Some(articles) = self.by_term.get_mut(&term)
                && let Some(place) = articles.iter().rposition(|&(other, _)| other == slot)
            {
                articles.remove(place);
            }
        }
    }
}
