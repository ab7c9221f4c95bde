use std::collections::BTreeSet;
use std::ops::Bound;

use foldhash::HashMap;
use newsvane_records::Timestamp;
use newsvane_text::Term;
use serde::{Deserialize, Serialize};

use super::{Entry, Slot};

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
        self.postings(term).iter().map(|&(slot, _)| slot)
    }

    /// The articles that have a term, with its weight in each, in order of arrival.
    pub(super) fn postings(&self, term: Term) -> &[(Slot, f32)] {
        self.by_term.get(&term).map(Vec::as_slice).unwrap_or_default()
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

    /// Removes many articles in one pass.
    pub(super) fn retain(&mut self, is_live: &[bool]) {
        self.by_date.retain(|(_, slot)| is_live[slot.index()]);
        self.by_source.retain(|_, articles| {
            articles.retain(|(_, slot)| is_live[slot.index()]);
            !articles.is_empty()
        });
        self.by_term.retain(|_, articles| {
            articles.retain(|(slot, _)| is_live[slot.index()]);
            !articles.is_empty()
        });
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
