//! Who follows which feeds. Every change goes through [`save`], which keeps each feed's count of subscribers.

use foldhash::HashSet;
use newsvane_feeds::opml::{self, Subscription};
use newsvane_feeds::{Document, Url, web_address};
use newsvane_records::{Id, Timestamp};
use newsvane_store::{View, Writer};
use serde::Serialize;

use super::FollowedFeed;
use super::poll::Answer;
use super::state::{Abandoned, State};
use crate::error::at_most;
use crate::{Caller, Error, Result, Role, Service, kinds};

/// The key of the site's own list.
const SITE: &str = "site";
const NAME_BYTES: usize = 1000;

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

impl Service {
    /// Follows the feed at an address, or that of the site there, and takes in its articles.
    ///
    /// This waits for the network. Following a feed again moves it to `folder`, if one is given.
    pub fn subscribe(
        &self,
        caller: &Caller,
        reader: Option<&Id>,
        address: &str,
        folder: Option<&str>,
    ) -> Result<Subscribed> {
        authorise(caller, reader)?;
        let typed = parse_address(address)?;
        let known = State::of(&self.store.read()?, typed.as_str())?;
        let (address, answer) = match known {
            Some(state) if state.subscribers > 0 && state.status.last_success.is_some() => (typed, None),
            _ => {
                let found = self.settings.feeds.fetcher().discover(&typed, Timestamp::now());
                let found = found.map_err(|error| Error::invalid("address", error))?;
                let delivery = self.prepare_delivery(&found.address, found.feed)?;
                (found.address, Some(Answer::Changed(delivery.into(), found.validators)))
            }
        };
        self.write(|writer| {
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
            let status = State::of(writer, address.as_str())?.map(|state| state.status).unwrap_or_default();
            Ok(Subscribed { feed: FollowedFeed::new(subscription, status), is_new: place.is_none() })
        })
    }

    /// Sets what a subscriber calls a feed and where they file it. `None` or a blank clears either.
    pub fn file_feed(
        &self,
        caller: &Caller,
        reader: Option<&Id>,
        address: &str,
        title: Option<&str>,
        folder: Option<&str>,
    ) -> Result<()> {
        self.change_subscription(caller, reader, address, |list, place| {
            (list[place].title, list[place].folder) = (name(title), name(folder));
        })
    }

    /// Stops following a feed. Its articles leave this subscriber's lists at once.
    pub fn unsubscribe(&self, caller: &Caller, reader: Option<&Id>, address: &str) -> Result<()> {
        self.change_subscription(caller, reader, address, |list, place| drop(list.remove(place)))
    }

    /// Adds the feeds of an OPML file. None is fetched yet: a server polls them within seconds.
    pub fn import_opml(
        &self,
        caller: &Caller,
        reader: Option<&Id>,
        file: &[u8],
    ) -> Result<SubscriptionCounts> {
        let list = opml::read(&Document::new(file)).map_err(|error| Error::invalid("file", error))?;
        self.add_subscriptions(caller, reader, list)
    }

    /// The same, for a list that has been read already.
    pub fn add_subscriptions(
        &self,
        caller: &Caller,
        reader: Option<&Id>,
        list: opml::List,
    ) -> Result<SubscriptionCounts> {
        authorise(caller, reader)?;
        let received = list.subscriptions.len();
        self.write(|writer| {
            let new = add(writer, reader, list.subscriptions)?;
            self.admit_subscriptions(&stored(writer, reader)?)?;
            Ok(SubscriptionCounts { new, known: received - new, skipped: list.skipped })
        })
    }

    /// A reader's feeds, or else the site's, as an OPML file.
    pub fn export_opml(&self, caller: &Caller, reader: Option<&Id>) -> Result<String> {
        let named = |feed: FollowedFeed| Subscription { title: Some(feed.name), ..feed.subscription };
        Ok(opml::write(&Vec::from_iter(self.feeds(caller, reader)?.into_iter().map(named))))
    }

    fn change_subscription(
        &self,
        caller: &Caller,
        reader: Option<&Id>,
        address: &str,
        change: impl FnOnce(&mut Vec<Subscription>, usize),
    ) -> Result<()> {
        authorise(caller, reader)?;
        self.write(|writer| {
            let mut list = stored(writer, reader)?;
            let place = place_of(&list, address)?;
            change(&mut list, place);
            save(writer, reader, &list)
        })
    }

    fn admit_subscriptions(&self, list: &[Subscription]) -> Result<()> {
        at_most(self.settings.feeds.max_subscriptions, "subscriptions", list.len(), None)
    }
}

/// Anybody can get a visitor's token from a public page, and must not be able to make the server fetch.
pub(super) fn authorise(caller: &Caller, reader: Option<&Id>) -> Result<()> {
    match (&caller.role, reader) {
        (Role::Reader { visitor: true, .. }, _) => {
            Err(Error::Forbidden("a visitor must sign in to follow feeds"))
        }
        (_, Some(reader)) => caller.require_reader(reader),
        (_, None) => caller.require_admin(),
    }
}

pub(super) fn stored(view: &View, reader: Option<&Id>) -> Result<Vec<Subscription>> {
    let list = match reader {
        Some(reader) => view.reader_choice(reader, kinds::FEEDS)?,
        None => view.choice(kinds::SITE_FEEDS, SITE)?,
    };
    Ok(list.unwrap_or_default())
}

pub(super) fn place_of(list: &[Subscription], address: &str) -> Result<usize> {
    let address = parse_address(address)?;
    list.iter().position(|followed| followed.address == address).ok_or(Error::NotFound("subscription"))
}

/// Adds those of `more` that are not followed yet, and counts them.
pub(crate) fn add(writer: &mut Writer, reader: Option<&Id>, more: Vec<Subscription>) -> Result<usize> {
    let mut list = stored(writer, reader)?;
    let (before, mut followed) = (list.len(), HashSet::from_iter(list.iter().map(|one| one.address.clone())));
    list.extend(more.into_iter().filter(|one| followed.insert(one.address.clone())));
    save(writer, reader, &list)?;
    Ok(list.len() - before)
}

/// Ends all of a reader's subscriptions, and gives them.
pub(crate) fn take_all(writer: &mut Writer, reader: &Id) -> Result<Vec<Subscription>> {
    let list = stored(writer, Some(reader))?;
    save(writer, Some(reader), &[])?;
    Ok(list)
}

fn save(writer: &mut Writer, reader: Option<&Id>, list: &[Subscription]) -> Result<()> {
    let before = stored(writer, reader)?;
    // Following nothing must not store the id of a reader who is unknown.
    if before == list {
        return Ok(());
    }
    list.iter().try_for_each(check)?;
    let [old, new] = [&before[..], list].map(|list| HashSet::from_iter(list.iter().map(|one| &one.address)));
    for &address in old.symmetric_difference(&new) {
        let mut state = State::of(writer, address.as_str())?.unwrap_or_else(|| State::new(address.clone()));
        state.subscribers =
            state.subscribers.saturating_add_signed(if new.contains(address) { 1 } else { -1 });
        state.abandoned = (state.subscribers == 0)
            .then(|| Abandoned { time: Timestamp::now(), by: reader.map(Id::fingerprint) });
        state.save(writer)?;
    }
    match reader {
        Some(reader) => {
            writer.set_reader_choice(reader, kinds::FEEDS, (!list.is_empty()).then_some(&list))?
        }
        None => writer.set_choice(kinds::SITE_FEEDS, SITE, &list)?,
    }
    Ok(())
}

fn check(Subscription { address, title, folder }: &Subscription) -> Result<()> {
    parse_address(address.as_str())?;
    let bytes = |name: &Option<String>| name.as_ref().map_or(0, String::len);
    at_most(NAME_BYTES, "bytes", bytes(title), Some("title"))?;
    at_most(NAME_BYTES, "bytes", bytes(folder), Some("folder"))
}

fn parse_address(text: &str) -> Result<Url> {
    at_most(Id::MAX_BYTES, "bytes", text.len(), Some("address"))?;
    web_address(text).map_err(|error| Error::invalid("address", error))
}

fn name(text: Option<&str>) -> Option<String> {
    text.map(str::trim).filter(|text| !text.is_empty()).map(Into::into)
}
