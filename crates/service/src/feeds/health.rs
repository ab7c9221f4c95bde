use std::collections::BTreeMap;

use newsvane_engine::FeedNames;
use newsvane_feeds::Url;
use newsvane_feeds::opml::Subscription;
use newsvane_records::{Id, Timestamp};
use newsvane_store::View;
use serde::{Deserialize, Serialize};

use super::Feeds;
use super::state::State;
use super::subscriptions::stored;
use crate::{Admin, FeedError, Result, Subscriber};

/// How the polling of a feed has gone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FeedStatus {
    /// What it calls itself.
    pub title: Option<String>,
    /// The site that it belongs to.
    pub site: Option<Url>,
    /// The entries that it held when it was last read.
    pub entries: usize,
    /// When it was last asked for.
    pub last_poll: Option<Timestamp>,
    /// When it last answered well.
    pub last_success: Option<Timestamp>,
    /// When it is due.
    pub next_poll: Timestamp,
    /// The polls that have failed since the last success.
    pub failures: u32,
    /// What was wrong at the last poll.
    pub error: Option<FeedError>,
}

/// A feed as one subscriber sees it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FollowedFeed {
    /// The subscriber's name for it, or else its own, or else its host.
    pub name: String,
    /// Its address and folder.
    pub subscription: Subscription,
    /// Its health.
    pub status: FeedStatus,
}

/// A feed as the operator sees it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FeedHealth {
    /// Its address, which may hold a reader's token.
    pub address: Url,
    /// Those who follow it. The site counts as one.
    pub subscribers: u32,
    /// Its health.
    pub status: FeedStatus,
}

impl FollowedFeed {
    pub(super) fn of(view: &View, subscription: Subscription) -> Result<Self> {
        let state = State::of(view, subscription.address.as_str())?;
        let status = state.map(|state| state.status).unwrap_or_default();
        let name = subscription.title.as_deref().or(status.title.as_deref());
        let name = name.or(subscription.address.host_str()).unwrap_or_default().into();
        Ok(Self { name, subscription, status })
    }
}

impl Feeds {
    /// A reader's feeds, or else the site's, in order of folder and name.
    pub fn followed(&self, subscriber: &Subscriber) -> Result<Vec<FollowedFeed>> {
        let reader = subscriber.reader();
        let view = self.node.read()?;
        let feeds =
            stored(&view, reader)?.into_iter().map(|subscription| FollowedFeed::of(&view, subscription));
        let mut feeds = feeds.collect::<Result<Vec<_>>>()?;
        feeds.sort_by_cached_key(|feed| (feed.subscription.folder.clone(), feed.name.to_lowercase()));
        Ok(feeds)
    }

    /// Every feed that anybody follows, those that fail most first.
    pub fn health(&self, _: &Admin) -> Result<Vec<FeedHealth>> {
        let followed = State::all(&self.node.read()?)?.into_iter().filter(|state| state.subscribers > 0);
        let mut feeds =
            Vec::from_iter(followed.map(|State { address, subscribers, status, .. }| FeedHealth {
                address,
                subscribers,
                status,
            }));
        feeds.sort_by(|a, b| b.status.failures.cmp(&a.status.failures).then(a.address.cmp(&b.address)));
        Ok(feeds)
    }
}

/// What a reader, or else the site, calls each of their feeds.
pub(crate) fn names(view: &View, reader: Option<&Id>) -> Result<Option<FeedNames>> {
    let mut names = BTreeMap::new();
    for subscription in stored(view, reader)? {
        let feed = FollowedFeed::of(view, subscription)?;
        names.insert(feed.subscription.address.into(), feed.name);
    }
    Ok((!names.is_empty()).then(|| names.into()))
}
