//! What a subscriber can do: follow, file, leave, import and export feeds.

use foldhash::HashSet;
use newsvane_feeds::opml::{self, Subscription};
use newsvane_feeds::{Document, Url};
use newsvane_records::{Id, Timestamp};
use newsvane_store::{View, Which, Writer};
use serde::Serialize;

use super::panics::contained;
use super::poll::Answer;
use super::state::State;
use super::subscriptions::{add, check, find, parse_address};
use super::{Feeds, FollowedFeed};
use crate::access::invited;
use crate::error::at_most;
use crate::{Result, Subscriber};

/// What became of a new subscription.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Subscribed {
    /// The feed that was found.
    pub feed: FollowedFeed,
    /// Whether it was not followed before.
    pub is_new: bool,
}

/// What became of a list of subscriptions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct SubscriptionCounts {
    /// Those that were added.
    pub new: usize,
    /// Those that were there already, and keep their names and folders.
    pub known: usize,
    /// The addresses that were left out, as they are not http(s).
    pub skipped: Vec<String>,
}

impl Feeds {
    /// Follows the feed at an address, or that of the site there, and takes in its articles.
    ///
    /// This waits for the network. Following a feed again moves it to `folder`, if one is given.
    pub fn subscribe(
        &self,
        subscriber: &Subscriber,
        address: &str,
        folder: Option<&str>,
    ) -> Result<Subscribed> {
        let (reader, folder) = (subscriber.reader(), name(folder));
        let (address, answer) = contained(|| self.locate(parse_address(address)?))?;
        let (feed, is_new) = self.write_as(subscriber, |writer| {
            let wanted = Subscription { address: address.clone(), title: None, folder: folder.clone() };
            let is_new = add(writer, reader, &[wanted])? > 0;
            self.admit_subscriptions(writer, reader)?;
            let stored = find(writer, reader, &address)?;
            let feed = stored.feed.id;
            if !is_new && folder.is_some() {
                writer.file_subscription(reader, feed, stored.title.as_deref(), folder.as_deref())?;
            }
            if answer.is_some() {
                self.lease(writer, &mut State::of(stored.feed)?)?;
            }
            Ok((feed, is_new))
        })?;
        if let Some(answer) = answer {
            self.record(feed, answer)?;
        }
        Ok(Subscribed { feed: FollowedFeed::of(find(&self.node.read()?, reader, &address)?)?, is_new })
    }

    /// The feed that an address leads to, with what it holds unless it is being polled already.
    fn locate(&self, typed: Url) -> Result<(Url, Option<Answer>)> {
        let known = self.node.read()?.feeds(Which::At(typed.as_str()))?.pop();
        let followed = known.filter(|feed| feed.subscribers > 0).map(State::of).transpose()?;
        if followed.is_some_and(|state| state.status.last_success.is_some()) {
            return Ok((typed, None));
        }
        let found = self.settings.fetcher().discover(&typed, Timestamp::now())?;
        let delivery = self.prepare_delivery(&found.address, found.feed)?;
        Ok((found.address, Some(Answer::Changed(delivery.into(), found.validators))))
    }

    /// Sets what a subscriber calls a feed and where they file it. `None` or a blank clears either.
    pub fn file(
        &self,
        subscriber: &Subscriber,
        address: &str,
        title: Option<&str>,
        folder: Option<&str>,
    ) -> Result<()> {
        let filed =
            Subscription { address: parse_address(address)?, title: name(title), folder: name(folder) };
        check(&filed)?;
        self.write_as(subscriber, |writer| {
            let feed = find(writer, subscriber.reader(), &filed.address)?.feed.id;
            writer.file_subscription(
                subscriber.reader(),
                feed,
                filed.title.as_deref(),
                filed.folder.as_deref(),
            )?;
            Ok(())
        })
    }

    /// Stops following a feed. Its articles leave this subscriber's lists at once.
    pub fn unsubscribe(&self, subscriber: &Subscriber, address: &str) -> Result<()> {
        let address = parse_address(address)?;
        self.write_as(subscriber, |writer| {
            let feed = find(writer, subscriber.reader(), &address)?.feed.id;
            writer.unsubscribe(subscriber.reader(), feed)?;
            Ok(())
        })
    }

    /// Adds the feeds of an OPML file. None is fetched yet: a server polls them within seconds.
    pub fn import_opml(&self, subscriber: &Subscriber, file: &[u8]) -> Result<SubscriptionCounts> {
        self.add_subscriptions(subscriber, opml::read(&Document::new(file))?)
    }

    /// The same, for a list that has been read already.
    pub fn add_subscriptions(&self, subscriber: &Subscriber, list: opml::List) -> Result<SubscriptionCounts> {
        let reader = subscriber.reader();
        let received = list.subscriptions.len();
        // Before the transaction too, which a huge list would otherwise hold for long.
        self.admit_count(HashSet::from_iter(list.subscriptions.iter().map(|one| &one.address)).len())?;
        self.write_as(subscriber, |writer| {
            let new = add(writer, reader, &list.subscriptions)?;
            self.admit_subscriptions(writer, reader)?;
            Ok(SubscriptionCounts { new, known: received - new, skipped: list.skipped })
        })
    }

    /// A reader's feeds, or else the site's, as an OPML file.
    pub fn export_opml(&self, subscriber: &Subscriber) -> Result<String> {
        let named = |feed: FollowedFeed| Subscription { title: Some(feed.name), ..feed.subscription };
        Ok(opml::write(&Vec::from_iter(self.followed(subscriber)?.into_iter().map(named))))
    }

    fn write_as<T>(&self, subscriber: &Subscriber, work: impl FnOnce(&mut Writer) -> Result<T>) -> Result<T> {
        self.node.write_with(subscriber.pass(), |writer| {
            if let Some(guest) = subscriber.reader().filter(|_| subscriber.came_by_link()) {
                invited::mark(writer, guest)?;
            }
            work(writer)
        })
    }

    fn admit_subscriptions(&self, view: &View, reader: Option<&Id>) -> Result<()> {
        self.admit_count(view.subscription_details(reader)?.len())
    }

    fn admit_count(&self, subscriptions: usize) -> Result<()> {
        at_most(self.settings.max_subscriptions, "subscriptions", subscriptions, None)
    }
}

fn name(text: Option<&str>) -> Option<String> {
    text.map(str::trim).filter(|text| !text.is_empty()).map(Into::into)
}
