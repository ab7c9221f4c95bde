//! Which articles each feed lists and carries.

use std::collections::BTreeMap;

use foldhash::HashMap;
use newsvane_records::{Article, FeedId, Id, Timestamp};
use serde::Deserialize;

use super::Feed;
use crate::tables::{Document, Tables};
use crate::writer::earliest;
use crate::{Result, View, Writer};

/// An entry as it was when a poll last saw it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Seen {
    /// A digest of what the feed calls it.
    pub key: String,
    /// A digest of what a reader is shown of it, which is the same in every feed that agrees on that.
    pub text: String,
    /// A digest of the rest.
    pub labels: String,
    /// The article that it stands for, which need not be stored, nor be the feed's.
    pub article: Id,
}

impl View {
    /// The entries of a feed that have any of these keys. Of those with one key, the earliest comes first.
    pub fn seen(&self, feed: FeedId, keys: &[&str]) -> Result<Vec<Seen>> {
        self.tables.entries_by_key(feed, keys)
    }

    /// Each feed in which a poll has seen an article, with the digest of its text there.
    pub fn text_digests(&self, article: &Id) -> Result<Vec<(FeedId, String)>> {
        let found = self.tables.documents_by_id(&[article])?.pop();
        found.map_or(Ok(Vec::new()), |found| self.tables.text_digests(found.row.number))
    }

    /// Those of these articles that any feed carries, or did when they were deleted, each with those feeds.
    pub fn carriers(&self, articles: &[&Id]) -> Result<Vec<(Id, Vec<FeedId>)>> {
        let carried =
            self.tables.documents_by_id(articles)?.into_iter().filter(|found| !found.feeds.is_empty());
        Ok(carried.map(|found| (found.id, found.feeds)).collect())
    }
}

impl Writer {
    /// Sets the feeds that carry each of these stored articles. The last copy of an id wins.
    ///
    /// Any new entry arrives at the time given. An article with no feeds is the publisher's own, which all see.
    pub fn set_carriers(&mut self, articles: &[(&Id, &[FeedId], Timestamp)]) -> Result<()> {
        let mut wanted =
            HashMap::from_iter(articles.iter().map(|&(id, feeds, arrived)| (id, (feeds, arrived))));
        let ids = Vec::from_iter(articles.iter().map(|&(id, ..)| id));
        let mut changed = Vec::new();
        for held in self.tables().documents_by_id(&ids)? {
            if let Some((feeds, arrived)) = wanted.remove(&held.id)
                && feeds != held.feeds
            {
                changed.push((held.row.number, feeds, arrived));
            }
        }
        self.announce_articles(changed.iter().map(|&(article, ..)| article));
        self.tables().set_carriers(&changed)
    }

    /// Remembers how a poll saw these entries.
    pub fn note_seen(&mut self, feed: FeedId, entries: &[Seen], now: Timestamp) -> Result<()> {
        note_seen(self.tables(), feed, entries, now)
    }

    /// Deletes up to `limit` entries of a feed that nobody follows, with the articles that only it carried, and
    /// after the last of them the feed. Counts the entries. A feed that somebody follows is left alone.
    pub fn purge_feed(&mut self, feed: FeedId, limit: usize) -> Result<usize> {
        let Some(feed) = self.feed(feed)?.filter(|feed| feed.subscribers == 0) else { return Ok(0) };
        let articles = self.tables().first_entries(feed.id, limit)?;
        let documents = self.tables().documents_by_number(&articles)?;
        self.tables().delete_entries(feed.id, &articles)?;
        self.tables().loosen_ids(&articles)?;
        let carried = documents.iter().filter(|found| found.feeds.contains(&feed.id));
        let (only_its, shared): (Vec<_>, Vec<_>) = carried.partition(|found| found.feeds.len() == 1);
        self.delete_articles(&Vec::from_iter(only_its.iter().map(|found| &found.id)))?;
        self.announce_articles(shared.iter().map(|found| found.row.number));
        for document in shared.into_iter().filter(|found| found.feeds[0] == feed.id) {
            self.rename_source(document, document.feeds[1])?;
        }
        if articles.len() < limit {
            self.tables().delete_feed(feed.id)?;
        } else {
            // Should somebody follow it again now, it has to be fetched whole.
            self.tables().update_feed(&Feed { polling: "{}".into(), ..feed })?;
        }
        Ok(articles.len())
    }

    fn rename_source(&mut self, document: &Document, after: FeedId) -> Result<()> {
        let Some(json) = &document.json else { return Ok(()) };
        let source = self.feed(after)?.and_then(|feed| feed.title);
        let article = Article { source, ..serde_json::from_str(json)? };
        self.put_articles(&[(article, document.row.first_seen)]).map(drop)
    }
}

/// Of entries for one article, the last wins.
pub fn note_seen(tables: &dyn Tables, feed: FeedId, entries: &[Seen], now: Timestamp) -> Result<()> {
    let (ids, slots) = earliest(entries.iter().map(|seen| (&seen.article, now)));
    let articles = tables.intern_articles(&ids)?;
    let last_copies = BTreeMap::from_iter(slots.into_iter().zip(entries));
    let rows = last_copies.into_iter().map(|(slot, seen)| (articles[slot].number, seen));
    tables.set_digests(feed, &Vec::from_iter(rows), now)
}
