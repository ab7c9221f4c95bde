//! Articles by the drift paper's methods.

use super::Candidates;
use crate::Signal;

/// `lda`: the newest articles, by their closeness to the reader's topic interest.
pub(super) fn closest(candidates: &mut Candidates<'_, '_>) {
    let query = candidates.query;
    if !query.taste.topic_interest().is_empty() {
        let newest = query.catalogue.index.newest_first().take(query.engine.settings.lda.max_articles);
        candidates.take_best(candidates.wanted, newest.map(|slot| (slot, query.topic_fit(slot))));
    }
}

/// `lda-cf`: what the reader's neighbours have read.
pub(super) fn neighbours_reads(candidates: &mut Candidates<'_, '_>) {
    let query = candidates.query;
    candidates
        .take_best(candidates.wanted, query.votes().iter().map(|(slot, _)| (slot, query.lda_cf_score(slot))));
}

pub(super) fn neighbours_best(candidates: &mut Candidates<'_, '_>) {
    if candidates.query.uses(Signal::Topics) {
        candidates.take_best(candidates.percent(5), candidates.query.votes().iter());
    }
}
