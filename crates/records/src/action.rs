use crate::{Event, Kind, Timestamp};

/// As much of an event as a reader's history needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Action {
    /// The [fingerprint](crate::Id::fingerprint) of the article's id.
    pub article: u64,
    /// What the reader did.
    pub kind: Kind,
    /// When.
    pub time: Timestamp,
    /// Whether the event named a list.
    pub is_listed: bool,
}

impl From<&Event> for Action {
    fn from(event: &Event) -> Self {
        Self {
            article: event.article.fingerprint(),
            kind: event.kind,
            time: event.time,
            is_listed: event.list.is_some(),
        }
    }
}
