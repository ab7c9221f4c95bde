//! Reranking: from scored candidates to a page.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::Query;
use super::diversity::DiversityPenalty;
use super::score::Scored;
use crate::corpus::Slot;
use crate::crowd::scale;
use crate::math::DAY;
use crate::{Cursor, ReasonCode};

/// An article with fewer reads and impressions than this is unexplored.
const EXPLORED: f32 = 3.0;

/// A candidate that has a place on the page.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    pub candidate: usize,
    pub score: f32,
    /// Set if a rule gave it the place, not its score.
    pub rule: Option<ReasonCode>,
}

impl Placed {
    pub fn by_score(scored: &Scored<'_>, candidate: usize) -> Self {
        Self { candidate, score: scored.scores[candidate], rule: None }
    }
}

pub(super) fn rerank(query: &Query<'_>, scored: &Scored<'_>) -> Vec<Placed> {
    let mut order = scored.order(query);
    let mut page = if query.is_blend() {
        fold_stories(query, scored, &mut order);
        let mut page = diversify(query, scored, &mut order);
        explore(query, scored, &order, &mut page);
        page
    } else {
        order.iter().take(query.request.count).map(|&candidate| Placed::by_score(scored, candidate)).collect()
    };
    pin(query, scored, &mut page);
    page
}

/// Keeps the best article of each story.
fn fold_stories(query: &Query<'_>, scored: &Scored<'_>, order: &mut Vec<usize>) {
    let mut stories = foldhash::HashSet::default();
    order.retain(|&candidate| {
        query.corpus[scored.slots[candidate]].story.is_none_or(|story| stories.insert(story))
    });
}

/// Takes a page from `order`, each time the best after what its source and its interest have had.
fn diversify(query: &Query<'_>, scored: &Scored<'_>, order: &mut Vec<usize>) -> Vec<Placed> {
    let (mut penalty, spread) = (DiversityPenalty::new(query, scored), query.settings.blend.spread);
    let mut page = Vec::with_capacity(query.request.count.min(order.len()));
    while page.len() < query.request.count && !order.is_empty() {
        let mut leader = (0, f32::NEG_INFINITY);
        for (place, &candidate) in order.iter().enumerate() {
            if scored.scores[candidate] <= leader.1 {
                break;
            }
            let score = scored.scores[candidate] - spread * penalty.of(candidate);
            if score > leader.1 {
                leader = (place, score);
            }
        }
        let candidate = order.remove(leader.0);
        penalty.take(candidate);
        page.push(Placed { candidate, score: leader.1, rule: None });
    }
    page
}

/// Now and then gives the last place to the best new article that few have seen, unless the page has one.
fn explore(query: &Query<'_>, scored: &Scored<'_>, rest: &[usize], page: &mut [Placed]) {
    let is_unexplored = |candidate: usize| query.is_unexplored(scored.slots[candidate]);
    // The same until something happens, so that asking twice gives the same list.
    let lot = FixedState::with_seed(query.settings.seed).hash_one((query.reader_key, query.clock)) as f32
        / u64::MAX as f32;
    if lot < query.settings.blend.explore
        && !page.iter().any(|placed| is_unexplored(placed.candidate))
        && let [_, _, _, .., last] = page
        && let Some(&candidate) = rest.iter().find(|&&candidate| is_unexplored(candidate))
    {
        *last = Placed {
            candidate,
            score: scored.scores[candidate].min(last.score),
            rule: Some(ReasonCode::Explore),
        };
    }
}

/// Moves the editors' pins to their positions, if those are on this page.
fn pin(query: &Query<'_>, scored: &Scored<'_>, page: &mut Vec<Placed>) {
    let key = |candidate: usize| query.key(scored.slots[candidate]);
    let candidate_of = |slot| scored.slots.iter().position(|&candidate| candidate == slot);
    let mut pins: Vec<_> =
        query.pins().filter_map(|(slot, place)| Some((place, candidate_of(slot)?))).collect();
    pins.sort_unstable_by_key(|&(place, candidate)| (key(candidate), place));
    pins.dedup_by_key(|&mut (_, candidate)| key(candidate));
    pins.sort_unstable();
    page.retain(|placed| pins.iter().all(|&(_, candidate)| key(candidate) != key(placed.candidate)));
    for (place, candidate) in pins {
        page.insert(
            place.min(page.len()),
            Placed { rule: Some(ReasonCode::Editors), ..Placed::by_score(scored, candidate) },
        );
    }
    page.truncate(query.request.count);
}

impl Query<'_> {
    /// Whether an article is new, and neither this reader nor more than a few others have seen it.
    pub(super) fn is_unexplored(&self, slot: Slot) -> bool {
        let tally = self.crowd.counts.of(slot);
        let exposure = (tally.reads[scale::WEEK] + tally.impressions[scale::WEEK]) * self.fading[scale::WEEK];
        exposure < EXPLORED
            && self.since(self.corpus[slot].date) < DAY as f32
            && self.interaction(slot).is_none()
    }

    /// The pins that have not lapsed and that fall on this page, with their places on it.
    fn pins(&self) -> impl Iterator<Item = (Slot, usize)> {
        let served = self.request.cursor.as_ref().map_or(0, Cursor::served);
        self.promotions.iter().filter_map(move |&(slot, curation)| {
            let pin = curation.pin.filter(|pin| self.request.now < pin.until)?;
            let place = usize::from(pin.position).saturating_sub(1 + served);
            (place < self.request.count).then_some((slot, place))
        })
    }
}
