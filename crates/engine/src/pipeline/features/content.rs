//! How close an article's words and topics are to the reader's.

use super::{Columns, Group, Query, log};
use crate::Signal;

pub(super) const WORDS: Group = Group { signal: Signal::Words, formula: &[0.2, 0.4, 0.2, -0.2], fill: words };

pub(super) const INTERESTS: Group =
    Group { signal: Signal::Interests, formula: &[0.5, 0.0], fill: interests };

pub(super) const PERSONAL: Group = Group { signal: Signal::Personal, formula: &[6.0], fill: personal };

pub(super) const TOPICS: Group = Group { signal: Signal::Topics, formula: &[0.2, 0.2, 0.0], fill: topics };

/// Most cosines between texts are small, and the differences among small ones matter.
fn closeness(cosine: f32) -> f32 {
    2.0 * log(20.0 * cosine.max(0.0))
}

fn words(query: &Query<'_>, columns: Columns<'_>) {
    let profiles = query.taste.words();
    if !profiles.is_empty() {
        columns.fill::<4>(|slot| {
            let cosines = profiles.cosines(&query.catalogue[slot].vector);
            std::array::from_fn(|profile| closeness(cosines[profile]))
        });
    }
}

fn interests(query: &Query<'_>, columns: Columns<'_>) {
    let interests = query.taste.interests();
    if !interests.vectors.is_empty() {
        columns.fill(|slot| {
            let best = interests.best_match(&query.catalogue[slot].vector);
            best.map_or([0.0; 2], |best| [closeness(2.0 * best.score), closeness(best.cosine)])
        });
    }
}

fn personal(query: &Query<'_>, columns: Columns<'_>) {
    let model = query.taste.personal();
    if !model.is_empty() {
        columns.fill(|slot| [2.0 * model.score(&query.catalogue[slot].vector)]);
    }
}

fn topics(query: &Query<'_>, columns: Columns<'_>) {
    let (votes, interest) = (query.votes(), query.taste.topic_interest());
    columns.fill(|slot| {
        let votes = votes.get(slot).copied().unwrap_or_default();
        [
            closeness(query.topic_fit(slot)),
            2.0 * log(votes),
            closeness(query.catalogue[slot].audience.fit(interest)),
        ]
    });
}
