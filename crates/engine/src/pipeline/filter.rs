//! Which articles a request may be given.

use newsvane_text::Term;

use super::Query;
use crate::corpus::{Document, Slot};
use crate::readers::Interaction;

/// A list looks past no more muted articles than this, or muting everything would have each list read the whole corpus.
const MOST_MUTED: usize = 10_000;

impl Query<'_> {
    /// Whether the request may so much as learn of an article, whatever else it asks for.
    #[inline]
    pub(crate) fn may_tell_of(&self, document: &Document) -> bool {
        self.corpus.reveals(document, self.viewer, self.request.now)
    }

    /// Whether an article may appear at all: it is out, it meets the request's conditions, and the reader has not refused it.
    pub(super) fn may_show(&self, slot: Slot) -> bool {
        self.corpus.get(slot).is_some_and(|document| {
            self.passes(document)
                && !self.reader.interaction(document.key).is_some_and(Interaction::is_refused)
        })
    }

    /// Whether an article may be recommended: besides, it is live, and neither it nor its story has been read or served.
    pub(crate) fn may_recommend(&self, slot: Slot) -> bool {
        let is_settled = |slot: Slot| self.interaction(slot).is_some_and(Interaction::is_settled);
        let is_served =
            || self.request.cursor.as_ref().is_some_and(|cursor| cursor.has_served(self.key(slot)));
        self.corpus.get(slot).is_some_and(|document| document.is_live && self.passes(document))
            && !is_settled(slot)
            && !is_served()
            && !self.folded_with(slot).any(is_settled)
    }

    /// The other articles that an item stands for. Only `blend` folds stories; the rest stay as published.
    pub(super) fn folded_with(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        let has_mates = self.is_blend() && self.corpus[slot].story.is_some();
        has_mates.then(|| self.corpus.story_mates(slot)).into_iter().flatten()
    }

    /// What no two items of a list have in common.
    pub(super) fn key(&self, slot: Slot) -> u64 {
        let document = &self.corpus[slot];
        document.story.filter(|_| self.is_blend()).unwrap_or(document.key)
    }

    fn passes(&self, document: &Document) -> bool {
        let (filter, now) = (&self.request.filter, self.request.now);
        self.may_tell_of(document)
            && filter.admits(document, self.viewer)
            && filter.max_age_seconds.is_none_or(|most| now.seconds_since(document.date) <= most)
            && !self.excluded.contains(&document.key)
            && !self.is_muted(document)
    }

    fn is_muted(&self, document: &Document) -> bool {
        let (subjects, mut muted) = (self.persona.library.subjects, self.muted.borrow_mut());
        if muted.len() >= MOST_MUTED || subjects.mutes_source(self.source_of(document)) {
            return true;
        }
        let is_muted = subjects.mutes(document);
        if is_muted {
            muted.insert(document.key);
        }
        is_muted
    }

    fn source_of(&self, document: &Document) -> Option<Term> {
        if document.feeds.is_empty() {
            document.source
        } else {
            self.viewer.source_of(&document.article, &document.feeds).map(Term::of)
        }
    }
}
