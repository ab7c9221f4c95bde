//! From a request to a list: gather, filter, score, arrange, explain. Every method takes this one path.

mod arrange;
mod cursor;
mod explain;
pub(crate) mod features;
mod filter;
mod kinds;
mod linked;
mod query;
mod score;
mod sources;

use arrange::{Placed, arrange};
pub use cursor::{Cursor, InvalidCursor};
use foldhash::HashSet;
use newsvane_records::Id;
pub(crate) use query::Query;
use score::Scored;
pub(crate) use sources::gather;

use crate::catalogue::{DateKey, Slot};
use crate::{Contribution, Engine, Item, List, Reason, ReasonCode, Request};

impl Engine {
    /// A page of articles that the reader has not read. Where the method has too little to say, what is trending
    /// and then what is new fill the page.
    pub fn recommend(&self, request: &Request) -> List {
        let query = Query::new(self, request);
        let cursor = request.cursor.clone().unwrap_or_default();
        if let Some(from) = cursor.dated_from() {
            return query.page_by_date(from, cursor);
        }
        let scored = Scored::gathered(&query, gather(&query));
        let page = arrange(&query, &scored);
        let served = page.iter().map(|placed| query.key(scored.slots[placed.candidate]));
        List {
            cursor: (!page.is_empty()).then(|| cursor.after_ranked(served)),
            items: query.items(&scored, &page),
        }
    }

    /// Every id given, once, best first. Those that are unknown or may not be shown come last.
    pub fn rank(&self, request: &Request, ids: &[Id]) -> List {
        let query = Query::new(self, request);
        let (mut slots, mut unavailable, mut given) = (Vec::new(), Vec::new(), HashSet::default());
        for id in ids.iter().filter(|&id| given.insert(id)) {
            match self.catalogue.slot(id).filter(|&slot| query.may_show(slot)) {
                Some(slot) => slots.push(slot),
                None => unavailable.push(id),
            }
        }
        let scored = Scored::given(&query, slots);
        let page: Vec<_> =
            scored.order(&query).into_iter().map(|candidate| Placed::by_score(&scored, candidate)).collect();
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

    /// Articles like this one in words or in readers. There is no list for one that is unknown or may not be shown.
    ///
    /// The request's method and context are not used.
    pub fn related(&self, id: &Id, request: &Request) -> Option<List> {
        let to = self.catalogue.slot(id).filter(|&slot| self.catalogue[slot].known_to(request).is_some())?;
        let request = Request { context: vec![id.clone()], method: crate::Method::Blend, ..request.clone() };
        let query = Query::about(self, &request);
        let cosine = |slot: Slot| self.catalogue[to].vector.cosine(&self.catalogue[slot].vector);
        let scored =
            Scored::by(sources::gather_related(&query, to), |slot| cosine(slot) + query.linked().score(slot));
        let mut stories = HashSet::default();
        let page = scored
            .order(&query)
            .into_iter()
            .filter(|&candidate| stories.insert(query.key(scored.slots[candidate])));
        let item = |candidate: usize| {
            let (slot, score) = (scored.slots[candidate], scored.scores[candidate]);
            let reason = query.similar(to, slot, score / 2.0).or_else(|| query.co_read(slot));
            query.item(slot, score, reason.unwrap_or(ReasonCode::More.into()), Vec::new())
        };
        Some(List { items: page.take(request.count).map(item).collect(), cursor: None })
    }

    /// Whether an article is among those that [`Engine::recommend`] would score. It tells a miss at gathering
    /// from a miss at scoring.
    pub fn gathers(&self, request: &Request, id: &str) -> bool {
        self.catalogue.slot(id).is_some_and(|slot| gather(&Query::new(self, request)).contains(&slot))
    }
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
        let entry = &self.catalogue[slot];
        let duplicates = self.folded_with(slot).filter(|&mate| self.may_show(mate));
        let seen = |slot: Slot| {
            Some(
                self.request
                    .filter
                    .as_seen(self.catalogue[slot].article.as_ref()?, &self.catalogue[slot].feeds),
            )
        };
        let duplicates = duplicates.filter_map(seen).collect();
        Item {
            id: entry.id.clone(),
            article: seen(slot),
            date: Some(entry.date),
            score,
            reason,
            duplicates,
            contributions,
        }
    }

    /// The far end of a list. A story stands where its newest article does.
    fn page_by_date(&self, from: DateKey, cursor: Cursor) -> List {
        let date_key = |slot: Slot| (self.catalogue[slot].date, self.catalogue[slot].key);
        let leads_story = |slot| {
            self.folded_with(slot).all(|mate| date_key(mate) < date_key(slot) || !self.may_recommend(mate))
        };
        let eligible =
            self.catalogue.index.before(from).filter(|&slot| self.may_recommend(slot) && leads_story(slot));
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
