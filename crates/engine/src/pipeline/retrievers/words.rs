//! Articles that share words with what the reader has read.

use newsvane_text::Term;

use super::{Candidates, Query};
use crate::Signal;
use crate::corpus::{Slot, SlotMap};
use crate::math::best;
use crate::profile::Matcher;

/// How many of a profile's terms are looked up, and how many of the latest articles for each.
#[derive(Clone, Copy)]
struct Reach {
    terms: usize,
    depth: usize,
}

/// For a method that has no other retriever.
const FAR: Reach = Reach { terms: 40, depth: 500 };
/// For `blend` with no crowd.
const MIDDLING: Reach = Reach { terms: 20, depth: 80 };
/// For `blend`, when the crowd has brought most candidates.
const NEAR: Reach = Reach { terms: 10, depth: 40 };

pub(super) fn mtt(candidates: &mut Candidates<'_, '_>) {
    tracked(candidates, candidates.query.persona.interests(), usize::MAX, FAR, candidates.wanted.max(100));
}

pub(super) fn mtt_static(candidates: &mut Candidates<'_, '_>) {
    tracked(
        candidates,
        candidates.query.persona.static_interests(),
        usize::MAX,
        FAR,
        candidates.wanted.max(100),
    );
}

pub(super) fn rocchio(candidates: &mut Candidates<'_, '_>) {
    let terms = candidates.query.persona.rocchio().heaviest(4 * FAR.terms);
    matching(candidates, &terms, FAR, candidates.wanted.max(100));
}

pub(super) fn like(candidates: &mut Candidates<'_, '_>, article: Slot) {
    let terms = candidates.query.corpus[article].vector.heaviest(FAR.terms);
    matching(candidates, &terms, FAR, candidates.wanted);
}

pub(super) fn for_blend(candidates: &mut Candidates<'_, '_>) {
    let query = candidates.query;
    let reach = if candidates.room() > candidates.percent(40) { MIDDLING } else { NEAR };
    let count = candidates.percent(8).max(candidates.room() / 3);
    if query.uses(Signal::Words) {
        matching(candidates, &query.persona.words().recent_reads.heaviest(reach.terms), reach, count);
    }
    if query.uses(Signal::Personal)
        && let Some(model) = query.persona.personal()
    {
        matching(candidates, &model.heaviest(2 * reach.terms), reach, count);
    }
    if query.uses(Signal::Interests) {
        tracked(candidates, query.persona.interests(), reach.terms / 3, reach, count / 2);
    }
}

fn matching(candidates: &mut Candidates<'_, '_>, terms: &[(Term, f32)], reach: Reach, count: usize) {
    candidates.take_best(count, matches(candidates.query, terms, reach).iter());
}

/// The best matches for the strongest `most` of a reader's interests.
fn tracked(candidates: &mut Candidates<'_, '_>, matcher: &Matcher, most: usize, reach: Reach, count: usize) {
    let mut scores: SlotMap<f32> = candidates.query.corpus.slot_map(0);
    let interests = &matcher.interests.all;
    for (interest, strength) in best(interests.iter().map(|interest| interest.strength()).enumerate(), most) {
        let matches = matches(candidates.query, &interests[interest].vector.heaviest(reach.terms), reach);
        scores.update(matches.iter(), |score, cosine| *score = score.max(cosine * strength));
    }
    candidates.take_best(count, scores.iter());
}

fn matches(query: &Query<'_>, terms: &[(Term, f32)], reach: Reach) -> SlotMap<f32> {
    query.corpus.matches(terms, reach.depth, |slot| query.eligible().contains(slot))
}
