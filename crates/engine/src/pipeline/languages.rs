//! Of a story that is told in several languages, a reader is shown the version in theirs.

use super::Query;
use crate::corpus::{Language, Slot};

/// Puts in the place of each candidate its story's version in the language of most of the reader's last reads.
pub(super) fn prefer_the_readers(query: &Query<'_>, candidates: &mut [Slot]) {
    if !query.is_blend() || candidates.iter().all(|&slot| query.corpus[slot].story.is_none()) {
        return;
    }
    let Some(language) = readers_language(query) else { return };
    let is_in_it = |slot: Slot| Language::of(&query.corpus[slot].article) == language;
    let is_promoted = |slot: Slot| query.promotions.iter().any(|&(promoted, _)| promoted == slot);
    for slot in candidates.iter_mut().filter(|slot| query.corpus[**slot].story.is_some()) {
        if !is_in_it(*slot) && !is_promoted(*slot) {
            *slot = query
                .folded_with(*slot)
                .find(|&mate| is_in_it(mate) && query.may_recommend(mate))
                .unwrap_or(*slot);
        }
    }
}

fn readers_language(query: &Query<'_>) -> Option<Language> {
    let reads = query.recent_reads.iter().filter_map(|read| read.document);
    let languages = Vec::from_iter(reads.map(|read| Language::of(&read.article)));
    // Oldest first, so that a tie goes to the latest.
    languages
        .iter()
        .rev()
        .copied()
        .max_by_key(|language| languages.iter().filter(|&other| other == language).count())
}
