//! Articles that share words with what the reader has read.

use newsvane_text::Term;

use super::Candidates;
use crate::Signal;
use crate::catalogue::{Slot, SlotMap};
use crate::math::best;
use crate::taste::{Interests, profile};

/// How many of a profile's terms are looked up, and how many of the latest articles for each.
#[derive(Clone, Copy)]
struct Reach {
    terms: usize,
    depth: usize,
}

/// For a method that has no other source.
const FAR: Reach = Reach { terms: 40, depth: 500 };
/// For `blend` with no crowd.
const MIDDLING: Reach = Reach { terms: 20, depth: 80 };
/// For `blend`, when the crowd has brought most candidates.
const NEAR: Reach = Reach { terms: 10, depth: 40 };

pub(super) fn mtt(candidates: &mut Candidates<'_, '_>) {
    tracked(candidates, candidates.query.taste.interests(), usize::MAX, FAR, candidates.wanted.max(100));
}

pub(super) fn mtt_static(candidates: &mut Candidates<'_, '_>) {
    tracked(
        candidates,
        candidates.query.taste.static_interests(),
        usize::MAX,
        FAR,
        candidates.wanted.max(100),
    );
}

pub(super) fn rocchio(candidates: &mut Candidates<'_, '_>) {
    let terms = candidates.query.taste.rocchio().heaviest(0, 4 * FAR.terms);
    matching(candidates, &terms, FAR, candidates.wanted.max(100));
}

pub(super) fn like(candidates: &mut Candidates<'_, '_>, article: Slot) {
    let terms = candidates.query.catalogue[article].vector.heaviest(FAR.terms);
    matching(candidates, &terms, FAR, candidates.wanted);
}

pub(super) fn for_blend(candidates: &mut Candidates<'_, '_>) {
    let query = candidates.query;
    let reach = if candidates.room() > candidates.percent(40) { MIDDLING } else { NEAR };
    let count = candidates.percent(8).max(candidates.room() / 3);
    if query.uses(Signal::Words) {
        matching(candidates, &query.taste.words().heaviest(profile::RECENT_READS, reach.terms), reach, count);
    }
    if query.uses(Signal::Personal) {
        matching(candidates, &query.taste.personal().heaviest(2 * reach.terms), reach, count);
    }
    if query.uses(Signal::Interests) {
        tracked(candidates, query.taste.interests(), reach.terms / 3, reach, count / 2);
    }
}

fn matching(candidates: &mut Candidates<'_, '_>, terms: &[(Term, f32)], reach: Reach, count: usize) {
    candidates.take_best(count, candidates.query.catalogue.matches(terms, reach.depth).iter());
}

/// The best matches for the strongest `most` of a reader's interests.
fn tracked(
    candidates: &mut Candidates<'_, '_>,
    interests: &Interests,
    most: usize,
    reach: Reach,
    count: usize,
) {
    let mut scores: SlotMap<f32> = candidates.query.catalogue.slot_map(0);
    for (place, strength) in best(interests.iter().map(|(place, interest)| (place, interest.strength)), most)
    {
        let terms = interests.vectors.heaviest(place, reach.terms);
        let matches = candidates.query.catalogue.matches(&terms, reach.depth);
        scores.update(matches.iter(), |score, cosine| *score = score.max(cosine * strength));
    }
    candidates.take_best(count, scores.iter());
}
