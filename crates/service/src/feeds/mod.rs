//! Subscriptions, and the polling that turns them into articles.
//!
//! A subscription is a reader's or the site's. A feed has one state
//! and is fetched once, however many subscribe. Its articles list its address in their `feed` attribute,
//! which is what keeps them from everybody else.

mod health;
mod intake;
mod placing;
mod poll;
mod purge;
mod settings;
mod state;
mod subscribing;
pub(crate) mod subscriptions;

use std::sync::Arc;

pub(crate) use self::health::names;
pub use self::health::{FeedHealth, FeedStatus, FollowedFeed};
pub use self::intake::Polled;
pub use self::poll::Refreshed;
pub use self::settings::FeedSettings;
pub use self::subscribing::{Subscribed, SubscriptionCounts};
use crate::{Limits, Node};

/// Subscriptions and polling.
pub struct Feeds {
    node: Arc<Node>,
    settings: FeedSettings,
    limits: Limits,
}

impl Feeds {
    pub(crate) fn new(node: Arc<Node>, settings: FeedSettings, limits: Limits) -> Self {
        Self { node, settings, limits }
    }
}
