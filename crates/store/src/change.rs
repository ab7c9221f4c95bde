use std::ops::Range;

use newsvane_records::{DatedArticle, Embedding, Event, Id, Timestamp};
use serde::{Deserialize, Serialize};

use crate::Tombstone;
use crate::tables::Number;

/// A place in the change log. Later changes have greater positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position(pub i64);

impl Position {
    /// Past every change.
    pub(crate) const END: Self = Self(i64::MAX);
}

/// A place among events, which are numbered as they arrive. It is the exclusive end of those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EventMark(pub i64);

/// An entry in the change log. It points at rows, and names a reader only by a fingerprint, which erasure strikes out.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    Articles(Vec<Number>),
    Embeddings(Vec<Number>),
    SpaceEntered,
    SpaceLeft {
        has_supplied: bool,
    },
    Events(Range<Number>),
    Choice {
        kind: String,
        key: String,
    },
    SiteFeeds,
    ReaderChoice(u64),
    ReaderHistory(u64),
    ReaderGone(u64),
    /// One of the last three, whose reader has since been erased.
    Struck,
    Erased(Tombstone),
    Purged,
    Expired(i64),
    Published(String),
    Everything,
}

/// One step toward the store's present state, for whoever keeps state in memory.
#[derive(Clone, Debug, PartialEq)]
pub enum Update {
    /// These articles are new or replaced, or are now carried by other feeds.
    Articles(Vec<DatedArticle>),
    /// This article is deleted.
    ArticleDeleted(Id),
    /// The articles with these fingerprints have been given computed vectors.
    Embeddings(Vec<(u64, Embedding)>),
    /// A model's vectors are in use from now on.
    SpaceEntered,
    /// The vectors to come cannot be compared with those so far.
    SpaceLeft {
        /// Whether supplied vectors stay, which are not handed over again.
        has_supplied: bool,
    },
    /// These events are new. They are in time order.
    Events(Vec<Event>),
    /// Every event below this mark has now been handed over. One follows each [`Events`](Self::Events).
    EventsThrough(EventMark),
    /// The site's subscriptions have changed.
    SiteFeeds,
    /// This choice was made, changed or taken back.
    Choice {
        /// The sort of choice.
        kind: String,
        /// What it is about.
        key: String,
    },
    /// The reader with this fingerprint has changed a choice or a subscription.
    ReaderChoice(u64),
    /// The past of the reader with this fingerprint was corrected, or has had another merged into it.
    ReaderHistory(u64),
    /// The reader with this fingerprint was merged into another.
    ReaderGone(u64),
    /// This reader was erased.
    Erased(Tombstone),
    /// An erased reader's articles have been deleted. Whatever was derived with them is to be made again.
    Purged,
    /// Events from before this time have been deleted.
    Expired(Timestamp),
    /// A model was published under this name.
    Published(String),
    /// So much has changed that state should be built again by a replay.
    Everything,
}

impl Update {
    /// The fingerprint of the one reader whose choices or past this changes.
    pub fn reader(&self) -> Option<u64> {
        match *self {
            Self::ReaderChoice(reader) | Self::ReaderHistory(reader) | Self::ReaderGone(reader) => {
                Some(reader)
            }
            _ => None,
        }
    }
}
