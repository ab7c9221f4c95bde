//! Subscriptions, and the polling that turns them into articles.
//!
//! A subscription is a reader's or the site's. A feed has one state and is fetched once, however many subscribe.
//! The store knows which feeds carry each article, and that is what keeps it from everybody else.

mod allowance;
mod digests;
mod health;
mod intake;
mod panics;
mod placing;
mod poll;
mod purge;
mod settings;
mod state;
mod subscribing;
pub(crate) mod subscriptions;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parking_lot::FairMutex;

pub use self::health::{FeedHealth, FeedOverview, FeedStatus, FollowedFeed};
pub use self::intake::Polled;
pub use self::poll::Refreshed;
pub use self::settings::FeedSettings;
pub use self::subscribing::{Subscribed, SubscriptionCounts};
use crate::{Limits, Node};

/// Few enough that a write which comes behind them waits only for milliseconds.
const ENTRIES_A_TRANSACTION: usize = 100;

/// Subscriptions and polling.
pub struct Feeds {
    node: Arc<Node>,
    settings: FeedSettings,
    limits: Limits,
    /// Deliveries take turns here, so that another write never queues behind more than one of them.
    delivering: FairMutex<()>,
    /// Whether this process has looked for feeds that its settings allow and earlier ones did not.
    has_retried_refused: AtomicBool,
}

impl Feeds {
    pub(crate) fn new(node: Arc<Node>, settings: FeedSettings, limits: Limits) -> Self {
        Self {
            node,
            settings,
            limits,
            delivering: FairMutex::default(),
            has_retried_refused: AtomicBool::default(),
        }
    }
}
