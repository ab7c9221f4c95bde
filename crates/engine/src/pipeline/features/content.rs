//! How close an article's words are to the reader's.

use super::{Columns, Group, Query, log};
use crate::Signal;

pub(super) const WORDS: Group = Group {
    signal: Signal::Words,
    features: &[("last-read", 0.2), ("recent-reads", 0.4), ("many-reads", 0.2), ("passed-over", -0.2)],
    fill: words,
};

pub(super) const INTERESTS: Group =
    Group { signal: Signal::Interests, features: &[("score", 0.5), ("cosine", 0.0)], fill: interests };

pub(super) const PERSONAL: Group =
    Group { signal: Signal::Personal, features: &[("score", 6.0)], fill: personal };

/// Most cosines between texts are small, and the differences among small ones matter.
fn closeness(cosine: f32) -> f32 {
    2.0 * log(20.0 * cosine.max(0.0))
}

fn words(query: &Query<'_>, columns: Columns<'_>) {
    let words = query.persona.word_set();
    if !words.is_empty() {
        columns.fill::<4>(|_, document| {
            let cosines = words.products(&document.vector);
            std::array::from_fn(|column| closeness(cosines[column]))
        });
    }
}

fn interests(query: &Query<'_>, columns: Columns<'_>) {
    let matcher = query.persona.interests();
    if !matcher.interests.all.is_empty() {
        columns.fill(|_, document| {
            let best = matcher.best_match(&document.vector);
            best.map_or([0.0; 2], |best| [closeness(2.0 * best.score), closeness(best.cosine)])
        });
    }
}

fn personal(query: &Query<'_>, columns: Columns<'_>) {
    if let Some(model) = query.persona.personal() {
        columns.fill(|_, document| [2.0 * model.score(&document.vector)]);
    }
}
