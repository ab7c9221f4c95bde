//! Feeds, who subscribes to them, and which articles they carry.
//!
//! An article that any feed carries is only for those who follow one of them. So no operation here leaves a
//! stored article with no feed unless it is told to.

pub(crate) mod entries;
mod subscriptions;
pub(crate) mod tables;

use newsvane_records::{FeedId, Timestamp};
use serde::de::DeserializeOwned;

pub use self::entries::Seen;
pub use self::subscriptions::Subscription;
use crate::{Result, View, Writer};

/// A feed, which has one state however many subscribe.
#[derive(Clone, Debug, PartialEq)]
pub struct Feed {
    /// Its number.
    pub id: FeedId,
    /// Where it is fetched from.
    pub address: String,
    /// What it calls itself.
    pub title: Option<String>,
    /// The site counts as one.
    pub subscribers: u32,
    /// When it is due.
    pub next_poll: Timestamp,
    pub(crate) abandoned: Option<Abandoned>,
    pub(crate) polling: String,
}

/// How a feed's last subscriber left.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
pub(crate) struct Abandoned {
    pub time: Timestamp,
    /// The fingerprint of the reader, unless it was the site.
    pub by: Option<u64>,
}

/// A selection of feeds. Each is found by an index.
#[derive(Clone, Copy, Debug)]
pub enum Which<'a> {
    /// Those with these numbers.
    Numbered(&'a [FeedId]),
    /// The one at this address.
    At(&'a str),
    /// Those that somebody follows and that are due by this time, the longest due first.
    DueBy(Timestamp),
    /// Those whose last subscriber left before this time.
    AbandonedBefore(Timestamp),
    /// Those whose last subscriber was the reader with this fingerprint.
    AbandonedBy(u64),
}

impl Which<'_> {
    /// Those that somebody follows.
    pub const FOLLOWED: Self = Self::DueBy(Timestamp::MAX);
}

impl Feed {
    /// Whether it is only waiting to be purged, as the last to follow it has been erased.
    pub fn is_erased(&self) -> bool {
        self.abandoned.is_some_and(|abandoned| abandoned.time == Timestamp::MIN)
    }

    /// What its poller remembers. Before the first poll that is an empty object.
    pub fn polling<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(serde_json::from_str(&self.polling)?)
    }
}

impl View {
    /// Some of the feeds.
    pub fn feeds(&self, which: Which) -> Result<Vec<Feed>> {
        self.tables.feeds(which)
    }

    /// The size of the stored articles that a feed lists. It takes time in proportion to their number.
    pub fn feed_bytes(&self, feed: FeedId) -> Result<u64> {
        self.tables.feed_bytes(feed).map(i64::unsigned_abs)
    }

    /// The feed with this number, unless it has been purged.
    pub fn feed(&self, id: FeedId) -> Result<Option<Feed>> {
        Ok(self.feeds(Which::Numbered(&[id]))?.pop())
    }
}

impl Writer {
    /// The feed at an address. One that was unknown is due as soon as somebody follows it.
    pub fn intern_feed(&mut self, address: &str) -> Result<Feed> {
        tables::intern_feed(self.tables(), address)
    }

    /// Stores a feed's title, when it is next due, and whatever else its poller has to remember.
    pub fn note_poll(
        &mut self,
        id: FeedId,
        title: Option<String>,
        next_poll: Timestamp,
        polling: &impl serde::Serialize,
    ) -> Result<()> {
        let Some(feed) = self.feed(id)? else { return Ok(()) };
        if feed.title != title {
            // Subscribers may know it by its title.
            for reader in self.tables().subscribers(id)? {
                self.announce_subscriptions(reader.map(i64::cast_unsigned));
            }
        }
        self.tables().update_feed(&Feed {
            title,
            next_poll,
            polling: serde_json::to_string(polling)?,
            ..feed
        })
    }
}
