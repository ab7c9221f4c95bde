//! Near-duplicate articles from different sources are one story.

use super::{ArticleKey, Corpus, Document, Language, Slot};
use crate::math::{DAY, best};

/// Two reports further apart than this are about two events, however alike their words.
const MAX_GAP: f64 = 3.0 * DAY;
/// With fewer terms, a high cosine is chance.
const MIN_TERMS: usize = 4;
/// Two articles that are this close in meaning need share only half as much of their words, and none across languages.
const SAME_MEANING: f32 = 0.75;

impl Corpus {
    /// The other articles of an article's story.
    pub fn story_mates(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        let members = self[slot].story.and_then(|story| self.stories.get(&story));
        members.into_iter().flatten().copied().filter(move |&member| member != slot)
    }

    pub(super) fn join_story(&mut self, slot: Slot) {
        let Some(twin) = self.closest_twin(slot) else { return };
        let story = self[twin].story.unwrap_or(self[twin].key);
        for member in [twin, slot] {
            if self[member].story.is_none() {
                self.set_story(member, Some(story));
                self.stories.entry(story).or_default().push(member);
            }
        }
    }

    pub(super) fn leave_story(&mut self, slot: Slot) {
        let Some(story) = self.get(slot).and_then(|document| document.story) else { return };
        self.set_story(slot, None);
        let mut members = self.stories.remove(&story).unwrap_or_default();
        members.retain(|&member| member != slot);
        // A story is named after a member, or the one that left would be taken for it.
        let story = if members.len() < 2 { None } else { Some(self[members[0]].key) };
        members.iter().for_each(|&member| self.set_story(member, story));
        self.stories.extend(story.map(|story| (story, members)));
    }

    fn set_story(&mut self, slot: Slot, story: Option<ArticleKey>) {
        if let Some(document) = self.get_mut(slot) {
            document.story = story;
        }
    }

    fn closest_twin(&self, slot: Slot) -> Option<Slot> {
        let document = &self[slot];
        if document.source.is_none() || document.vector.len() < MIN_TERMS || document.story.is_some() {
            return None;
        }
        // One source tells a story once. That keeps a series with a fixed form, such as market reports, apart.
        let can_join = |other: Slot| {
            let mut members = self.story_mates(other).chain([other]).map(|member| &self[member]);
            members.all(|member| member.source.is_some() && member.source != document.source)
                && self[other].date.seconds_since(document.date).abs() <= MAX_GAP
        };
        let likely = self.alike(slot, 12).into_iter().chain(self.neighbours(slot, 6));
        let twins = likely
            .map(|(other, _)| other)
            .filter(|&other| can_join(other) && self.are_twins(document, &self[other]));
        best(twins.map(|other| (other, self.likeness(document, &self[other]))), 1).pop().map(|(twin, _)| twin)
    }

    /// Meaning alone would join two reports in one language that differ only in a name or a number.
    fn are_twins(&self, a: &Document, b: &Document) -> bool {
        let words = a.vector.cosine(&b.vector);
        let mean_the_same = self.closeness(a, b).is_some_and(|cosine| cosine >= SAME_MEANING);
        let can_share_words = Language::of(&a.article) == Language::of(&b.article);
        words >= self.story_cosine
            || (mean_the_same && (words >= self.story_cosine / 2.0 || !can_share_words))
    }
}
