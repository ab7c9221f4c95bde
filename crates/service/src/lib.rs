//! Joins the store and the engine: the one write path and the one read path.
//!
//! The command line, the HTTP API and the web pages all go through a [`Service`]. A write goes to the
//! store, and reaches the engine through the store's change log before it is acknowledged. A read is
//! answered from the engine, which first loads any reader or article that it lacks.
//!
//! The service is made of parts that own their state, over one [`Node`]. A method that needs a right takes
//! the proof of it, such as an [`Admin`]. One that takes a [`Caller`] serves each as far as their role allows.

mod access;
mod articles;
mod choice_kinds;
mod embeddings;
mod erasure;
mod error;
mod events;
mod experiments;
mod feeds;
mod insight;
mod lists;
mod mirror;
mod node;
mod pacing;
mod quotas;
mod readers;
mod retention;
mod search;
mod service;
mod settings;
mod throttle;
mod transfer;
mod upkeep;

pub use access::{
    Access, ActingFor, Admin, Caller, Key, KeyRequest, Monitor, NewKey, Role, Scope, Session, SessionCookie,
    SignedIn, Subscriber, Token, TokenRequest,
};
pub use articles::{ArticleCounts, Articles, Curated, Shelf};
pub use embeddings::{EmbeddingOverview, Embeddings, ModelState, Unused};
pub use error::{Error, Fault, Result};
pub use events::{EventCounts, Events, NewEvent};
pub use experiments::{Arm, ArmResult, Experiment, Experiments, Lift, PlacementResult, Rate, Report};
pub use feeds::{
    FeedHealth, FeedOverview, FeedSettings, FeedStatus, Feeds, FollowedFeed, Polled, Refreshed, Subscribed,
    SubscriptionCounts,
};
pub use insight::{Clicks, Counts, Digest, Insight, Period, SignalStrength, Signals, Traffic};
pub use lists::{Enrolment, List, ListRequest, Lists, Question, RankRequest, Topic, Topics};
pub use newsvane_engine::Method;
pub use newsvane_feeds::Error as FeedError;
pub use newsvane_store::Failure as ArticleFailure;
pub use node::{Measurement, Node, Status};
pub use quotas::{Quotas, Sender};
pub use readers::{Merged, PreferenceChanges, Profile, ReaderExport, Readers, Visitor};
pub use search::Search;
pub use service::Service;
pub use settings::{Clock, Limits, Settings, Storage};
pub use throttle::Throttle;
pub use transfer::{Exported, Imported, Keys, Transfer};
pub use upkeep::Upkeep;
