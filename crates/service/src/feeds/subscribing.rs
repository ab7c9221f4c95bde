//! What a subscriber can do: follow, file, leave, import and export feeds.

use newsvane_feeds::Document;
use newsvane_feeds::opml::{self, Subscription};
use newsvane_records::Timestamp;
use serde::Serialize;

use super::poll::Answer;
use super::state::State;
use super::subscriptions::{add, parse_address, place_of, save, stored};
use super::{Feeds, FollowedFeed};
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
        let reader = subscriber.reader();
        let typed = parse_address(address)?;
        let known = State::of(&self.node.read()?, typed.as_str())?;
        let (address, answer) = match known {
            Some(state) if state.subscribers > 0 && state.status.last_success.is_some() => (typed, None),
            _ => {
                let found = self.settings.fetcher().discover(&typed, Timestamp::now())?;
                let delivery = self.prepare_delivery(&found.address, found.feed)?;
                (found.address, Some(Answer::Changed(delivery.into(), found.validators)))
            }
        };
        self.node.write(|writer| {
            let mut list = stored(writer, reader)?;
            let place = list.iter().position(|followed| followed.address == address);
            let mut subscription = match place {
                Some(place) => list.remove(place),
                None => Subscription { address: address.clone(), title: None, folder: None },
            };
            subscription.folder = name(folder).or(subscription.folder);
            list.push(subscription.clone());
            self.admit_subscriptions(&list)?;
            save(writer, reader, &list)?;
            if let Some(answer) = answer {
                self.record(writer, &address, answer)?;
            }
            Ok(Subscribed { feed: FollowedFeed::of(writer, subscription)?, is_new: place.is_none() })
        })
    }

    /// Sets what a subscriber calls a feed and where they file it. `None` or a blank clears either.
    pub fn file(
        &self,
        subscriber: &Subscriber,
        address: &str,
        title: Option<&str>,
        folder: Option<&str>,
    ) -> Result<()> {
        self.change_subscription(subscriber, address, |list, place| {
            (list[place].title, list[place].folder) = (name(title), name(folder));
        })
    }

    /// Stops following a feed. Its articles leave this subscriber's lists at once.
    pub fn unsubscribe(&self, subscriber: &Subscriber, address: &str) -> Result<()> {
        self.change_subscription(subscriber, address, |list, place| drop(list.remove(place)))
    }

    /// Adds the feeds of an OPML file. None is fetched yet: a server polls them within seconds.
    pub fn import_opml(&self, subscriber: &Subscriber, file: &[u8]) -> Result<SubscriptionCounts> {
        self.add_subscriptions(subscriber, opml::read(&Document::new(file))?)
    }

    /// The same, for a list that has been read already.
    pub fn add_subscriptions(&self, subscriber: &Subscriber, list: opml::List) -> Result<SubscriptionCounts> {
        let reader = subscriber.reader();
        let received = list.subscriptions.len();
        self.node.write(|writer| {
            let new = add(writer, reader, list.subscriptions)?;
            self.admit_subscriptions(&stored(writer, reader)?)?;
            Ok(SubscriptionCounts { new, known: received - new, skipped: list.skipped })
        })
    }

    /// A reader's feeds, or else the site's, as an OPML file.
    pub fn export_opml(&self, subscriber: &Subscriber) -> Result<String> {
        let named = |feed: FollowedFeed| Subscription { title: Some(feed.name), ..feed.subscription };
        Ok(opml::write(&Vec::from_iter(self.followed(subscriber)?.into_iter().map(named))))
    }

    fn change_subscription(
        &self,
        subscriber: &Subscriber,
        address: &str,
        change: impl FnOnce(&mut Vec<Subscription>, usize),
    ) -> Result<()> {
        let reader = subscriber.reader();
        self.node.write(|writer| {
            let mut list = stored(writer, reader)?;
            let place = place_of(&list, address)?;
            change(&mut list, place);
            save(writer, reader, &list)
        })
    }

    fn admit_subscriptions(&self, list: &[Subscription]) -> Result<()> {
        at_most(self.settings.max_subscriptions, "subscriptions", list.len(), None)
    }
}

fn name(text: Option<&str>) -> Option<String> {
    text.map(str::trim).filter(|text| !text.is_empty()).map(Into::into)
}
