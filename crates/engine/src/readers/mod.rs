//! Readers: each one's events folded together, what they have chosen, and the cache that holds both.

mod cache;
mod history;
mod interaction;
mod reader;

use std::sync::Arc;

pub(crate) use cache::{Known, Readers};
pub(crate) use interaction::{Interaction, Verdict};
use newsvane_records::{Embedding, Preferences, Subscriptions};
pub(crate) use reader::{RECENT_READS, Reader};

/// The fingerprint of a reader's id. The id itself is in no snapshot and no model.
pub type ReaderKey = u64;

/// What a reader has chosen, as opposed to what their reading suggests.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// The subjects and sources that they follow or mute.
    pub preferences: Preferences,
    /// What some of those subjects mean, by their words.
    pub embeddings: Vec<(Vec<String>, Embedding)>,
    /// Their own feeds.
    pub feeds: Subscriptions,
    /// Whether their lists are for nobody but themselves.
    pub is_private: bool,
}

impl Choices {
    /// Most readers have chosen nothing, and that takes no memory.
    pub(crate) fn shared(self) -> Option<Arc<Self>> {
        (self != Self::default()).then(|| Arc::new(self))
    }
}
