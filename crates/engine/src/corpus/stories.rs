//! Near-duplicate articles from different sources are one story.

use super::{ArticleKey, Corpus, Slot};
use crate::math::{DAY, best};

/// Two reports further apart than this are about two events, however alike their words.
const MAX_GAP: f64 = 3.0 * DAY;
/// With fewer terms, a high cosine is chance.
const MIN_TERMS: usize = 4;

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
        let likely = self.alike(slot, 12).into_iter();
        let close = likely
            .filter(|&(other, _)| can_join(other))
            .map(|(other, _)| (other, document.vector.cosine(&self[other].vector)));
        best(close, 1).pop().filter(|&(_, cosine)| cosine >= self.story_cosine).map(|(twin, _)| twin)
    }
}
