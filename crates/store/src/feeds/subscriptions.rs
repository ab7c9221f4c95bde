//! Who follows which feeds. Where a method is given no reader, the subscriptions are the site's.

use std::sync::Arc;

use newsvane_records::{FeedId, Followed, Id, Subscriptions, Timestamp};
use url::Url;

use super::{Abandoned, Feed, Which, tables};
use crate::change::Change;
use crate::tables::{NOBODY, Number};
use crate::{Result, View, Writer};

/// A feed that somebody follows.
#[derive(Clone, Debug, PartialEq)]
pub struct Subscription {
    /// The feed.
    pub feed: Feed,
    /// What the subscriber calls it.
    pub title: Option<String>,
    /// Where they file it.
    pub folder: Option<String>,
}

impl Subscription {
    /// The subscriber's name for the feed, or else its own, or else its host.
    pub fn name(&self) -> String {
        let host = || Url::parse(&self.feed.address).ok()?.host_str().map(String::from);
        self.title.as_ref().or(self.feed.title.as_ref()).cloned().or_else(host).unwrap_or_default()
    }
}

impl View {
    /// The address and the name of each feed that a reader, or else the site, follows.
    pub fn subscriptions(&self, reader: Option<&Id>) -> Result<Subscriptions> {
        let named =
            |one: Subscription| (one.feed.id, Followed { name: one.name(), address: one.feed.address });
        Ok(Arc::new(self.subscription_details(reader)?.into_iter().map(named).collect()))
    }

    /// The same subscriptions in full, in order of address.
    pub fn subscription_details(&self, reader: Option<&Id>) -> Result<Vec<Subscription>> {
        let Some(subscriber) = self.subscriber_number(reader)? else { return Ok(Vec::new()) };
        let mut subscriptions = self.tables.subscriptions(subscriber)?;
        subscriptions.sort_unstable_by(|a, b| a.feed.address.cmp(&b.feed.address));
        Ok(subscriptions)
    }

    /// The feeds of each reader who follows any.
    pub fn readers_feeds(&self) -> Result<Vec<Vec<FeedId>>> {
        let all = self.tables.all_subscriptions()?;
        let by_reader = all.chunk_by(|(one, _), (other, _)| one == other);
        Ok(by_reader.map(|rows| rows.iter().map(|&(_, feed)| feed).collect()).collect())
    }

    /// The readers who follow any feed.
    pub fn subscribing_readers(&self) -> Result<Vec<Id>> {
        self.tables.subscribing_readers()
    }

    /// Those who follow a feed or, if nobody does, whoever left it last. `None` stands for the site.
    pub fn followers(&self, feed: &Feed) -> Result<Vec<Option<Id>>> {
        let fingerprints = match feed.abandoned {
            Some(Abandoned { by, .. }) => vec![by.map(u64::cast_signed)],
            None => self.tables.subscribers(feed.id)?,
        };
        let reader = |fingerprint| self.tables.reader_with_fingerprint(fingerprint);
        fingerprints.into_iter().map(|fingerprint| fingerprint.map_or(Ok(None), reader)).collect()
    }

    fn subscriber_number(&self, reader: Option<&Id>) -> Result<Option<Number>> {
        reader.map_or(Ok(Some(NOBODY)), |reader| self.tables.reader_number(reader))
    }
}

impl Writer {
    /// Follows the feed at an address, and says whether that is new. If it is not, its title and folder stay.
    pub fn subscribe(
        &mut self,
        reader: Option<&Id>,
        address: &str,
        title: Option<&str>,
        folder: Option<&str>,
    ) -> Result<bool> {
        let subscriber = match reader {
            Some(reader) => self.tables().intern_readers(&[reader])?[0],
            None => NOBODY,
        };
        let is_new = tables::subscribe(self.tables(), subscriber, address, title, folder)?;
        if is_new {
            self.announce_subscriptions(reader.map(Id::fingerprint));
        }
        Ok(is_new)
    }

    /// Sets what a subscriber calls a feed and where they file it, and says whether they follow it.
    pub fn file_subscription(
        &mut self,
        reader: Option<&Id>,
        feed: FeedId,
        title: Option<&str>,
        folder: Option<&str>,
    ) -> Result<bool> {
        let Some(subscriber) = self.subscriber_number(reader)? else { return Ok(false) };
        let is_followed = self.tables().file_subscription(subscriber, feed, title, folder)?;
        if is_followed {
            self.announce_subscriptions(reader.map(Id::fingerprint));
        }
        Ok(is_followed)
    }

    /// Stops following a feed, and says whether it was followed. Its articles stay until it is purged.
    pub fn unsubscribe(&mut self, reader: Option<&Id>, feed: FeedId) -> Result<bool> {
        let (Some(subscriber), Some(feed)) = (self.subscriber_number(reader)?, self.feed(feed)?) else {
            return Ok(false);
        };
        if !self.tables().delete_subscription(subscriber, feed.id)? {
            return Ok(false);
        }
        let (subscribers, by) = (feed.subscribers.saturating_sub(1), reader.map(Id::fingerprint));
        let abandoned = (subscribers == 0).then(|| Abandoned { time: Timestamp::now(), by });
        self.tables().update_feed(&Feed { subscribers, abandoned, ..feed })?;
        self.announce_subscriptions(by);
        Ok(true)
    }

    /// Ends all of a reader's subscriptions.
    pub(crate) fn unsubscribe_from_all(&mut self, reader: &Id) -> Result<()> {
        for Subscription { feed, .. } in self.subscription_details(Some(reader))? {
            self.unsubscribe(Some(reader), feed.id)?;
        }
        Ok(())
    }

    /// The feeds that one reader was the last to leave are then erased with another.
    pub(crate) fn pass_on_abandoned_feeds(&mut self, from: &Id, to: &Id) -> Result<()> {
        for feed in self.feeds(Which::AbandonedBy(from.fingerprint()))? {
            let abandoned = feed.abandoned.map(|left| Abandoned { by: Some(to.fingerprint()), ..left });
            self.tables().update_feed(&Feed { abandoned, ..feed })?;
        }
        Ok(())
    }

    pub(super) fn announce_subscriptions(&mut self, fingerprint: Option<u64>) {
        self.announce(fingerprint.map_or(Change::SiteFeeds, Change::ReaderChoice));
    }
}
