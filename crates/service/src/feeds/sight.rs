//! Which feeds' articles each reader may see.

use std::collections::BTreeMap;
use std::sync::Arc;

use newsvane_engine::{FeedNames, Feeds};
use newsvane_feeds::sanitise;
use newsvane_records::{Curation, DatedArticle, Id};
use newsvane_store::{Update, View};
use parking_lot::RwLock;
use quick_cache::sync::Cache;

use super::FollowedFeed;
use super::subscriptions::stored;
use crate::{Caller, Result, Service, kinds};

/// The readers whose subscriptions, or lack of any, are kept in memory.
const READERS_CACHED: usize = 250_000;

/// Subscriptions as of one replica's place in the change log. Fill it only while holding that place.
pub(crate) struct SightCache {
    site: RwLock<Option<Option<FeedNames>>>,
    readers: Cache<u64, Option<FeedNames>>,
}

impl SightCache {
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
            Update::Choice { kind, .. } if kind == kinds::SITE_FEEDS => *self.site.write() = None,
            Update::Everything => self.clear(),
            _ => drop(update.reader().map(|reader| self.readers.remove(&reader))),
        }
    }

    pub fn clear(&self) {
        *self.site.write() = None;
        self.readers.clear();
    }
}

fn names(view: &View, reader: Option<&Id>) -> Result<Option<FeedNames>> {
    let mut names = BTreeMap::new();
    for subscription in stored(view, reader)? {
        let feed = FollowedFeed::of(view, subscription)?;
        names.insert(feed.subscription.address.into(), feed.name);
    }
    Ok((!names.is_empty()).then(|| names.into()))
}

impl Service {
    /// Those of these articles that the caller may be shown now, whole and in the order given.
    ///
    /// Whatever shows stored articles other than in a list goes through this. `body_html` is safe to embed.
    pub fn articles_for(&self, caller: &Caller, ids: &[&Id]) -> Result<Vec<DatedArticle>> {
        let mut shown = self.visible_articles(caller, ids)?;
        // Publishers and logs can send markup too, and that is stored as it came.
        for html in shown.iter_mut().filter_map(|dated| dated.article.body_html.as_mut()) {
            *html = sanitise(html, None);
        }
        Ok(shown)
    }

    /// The same, but `body_html` is not safe.
    pub(crate) fn visible_articles(&self, caller: &Caller, ids: &[&Id]) -> Result<Vec<DatedArticle>> {
        let (reader, view, now) = (caller.reader(None)?, self.store.read()?, self.now());
        let feeds = self.main.sight.fetch(&view, reader.as_ref())?;
        let mut shown = Vec::new();
        for DatedArticle { article, first_seen, feeds: carriers } in view.articles(ids)? {
            let is_out =
                article.published.is_none_or(|from| from <= now) && article.expires.is_none_or(|to| now < to);
            let curation: Curation = view.choice(kinds::CURATION, &article.id)?.unwrap_or_default();
            if is_out && !curation.hidden && feeds.admits(&article) {
                let seen = feeds.as_seen(&Arc::new(article));
                shown.push(DatedArticle { article: Arc::unwrap_or_clone(seen), first_seen, feeds: carriers });
            }
        }
        Ok(shown)
    }
}
