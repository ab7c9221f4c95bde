//! Removing what is left of feeds that nobody follows.

use newsvane_records::{Id, Timestamp};
use newsvane_store::Which;

use super::{ENTRIES_A_TRANSACTION, Feeds};
use crate::Result;
use crate::pacing::giving_way;

/// For this long, following a feed again brings back the articles that it no longer lists.
const GRACE_SECONDS: f64 = 30.0 * 86_400.0;

impl Feeds {
    /// Ends a reader's subscriptions ahead of their erasure, and says whether any feed was removed.
    ///
    /// The feeds that they were the last to leave, now or earlier, go without their time of grace.
    pub(crate) fn erase_reader(&self, reader: &Id) -> Result<bool> {
        self.node.write(|writer| Ok(writer.unsubscribe_from_all(reader)?))?;
        self.purge(Which::AbandonedBy(reader.fingerprint()))
    }

    pub(super) fn purge_long_abandoned(&self, now: Timestamp) -> Result<()> {
        self.purge(Which::AbandonedBefore(now.plus_seconds(-GRACE_SECONDS))).map(drop)
    }

    fn purge(&self, abandoned: Which) -> Result<bool> {
        let feeds = self.node.read()?.feeds(abandoned)?;
        for feed in &feeds {
            let purge_some =
                || self.node.write(|writer| Ok(writer.purge_feed(feed.id, ENTRIES_A_TRANSACTION)?));
            while giving_way(purge_some)? == ENTRIES_A_TRANSACTION {}
        }
        Ok(!feeds.is_empty())
    }
}
