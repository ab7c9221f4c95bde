//! Subscriptions, and the polling that turns them into articles.
//!
//! A subscription is a reader's, or the site's where a method is given no reader. A feed has one state
//! and is fetched once, however many subscribe. Its articles list its address in their `feed` attribute,
//! which is what keeps them from everybody else.

mod health;
mod intake;
mod placing;
mod poll;
mod purge;
mod settings;
mod sight;
mod state;
mod subscribing;
pub(crate) mod subscriptions;

pub use self::health::{FeedHealth, FeedStatus, FollowedFeed};
pub use self::intake::Polled;
pub use self::poll::Refreshed;
pub use self::settings::FeedSettings;
pub(crate) use self::sight::SightCache;
pub use self::subscribing::{Subscribed, SubscriptionCounts};
