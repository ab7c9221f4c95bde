//! Which feeds' articles each reader may see.

use newsvane_records::{Id, Subscriptions, Viewer};
use newsvane_store::{Update, View};
use parking_lot::RwLock;
use quick_cache::sync::Cache;

use crate::Result;

/// The readers whose subscriptions, or lack of any, are kept in memory.
const READERS_CACHED: usize = 250_000;

/// Subscriptions as of one replica's place in the change log. Fill it only while holding that place.
pub(crate) struct VisibilityCache {
    site: RwLock<Option<Subscriptions>>,
    readers: Cache<u64, Subscriptions>,
}

impl VisibilityCache {
    pub fn new() -> Self {
        Self { site: RwLock::default(), readers: Cache::new(READERS_CACHED) }
    }

    pub fn cached(&self, reader: Option<&Id>) -> Option<Viewer> {
        let own = reader
            .map_or(Some(Subscriptions::default()), |reader| self.readers.get(&reader.fingerprint()))?;
        Some(Viewer { site: self.site.read().clone()?, own })
    }

    /// What is cached, or else what the view holds.
    pub fn fetch(&self, view: &View, reader: Option<&Id>) -> Result<Viewer> {
        let site = self.site.read().clone();
        let own =
            reader.map_or(Some(Subscriptions::default()), |reader| self.readers.get(&reader.fingerprint()));
        Ok(Viewer {
            site: site.map_or_else(|| view.subscriptions(None), Ok)?,
            own: own.map_or_else(|| view.subscriptions(reader), Ok)?,
        })
    }

    pub fn keep(&self, reader: Option<&Id>, feeds: &Viewer) {
        *self.site.write() = Some(feeds.site.clone());
        if let Some(reader) = reader {
            self.readers.insert(reader.fingerprint(), feeds.own.clone());
        }
    }

    /// Drops whatever an update has outdated.
    pub fn take(&self, update: &Update) {
        match update {
            Update::SiteFeeds => *self.site.write() = None,
            Update::Everything => self.clear(),
            _ => drop(update.reader().map(|reader| self.readers.remove(&reader))),
        }
    }

    pub fn clear(&self) {
        *self.site.write() = None;
        self.readers.clear();
    }
}
