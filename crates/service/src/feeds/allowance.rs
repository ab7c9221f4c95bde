//! How much one reader's feeds may bring in a day, and hold in all.
//!
//! Each feed keeps its own account, and a reader's is the sum over their feeds. A feed takes entries while any of its
//! followers has room, so nobody goes short for sharing one. The site's feeds have no such bound.

use newsvane_records::{Article, FeedId, Id, Timestamp};
use newsvane_store::{Seen, View, Which};
use serde::{Deserialize, Serialize};

use super::Feeds;
use super::state::State;
use crate::Result;

/// What a feed has brought.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Account {
    /// Counted from 1970, in UTC.
    day: i64,
    /// The entries, new or edited, that were taken on that day.
    entries: usize,
    /// The size of its stored articles, as of its last change.
    bytes: u64,
}

impl Account {
    fn on(self, day: i64) -> Self {
        Self { day, entries: if day == self.day { self.entries } else { 0 }, ..self }
    }
}

impl Feeds {
    /// Books room for as many of these entries as there is room for, and gives their number.
    pub(super) fn book_room(&self, feed: FeedId, entries: &[(Seen, Article)]) -> Result<usize> {
        let view = self.node.read()?;
        let followers = view.feed(feed)?.map(|feed| view.followers(&feed)).transpose()?.unwrap_or_default();
        let readers: Option<Vec<Id>> = followers.into_iter().collect();
        let Some(readers) = readers.filter(|_| !entries.is_empty()) else { return Ok(entries.len()) };
        // Counted again, as retention and edits free room.
        let bytes = view.feed_bytes(feed)?;
        drop(view);
        let size =
            |(_, article): &(Seen, Article)| serde_json::to_vec(article).map_or(0, |json| json.len() as u64);
        let (sizes, day) =
            (Vec::from_iter(entries.iter().map(size)), Timestamp::now().millis().div_euclid(86_400_000));
        // In one transaction, so that polls which run side by side do not book the same room.
        self.node.write(|writer| {
            let Some(mut state) = State::if_followed(writer, feed)? else { return Ok(0) };
            state.account = Account { bytes, ..state.account.on(day) };
            state.save(writer)?;
            let mut booked = 0;
            for reader in &readers {
                booked = self.room(used_by(writer, reader, day)?, &sizes).max(booked);
                if booked == sizes.len() {
                    break;
                }
            }
            state.account.entries += booked;
            state.account.bytes += sizes[..booked].iter().sum::<u64>();
            state.save(writer).map(|()| booked)
        })
    }

    /// How many entries of these sizes a reader has room for.
    fn room(&self, mut used: Account, sizes: &[u64]) -> usize {
        let most_bytes = u64::from(self.settings.stored_megabytes) << 20;
        let fits = |&&size: &&u64| {
            used.bytes += size;
            used.bytes <= most_bytes
        };
        sizes.iter().take(self.settings.daily_entries.saturating_sub(used.entries)).take_while(fits).count()
    }
}

/// The feeds that they were the last to leave count until those are purged, or leaving would be a way round.
fn used_by(view: &View, reader: &Id, day: i64) -> Result<Account> {
    let followed = view.subscription_details(Some(reader))?.into_iter().map(|subscription| subscription.feed);
    let mut used = Account { day, ..Account::default() };
    for feed in followed.chain(view.feeds(Which::AbandonedBy(reader.fingerprint()))?) {
        let Account { entries, bytes, .. } = State::of(feed)?.account.on(day);
        used.entries += entries;
        used.bytes += bytes;
    }
    Ok(used)
}
