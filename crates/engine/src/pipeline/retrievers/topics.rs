//! Articles by the drift paper's methods.

use super::Candidates;

/// `lda`: the newest articles, by their closeness to the reader's topic interest.
pub(super) fn closest(candidates: &mut Candidates<'_, '_>) {
    let query = candidates.query;
    if !query.persona.topic_interest().is_empty() {
        let newest = query.eligible().newest_first().take(query.settings.lda.max_articles);
        let scored = Vec::from_iter(newest.map(|slot| (slot, query.topic_fit(slot))));
        candidates.take_best(candidates.wanted, scored.iter().copied());
    }
}

/// `lda-cf`: what the reader's neighbours have read.
pub(super) fn neighbours_reads(candidates: &mut Candidates<'_, '_>) {
    let query = candidates.query;
    candidates
        .take_best(candidates.wanted, query.votes().iter().map(|(slot, _)| (slot, query.lda_cf_score(slot))));
}
