//! From a request to a list: retrieve, filter, score, rerank, explain. Every method takes this one path.
//!
//! A list is a function of its [`Query`] alone: a corpus, the crowd, the models, a reader and the request.

mod covisited;
mod cursor;
mod diversity;
mod eligible;
mod explain;
pub(crate) mod features;
mod filter;
mod languages;
mod query;
mod rerank;
mod retrievers;
mod score;

pub use cursor::{Cursor, InvalidCursor};
pub(crate) use eligible::Eligible;
use foldhash::HashSet;
use newsvane_records::Id;
pub(crate) use query::Query;
use rerank::{Placed, rerank};
pub(crate) use retrievers::retrieve;
use score::Scored;

use crate::corpus::{DateKey, Slot};
use crate::{ArticleKey, Contribution, Item, List, Reason, ReasonCode};

pub(crate) fn recommend(query: &Query<'_>) -> List {
    let cursor = query.request.cursor.clone().unwrap_or_default();
    if let Some(from) = cursor.dated_from() {
        return query.page_by_date(from, cursor);
    }
    let mut scored = Scored::retrieved(query, retrieve(query));
    languages::prefer_the_readers(query, &mut scored.slots);
    let page = rerank(query, &scored);
    let served = page.iter().map(|placed| query.key(scored.slots[placed.candidate]));
    List {
        cursor: (!page.is_empty()).then(|| cursor.after_ranked(served)),
        items: query.items(&scored, &page),
    }
}

pub(crate) fn rank(query: &Query<'_>, ids: &[Id]) -> List {
    let (mut slots, mut unavailable, mut given) = (Vec::new(), Vec::new(), HashSet::default());
    for id in ids.iter().filter(|&id| given.insert(id)) {
        match query.corpus.slot(id.fingerprint()).filter(|&slot| query.may_show(slot)) {
            Some(slot) => slots.push(slot),
            None => unavailable.push(id),
        }
    }
    let scored = Scored::given(query, slots);
    let page: Vec<_> =
        scored.order(query).into_iter().map(|candidate| Placed::by_score(&scored, candidate)).collect();
    let mut items = query.items(&scored, &page);
    let score = items.last().map_or(0.0, |last| last.score.min(0.0));
    items.extend(unavailable.into_iter().map(|id| Item {
        id: id.clone(),
        article: None,
        date: None,
        score,
        reason: ReasonCode::Unavailable.into(),
        duplicates: Vec::new(),
        contributions: Vec::new(),
    }));
    List { items, cursor: None }
}

/// Articles like one that is the query's last read.
pub(crate) fn related(query: &Query<'_>, article: ArticleKey) -> Option<List> {
    let slot = query.corpus.slot(article)?;
    let to = query.corpus.get(slot).filter(|document| query.may_tell_of(document))?;
    let covisited = query.covisited_with_last(1);
    let score = |slot: Slot| query.corpus.likeness(to, &query.corpus[slot]) + covisited.score(slot);
    let scored = Scored::by(retrievers::retrieve_related(query, slot), score);
    let mut stories = HashSet::default();
    let page = scored.order(query).into_iter().filter(|&candidate| {
        scored.scores[candidate] > 0.0 && stories.insert(query.key(scored.slots[candidate]))
    });
    let item = |candidate: usize| {
        let (slot, score) = (scored.slots[candidate], scored.scores[candidate]);
        let reason = query.similar(to, slot, score / 2.0).or_else(|| query.co_read(slot));
        query.item(slot, score, reason.unwrap_or(ReasonCode::More.into()), Vec::new())
    };
    Some(List { items: page.take(query.request.count).map(item).collect(), cursor: None })
}

impl Query<'_> {
    fn items(&self, scored: &Scored<'_>, page: &[Placed]) -> Vec<Item> {
        let candidates: Vec<usize> = page.iter().map(|placed| placed.candidate).collect();
        let item = |(placed, contributions): (&Placed, Vec<Contribution>)| {
            let slot = scored.slots[placed.candidate];
            let reason = placed.rule.map_or_else(|| self.reason(slot, &contributions), Reason::from);
            self.item(
                slot,
                placed.score,
                reason,
                if self.request.explain { contributions } else { Vec::new() },
            )
        };
        page.iter().zip(scored.contributions(&candidates)).map(item).collect()
    }

    pub(crate) fn item(
        &self,
        slot: Slot,
        score: f32,
        reason: Reason,
        contributions: Vec<Contribution>,
    ) -> Item {
        let document = &self.corpus[slot];
        let duplicates = self.folded_with(slot).filter(|&mate| self.may_show(mate));
        let seen = |slot: Slot| self.viewer.as_seen(&self.corpus[slot].article, &self.corpus[slot].feeds);
        let duplicates = duplicates.map(seen).collect();
        Item {
            id: document.article.id.clone(),
            article: Some(seen(slot)),
            date: Some(document.date),
            score,
            reason,
            duplicates,
            contributions,
        }
    }

    /// The far end of a list. A story stands where its newest article does.
    fn page_by_date(&self, from: DateKey, cursor: Cursor) -> List {
        let date_key = |slot: Slot| self.corpus[slot].date_key();
        let leads_story = |slot| {
            self.folded_with(slot).all(|mate| date_key(mate) < date_key(slot) || !self.may_recommend(mate))
        };
        let eligible =
            self.eligible().before(from).filter(|&slot| self.may_recommend(slot) && leads_story(slot));
        let slots: Vec<Slot> = eligible.take(self.request.count).collect();
        List {
            items: slots
                .iter()
                .map(|&slot| self.item(slot, 0.0, ReasonCode::More.into(), Vec::new()))
                .collect(),
            cursor: slots.last().map(|&last| cursor.after_dated(date_key(last))),
        }
    }
}
