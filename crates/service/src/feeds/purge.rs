//! Removing what is left of feeds that nobody follows.

use foldhash::HashSet;
use newsvane_engine::feeds_of;
use newsvane_records::{Id, Timestamp};
use newsvane_store::Writer;

use super::Feeds;
use super::placing::carried_by;
use super::state::{Abandoned, State};
use super::subscriptions::take_all;
use crate::Result;

/// For this long, following a feed again brings back the articles that it no longer lists.
const GRACE_SECONDS: f64 = 30.0 * 86_400.0;

impl Feeds {
    /// Ends a reader's subscriptions ahead of their erasure.
    ///
    /// The feeds that they were the last to leave, now or earlier, go without their time of grace.
    pub(crate) fn erase_reader(&self, reader: &Id) -> Result<()> {
        self.node.store().write(|writer| take_all(writer, reader))?;
        let states = State::all(&self.node.read()?)?;
        if self.purge(&states, |abandoned| abandoned.by == Some(reader.fingerprint()))? {
            // The stored snapshots hold the same articles.
            self.node.replace_snapshots()?;
        }
        Ok(())
    }

    pub(super) fn purge_long_abandoned(&self, states: &[State], now: Timestamp) -> Result<()> {
        self.purge(states, |abandoned| now.seconds_since(abandoned.time) > GRACE_SECONDS).map(drop)
    }

    /// Says whether there was anything to remove.
    fn purge(&self, states: &[State], is_due: impl Fn(Abandoned) -> bool) -> Result<bool> {
        let abandoned = states.iter().filter(|state| state.abandoned.is_some_and(&is_due));
        let addresses = HashSet::from_iter(abandoned.map(|state| state.address.as_str()));
        if addresses.is_empty() {
            return Ok(false);
        }
        // Searched outside the transaction, so that other writes need not wait for it.
        let mut ids = Vec::new();
        for dated in self.node.read()?.all_articles() {
            let article = dated?.article;
            if feeds_of(&article).any(|feed| addresses.contains(feed)) {
                ids.push(article.id);
            }
        }
        self.node.write(|writer| remove(writer, addresses, &ids)).map(|()| true)
    }
}

fn remove(writer: &mut Writer, addresses: HashSet<&str>, ids: &[Id]) -> Result<()> {
    let mut gone = HashSet::default();
    for address in addresses {
        if let Some(state) = State::of(writer, address)?.filter(|state| state.subscribers == 0) {
            state.delete(writer)?;
            gone.insert(address);
        }
    }
    for id in ids {
        let Some(held) = writer.articles(&[id])?.pop() else { continue };
        let (lost, kept): (Vec<_>, Vec<_>) = feeds_of(&held.article).partition(|feed| gone.contains(feed));
        if lost.is_empty() {
            continue;
        }
        if let Some(first) = kept.first() {
            let mut article = carried_by(held.article.clone(), &kept);
            article.source = State::of(writer, first)?.and_then(|state| state.status.title);
            writer.put_articles(&[(article, held.first_seen)])?;
        } else {
            writer.delete_articles(&[id])?;
        }
    }
    Ok(())
}
