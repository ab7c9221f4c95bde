//! Removing what is left of feeds that nobody follows.

use newsvane_records::Timestamp;
use newsvane_store::Which;

use super::{ENTRIES_A_TRANSACTION, Feeds};
use crate::Result;
use crate::pacing::giving_way;

/// For this long, following a feed again brings back the articles that it no longer lists.
const GRACE_SECONDS: f64 = 30.0 * 86_400.0;

impl Feeds {
    /// Removes the feeds whose time of grace is over. Those that an erased reader was the last to leave have none.
    pub(crate) fn purge_abandoned(&self) -> Result<()> {
        let feeds =
            self.node.read()?.feeds(Which::AbandonedBefore(Timestamp::now().plus_seconds(-GRACE_SECONDS)))?;
        for feed in &feeds {
            let purge_some =
                || self.node.write(|writer| Ok(writer.purge_feed(feed.id, ENTRIES_A_TRANSACTION)?));
            while giving_way(purge_some)? == ENTRIES_A_TRANSACTION {}
        }
        Ok(())
    }
}
