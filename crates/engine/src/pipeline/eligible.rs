//! The live articles that a request's viewer and filters leave, found from the index and not by looking at each.
//!
//! Retrieval looks only among these, so a narrow filter still fills its page. They may be too many, but never
//! too few: the rule itself is in `filter.rs`, and every candidate goes through it.

use std::cell::OnceCell;
use std::cmp::Reverse;

use either::Either;
use newsvane_records::{Timestamp, Viewer};

use crate::corpus::{Corpus, DateKey, Facet, Slot, SlotSet};
use crate::{Filter, Request};

/// With at most one article in this many eligible, sorting those costs less than walking past the others.
const FEW: usize = 32;

pub(crate) struct Eligible<'a> {
    corpus: &'a Corpus,
    /// There is none if nothing narrows the corpus.
    bitmap: Option<SlotSet>,
    len: usize,
    oldest: Timestamp,
    few: OnceCell<Vec<(DateKey, Slot)>>,
}

impl<'a> Eligible<'a> {
    pub fn new(corpus: &'a Corpus, viewer: &Viewer, request: &Request) -> Self {
        let mut eligible = Self::visible_to(corpus, viewer);
        for facets in conditions(&request.filter, viewer) {
            eligible.narrow(facets);
        }
        if let Some(seconds) = request.filter.max_age_seconds {
            eligible.oldest = request.now.plus_seconds(-seconds - 1.0);
        }
        eligible
    }

    pub fn visible_to(corpus: &'a Corpus, viewer: &Viewer) -> Self {
        let len = corpus.index.len();
        let mut eligible = Self { corpus, bitmap: None, len, oldest: Timestamp::MIN, few: OnceCell::new() };
        if corpus.index.with_facet(Facet::NoFeed).len() < len {
            eligible.narrow(viewer.feeds().map(Facet::Feed).chain([Facet::NoFeed]));
        }
        eligible
    }

    /// How many there are, of any age.
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn contains(&self, slot: Slot) -> bool {
        self.bitmap.as_ref().is_none_or(|bitmap| bitmap.contains(slot))
    }

    pub fn newest_first(&self) -> impl Iterator<Item = Slot> {
        self.before((Timestamp::MAX, u64::MAX))
    }

    /// Those that come before `key` in date order, the nearest first.
    pub fn before(&self, key: DateKey) -> impl Iterator<Item = Slot> {
        let dated = match self.few() {
            Some(few) => Either::Left(few[few.partition_point(|&(other, _)| other >= key)..].iter().copied()),
            None => Either::Right(self.corpus.index.before(key)),
        };
        let young = dated.take_while(|&((date, _), _)| date >= self.oldest);
        young.map(|(_, slot)| slot).filter(|&slot| self.contains(slot))
    }

    /// Those that come after `key` in date order, the nearest first.
    pub fn after(&self, key: DateKey) -> impl Iterator<Item = Slot> {
        let dated = match self.few() {
            Some(few) => {
                Either::Left(few[..few.partition_point(|&(other, _)| other > key)].iter().rev().copied())
            }
            None => Either::Right(self.corpus.index.after(key)),
        };
        dated.map(|(_, slot)| slot).filter(|&slot| self.contains(slot))
    }

    /// Keeps only the articles that have one of these facets.
    fn narrow(&mut self, facets: impl IntoIterator<Item = Facet>) {
        let mut bitmap = SlotSet::new(self.corpus);
        for facet in facets {
            for &slot in self.corpus.index.with_facet(facet) {
                bitmap.insert(slot);
            }
        }
        if let Some(earlier) = &self.bitmap {
            bitmap.intersect_with(earlier);
        }
        self.len = bitmap.len();
        self.bitmap = Some(bitmap);
    }

    /// All of them, newest first, if they are few.
    fn few(&self) -> Option<&[(DateKey, Slot)]> {
        let bitmap = self.bitmap.as_ref().filter(|_| self.len * FEW <= self.corpus.index.len())?;
        Some(self.few.get_or_init(|| {
            let mut few = Vec::from_iter(bitmap.iter().map(|slot| (self.corpus[slot].date_key(), slot)));
            few.sort_unstable_by_key(|&dated| Reverse(dated));
            few
        }))
    }
}

/// For each condition of a filter, the facets of which an article that meets it has at least one.
fn conditions(filter: &Filter, viewer: &Viewer) -> Vec<Vec<Facet>> {
    let mut sources = Vec::new();
    for source in &filter.sources {
        // An article that is named after somebody else's feed goes by the name of the viewer's.
        let named =
            viewer.own.iter().chain(viewer.site.iter()).filter(|(_, followed)| followed.name == *source);
        sources.extend(named.map(|(&feed, _)| Facet::Feed(feed)).chain([Facet::source(source)]));
    }
    let mut categories = Vec::from_iter(filter.categories.iter().map(|name| Facet::category(name)));
    if !categories.is_empty() {
        categories.push(Facet::ManyCategories);
    }
    let languages = filter.languages.iter().map(|tag| Facet::language(tag)).collect();
    let mut conditions =
        Vec::from_iter([sources, categories, languages].into_iter().filter(|facets| !facets.is_empty()));
    for condition in &filter.attributes {
        let values = condition.fingerprints.iter().copied().map(Facet::attribute);
        let feeds = condition.feeds(viewer).map(Facet::Feed);
        conditions.push(values.chain(feeds).chain([Facet::ManyAttributes]).collect());
    }
    conditions
}
