//! Which feeds' articles each reader may see.

use newsvane_engine::{FeedNames, Feeds};
use newsvane_records::Id;
use newsvane_store::{Update, View};
use parking_lot::RwLock;
use quick_cache::sync::Cache;

use crate::feeds::names;
use crate::{Result, choice_kinds};

/// The readers whose subscriptions, or lack of any, are kept in memory.
const READERS_CACHED: usize = 250_000;

/// Subscriptions as of one replica's place in the change log. Fill it only while holding that place.
pub(crate) struct VisibilityCache {
    /// The outer `None` is "not read yet", and the inner one "follows no feed".
    site: RwLock<Option<Option<FeedNames>>>,
    readers: Cache<u64, Option<FeedNames>>,
}

impl VisibilityCache {
    pub fn new() -> Self {
        Self { site: RwLock::default(), readers: Cache::new(READERS_CACHED) }
    }

    pub fn cached(&self, reader: Option<&Id>) -> Option<Feeds> {
        let own = reader.map_or(Some(None), |reader| self.readers.get(&reader.fingerprint()))?;
        Some(Feeds { site: self.site.read().clone()?, own })
    }

    /// What is cached, or else what the view holds.
    pub fn fetch(&self, view: &View, reader: Option<&Id>) -> Result<Feeds> {
        let site = self.site.read().clone();
        let own = reader.map_or(Some(None), |reader| self.readers.get(&reader.fingerprint()));
        Ok(Feeds {
            site: site.map_or_else(|| names(view, None), Ok)?,
            own: own.map_or_else(|| names(view, reader), Ok)?,
        })
    }

    pub fn keep(&self, reader: Option<&Id>, feeds: &Feeds) {
        *self.site.write() = Some(feeds.site.clone());
        if let Some(reader) = reader {
            self.readers.insert(reader.fingerprint(), feeds.own.clone());
        }
    }

    /// Drops whatever an update has outdated.
    pub fn take(&self, update: &Update) {
        match update {
            Update::Choice { kind, .. } if kind == choice_kinds::SITE_FEEDS => *self.site.write() = None,
            Update::Everything => self.clear(),
            _ => drop(update.reader().map(|reader| self.readers.remove(&reader))),
        }
    }

    pub fn clear(&self) {
        *self.site.write() = None;
        self.readers.clear();
    }
}
