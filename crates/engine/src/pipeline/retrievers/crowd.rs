//! Articles that others are reading.

use super::Candidates;
use crate::Signal;
use crate::crowd::scale;

pub(super) fn trending(candidates: &mut Candidates<'_, '_>) {
    let (query, before) = (candidates.query, candidates.slots.len());
    candidates.take(candidates.wanted, query.crowd.counts.leaders(scale::HOUR));
    // The leaders may be too few after a narrow filter or many pages.
    if candidates.slots.len() - before < query.request.count {
        let all = Vec::from_iter(query.eligible().newest_first().map(|slot| (slot, query.heat(slot))));
        candidates.take_best(candidates.wanted, all.iter().copied());
    }
}

pub(super) fn trending_at_every_scale(candidates: &mut Candidates<'_, '_>) {
    if candidates.query.uses(Signal::Trending) {
        for (scale, percent) in
            [(scale::QUARTER_HOUR, 15), (scale::HOUR, 25), (scale::DAY, 20), (scale::WEEK, 5)]
        {
            candidates.take(candidates.percent(percent), candidates.query.crowd.counts.leaders(scale));
        }
    }
}

pub(super) fn covisited(candidates: &mut Candidates<'_, '_>) {
    if candidates.query.uses(Signal::CoRead) {
        candidates.take_best(candidates.percent(40), candidates.query.covisited().scores(0.2));
    }
}

pub(super) fn all_covisited(candidates: &mut Candidates<'_, '_>) {
    candidates.take_best(candidates.wanted, candidates.query.covisited().scores(0.0));
}

/// What every method falls back on when it has too little to say.
pub(super) fn fill(candidates: &mut Candidates<'_, '_>) {
    let counts = &candidates.query.crowd.counts;
    candidates.fill(counts.leaders(scale::HOUR).chain(counts.leaders(scale::WEEK)));
}
