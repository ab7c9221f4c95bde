use foldhash::HashSet;
use newsvane_feeds::Url;
use newsvane_feeds::opml::Subscription;
use newsvane_records::Timestamp;
use newsvane_store::Which;
use serde::Serialize;

use super::Feeds;
use super::state::State;
use crate::{Admin, FeedError, Result, SignedIn, Subscriber};

/// How the polling of a feed has gone.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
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

/// The feeds as the console shows them.
#[derive(Clone, Debug, PartialEq)]
pub struct FeedOverview {
    /// The site's and the admin's own, those that fail most first.
    pub feeds: Vec<FeedHealth>,
    /// The number of those that only other readers follow.
    pub others: usize,
    /// How many of those are failing.
    pub others_failing: usize,
}

impl FollowedFeed {
    pub(super) fn of(stored: newsvane_store::Subscription) -> Result<Self> {
        let name = stored.name();
        let State { address, status, .. } = State::of(stored.feed)?;
        Ok(Self {
            name,
            subscription: Subscription { address, title: stored.title, folder: stored.folder },
            status,
        })
    }
}

impl Feeds {
    /// A reader's feeds, or else the site's, in order of folder and name.
    pub fn followed(&self, subscriber: &Subscriber) -> Result<Vec<FollowedFeed>> {
        let stored = self.node.read()?.subscription_details(subscriber.reader())?;
        let mut feeds = stored.into_iter().map(FollowedFeed::of).collect::<Result<Vec<_>>>()?;
        feeds.sort_by_cached_key(|feed| (feed.subscription.folder.clone(), feed.name.to_lowercase()));
        Ok(feeds)
    }

    /// The feeds that an admin who reads as `reader` may know of, and only a count of the rest.
    pub fn overview(&self, admin: &Admin, reader: &SignedIn) -> Result<FeedOverview> {
        let viewer = self.node.read()?.viewer(Some(reader.id()))?;
        let known =
            HashSet::from_iter(viewer.site.values().chain(viewer.own.values()).map(|feed| &*feed.address));
        let (feeds, others): (Vec<_>, Vec<_>) =
            self.health(admin)?.into_iter().partition(|feed| known.contains(feed.address.as_str()));
        let others_failing = others.iter().filter(|feed| feed.status.failures > 0).count();
        Ok(FeedOverview { feeds, others: others.len(), others_failing })
    }

    /// Every feed that anybody follows, those that fail most first. It is for the command line.
    pub fn health(&self, _: &Admin) -> Result<Vec<FeedHealth>> {
        let mut feeds = Vec::new();
        for feed in self.node.read()?.feeds(Which::FOLLOWED)? {
            let State { address, subscribers, status, .. } = State::of(feed)?;
            feeds.push(FeedHealth { address, subscribers, status });
        }
        feeds.sort_by(|a, b| b.status.failures.cmp(&a.status.failures).then(a.address.cmp(&b.address)));
        Ok(feeds)
    }
}
