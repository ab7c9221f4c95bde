//! Which articles a request may be given.

use newsvane_text::Term;

use super::Query;
use crate::catalogue::{Entry, Slot};
use crate::readers::Contact;

impl Query<'_> {
    /// Whether an article may appear at all: it is out, it meets the request's conditions, and the reader has not refused it.
    pub(super) fn may_show(&self, slot: Slot) -> bool {
        self.passes(slot) && !self.taste.reader.contact(slot).is_some_and(Contact::is_refused)
    }

    /// Whether an article may be recommended: besides, it is live, and neither it nor its story has been read or served.
    pub(crate) fn may_recommend(&self, slot: Slot) -> bool {
        let is_settled = |slot| self.taste.reader.contact(slot).is_some_and(Contact::is_settled);
        let is_served =
            || self.request.cursor.as_ref().is_some_and(|cursor| cursor.has_served(self.key(slot)));
        self.catalogue[slot].is_live
            && !is_settled(slot)
            && self.passes(slot)
            && !is_served()
            && !self.folded_with(slot).any(is_settled)
    }

    /// The other articles that an item stands for. Only `blend` folds stories; the rest stay as published.
    pub(super) fn folded_with(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        self.is_blend().then(|| self.catalogue.story_mates(slot)).into_iter().flatten()
    }

    /// What no two items of a list have in common.
    pub(super) fn key(&self, slot: Slot) -> u64 {
        let entry = &self.catalogue[slot];
        entry.story.filter(|_| self.is_blend()).unwrap_or(entry.key)
    }

    fn passes(&self, slot: Slot) -> bool {
        let (entry, request) = (&self.catalogue[slot], self.request);
        entry.known_to(request).is_some_and(|article| request.filter.admits(article, &entry.feeds))
            && request.filter.max_age_seconds.is_none_or(|most| request.now.seconds_since(entry.date) <= most)
            && !self.excluded.contains(&slot)
            && !self.taste.mutes(entry, self.source_of(entry))
    }

    fn source_of(&self, entry: &Entry) -> Option<Term> {
        match &entry.article {
            Some(article) if !entry.feeds.is_empty() => {
                self.request.filter.source_of(article, &entry.feeds).map(Term::of)
            }
            _ => entry.source,
        }
    }
}
