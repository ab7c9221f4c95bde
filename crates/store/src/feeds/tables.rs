//! What a database has to supply for feeds.

use newsvane_records::{FeedId, Id, Timestamp};

use super::{Feed, Seen, Subscription, Which};
use crate::Result;
use crate::tables::{Number, Tables};

/// An article, the feeds that carry it in their order, and when it came to those of them that did not list it.
pub type Carried<'a> = (Number, &'a [FeedId], Timestamp);

/// In these, the site is the reader [`NOBODY`](crate::tables::NOBODY).
pub trait FeedTables {
    fn feeds(&self, which: Which) -> Result<Vec<Feed>>;
    fn add_feed(&self, address: &str, next_poll: Timestamp) -> Result<Feed>;
    /// Stores all but its address.
    fn update_feed(&self, feed: &Feed) -> Result<()>;
    fn delete_feed(&self, feed: FeedId) -> Result<()>;

    fn subscriptions(&self, reader: Number) -> Result<Vec<Subscription>>;
    /// Every reader's feeds, but not the site's, in order of reader.
    fn all_subscriptions(&self) -> Result<Vec<(Number, FeedId)>>;
    fn subscribing_readers(&self) -> Result<Vec<Id>>;
    /// The fingerprint of each subscriber. The site has none.
    fn subscribers(&self, feed: FeedId) -> Result<Vec<Option<i64>>>;
    /// Says whether it was not there. If it was, it stays as it is.
    fn add_subscription(
        &self,
        reader: Number,
        feed: FeedId,
        title: Option<&str>,
        folder: Option<&str>,
    ) -> Result<bool>;
    /// Says whether it is there, as does the next.
    fn file_subscription(
        &self,
        reader: Number,
        feed: FeedId,
        title: Option<&str>,
        folder: Option<&str>,
    ) -> Result<bool>;
    fn delete_subscription(&self, reader: Number, feed: FeedId) -> Result<bool>;

    /// For distinct articles, gives these feeds their places and takes away those of any others.
    fn set_carriers(&self, articles: &[Carried]) -> Result<()>;
    /// Stores the digests of a feed's entries for distinct articles, and adds the entries that are missing.
    fn set_digests(&self, feed: FeedId, entries: &[(Number, &Seen)], arrived: Timestamp) -> Result<()>;
    /// A feed's entries with any of these keys. Of those with one key, the earliest comes first.
    fn entries_by_key(&self, feed: FeedId, keys: &[&str]) -> Result<Vec<Seen>>;
    /// Each feed in which a poll has seen an article, with the digest of its text there.
    fn text_digests(&self, article: Number) -> Result<Vec<(FeedId, String)>>;
    fn feed_bytes(&self, feed: FeedId) -> Result<i64>;
    /// The articles of a feed's first `limit` entries.
    fn first_entries(&self, feed: FeedId, limit: usize) -> Result<Vec<Number>>;
    fn delete_entries(&self, feed: FeedId, articles: &[Number]) -> Result<()>;
}

pub fn intern_feed(tables: &dyn Tables, address: &str) -> Result<Feed> {
    match tables.feeds(Which::At(address))?.pop() {
        Some(feed) => Ok(feed),
        None => tables.add_feed(address, Timestamp::now()),
    }
}

/// Adds a subscription and counts it, unless it is there. Says whether it was added.
pub fn subscribe(
    tables: &dyn Tables,
    reader: Number,
    address: &str,
    title: Option<&str>,
    folder: Option<&str>,
) -> Result<bool> {
    let feed = intern_feed(tables, address)?;
    let is_new = tables.add_subscription(reader, feed.id, title, folder)?;
    if is_new {
        tables.update_feed(&Feed { subscribers: feed.subscribers + 1, abandoned: None, ..feed })?;
    }
    Ok(is_new)
}
