//! What readers have taken back.
//!
//! The crowd's counts keep a read or a showing that is taken back, while its reader forgets it. If the next one
//! counted too, one reader could go round and round and pass for a crowd.

use newsvane_records::{Event, Id, Kind};
use quick_cache::sync::Cache;

const REMEMBERED: usize = 100_000;

/// The fingerprints of a reader and an article, with a kind of event.
pub struct TakenBack(Cache<(u64, u64, Kind), ()>);

impl TakenBack {
    pub fn new() -> Self {
        Self(Cache::new(REMEMBERED))
    }

    pub fn note(&self, reader: &Id, article: &Id, kind: Kind) {
        if matches!(kind, Kind::Read | Kind::Shown) {
            self.0.insert((reader.fingerprint(), article.fingerprint(), kind), ());
        }
    }

    /// Keeps out of the crowd's counts those of a reader's events that they already hold.
    pub fn mark_repeats(&self, events: &mut [Event], reader: u64) {
        for event in events {
            event.uncounted = self.0.get(&(reader, event.article.fingerprint(), event.kind)).is_some();
        }
    }
}
