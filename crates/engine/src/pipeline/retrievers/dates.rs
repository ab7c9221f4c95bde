//! Articles by when they were published.

use super::Candidates;
use crate::math::best;

/// How far back a source is searched for an eligible article.
const LATEST_OF_A_SOURCE: usize = 32;

pub(super) fn newest(candidates: &mut Candidates<'_, '_>) {
    candidates.take(candidates.wanted, candidates.query.eligible().newest_first());
}

pub(super) fn some_newest(candidates: &mut Candidates<'_, '_>) {
    let count = candidates.percent(10).max(candidates.room() / 3);
    candidates.take(count, candidates.query.eligible().newest_first());
}

/// Gives a source that seldom publishes a candidate, however much the others have published since.
pub(super) fn newest_of_each_source(candidates: &mut Candidates<'_, '_>) {
    let query = candidates.query;
    let latest = query.corpus.index.sources().filter_map(|articles| {
        let eligible = articles.take(LATEST_OF_A_SOURCE).filter(|&slot| query.eligible().contains(slot));
        let slot = eligible.take(4).find(|&slot| query.may_recommend(slot))?;
        Some((slot, -query.since(query.corpus[slot].date)))
    });
    let count = candidates.percent(5).max(candidates.room() / 4);
    candidates.take(count, best(latest, count).into_iter().map(|(slot, _)| slot));
}

/// A reader who has come upon an older article is often going through a section or an issue.
pub(super) fn beside_last_read(candidates: &mut Candidates<'_, '_>) {
    let query = candidates.query;
    if let Some(last) = query.recent_reads.first().and_then(|read| read.document) {
        let count = candidates.percent(4);
        candidates.take(count, query.eligible().before(last.date_key()).take(4 * count));
        candidates.take(count, query.eligible().after(last.date_key()).take(4 * count));
    }
}
