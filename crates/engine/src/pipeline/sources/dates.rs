//! Articles by when they were published.

use super::Candidates;
use crate::math::best;

pub(super) fn newest(candidates: &mut Candidates<'_, '_>) {
    candidates.take(candidates.wanted, candidates.query.catalogue.index.newest_first());
}

pub(super) fn some_newest(candidates: &mut Candidates<'_, '_>) {
    let count = candidates.percent(10).max(candidates.room() / 3);
    candidates.take(count, candidates.query.catalogue.index.newest_first());
}

/// Gives a source that seldom publishes a candidate, however much the others have published since.
pub(super) fn newest_of_each_source(candidates: &mut Candidates<'_, '_>) {
    let query = candidates.query;
    let latest = query.catalogue.index.sources().filter_map(|(_, articles)| {
        let slot = articles.take(4).find(|&slot| query.may_recommend(slot))?;
        Some((slot, -query.since(query.catalogue[slot].date)))
    });
    let count = candidates.percent(5).max(candidates.room() / 4);
    candidates.take(count, best(latest, count).into_iter().map(|(slot, _)| slot));
}

/// A reader who has come upon an older article is often going through a section or an issue.
pub(super) fn beside_last_read(candidates: &mut Candidates<'_, '_>) {
    let catalogue = candidates.query.catalogue;
    if let Some(last) = candidates.query.taste.reader.trail().next() {
        let (key, count) =
            ((catalogue[last.article].date, catalogue[last.article].key), candidates.percent(4));
        candidates.take(count, catalogue.index.before(key).take(4 * count));
        candidates.take(count, catalogue.index.after(key).take(4 * count));
    }
}
