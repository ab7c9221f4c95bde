use newsvane_records::Timestamp;
use newsvane_text::Vector;

use crate::readers::{Contact, Opinion};

/// What a reader made of one article, or a subject that they chose to follow.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Feedback<'a> {
    pub vector: &'a Vector,
    pub time: Timestamp,
    pub verdict: Verdict,
}

/// Each article has one verdict, so a read that follows a showing leaves no trace of a skip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// Read without having been recommended.
    Found,
    /// Read from a list.
    Picked,
    Liked,
    /// Shown and not read.
    Skipped,
    Disliked,
}

impl Verdict {
    /// There is none for an article that was only dismissed.
    pub fn of(contact: &Contact) -> Option<Self> {
        match contact.opinion {
            Some(Opinion::Like) => Some(Self::Liked),
            Some(Opinion::Dislike) => Some(Self::Disliked),
            None if contact.is_read => Some(if contact.is_listed { Self::Picked } else { Self::Found }),
            None => (contact.showings > 0).then_some(Self::Skipped),
        }
    }

    pub fn is_for(self) -> bool {
        matches!(self, Self::Found | Self::Picked | Self::Liked)
    }

    /// An opinion counts as two reads or two skips.
    pub fn strength(self) -> f32 {
        if matches!(self, Self::Liked | Self::Disliked) { 2.0 } else { 1.0 }
    }
}
