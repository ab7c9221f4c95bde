//! Articles that mean much the same as what the reader has read, in any language.

use super::Candidates;
use crate::Signal;
use crate::corpus::Slot;
use crate::meaning::Direction;

/// How many of the latest eligible articles are looked through, when the crowd has brought most candidates...
const NEAR: usize = 300;
/// ...when there is no crowd...
const MIDDLING: usize = 2_000;
/// ...and for related articles.
const FAR: usize = 20_000;
/// With no crowd, each of the reader's largest themes has its turn.
const THEMES: usize = 5;

pub(super) fn for_blend(candidates: &mut Candidates<'_, '_>) {
    let query = candidates.query;
    if !query.uses(Signal::Meaning) || query.corpus.space.is_empty() {
        return;
    }
    let directions = query.persona.directions();
    let Some(recent) = &directions.recent_reads else { return };
    if candidates.room() <= candidates.percent(40) {
        return nearest(candidates, recent, NEAR, candidates.percent(4));
    }
    let count = candidates.room() / 3;
    nearest(candidates, recent, MIDDLING, count / 2);
    for (theme, share) in directions.themes.iter().take(THEMES) {
        nearest(candidates, theme, MIDDLING, (count as f32 * share).ceil() as usize);
    }
}

pub(super) fn like(candidates: &mut Candidates<'_, '_>, article: Slot) {
    if let Some(direction) = candidates.query.corpus.direction(article) {
        nearest(candidates, &direction, FAR, candidates.wanted / 2);
    }
}

fn nearest(candidates: &mut Candidates<'_, '_>, to: &Direction, depth: usize, count: usize) {
    let (query, eligible) = (candidates.query, candidates.query.eligible());
    // Some of the nearest are the very reads that the direction comes from.
    let most = count + query.recent_reads.len();
    let nearest = query.corpus.nearest(to, most, depth, |slot| eligible.contains(slot));
    candidates.take(count, nearest.into_iter().map(|(slot, _)| slot));
}
