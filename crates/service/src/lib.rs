//! Joins the store and the engine: the one write path and the one read path.
//!
//! The command line, the HTTP API and the web pages all go through a [`Service`]. A write goes to the
//! store, and reaches the engine through the store's change log before it is acknowledged. A read is
//! answered from the engine, which first loads any reader or article that it lacks.

mod access;
mod articles;
mod curation;
mod directory;
mod error;
mod events;
mod experiments;
mod feeds;
mod freshness;
mod insight;
mod kinds;
mod lists;
mod readers;
mod replica;
mod retention;
mod search;
mod service;
mod settings;
mod status;
mod transfer;
mod upkeep;

pub use access::{Caller, Key, KeyRequest, NewKey, Role, Scope, Session, SessionCookie, Token, TokenRequest};
pub use articles::ArticleCounts;
pub use curation::Curated;
pub use error::{Error, Fault, Result};
pub use events::{EventCounts, NewEvent};
pub use experiments::{Arm, ArmResult, Experiment, Lift, PlacementResult, Rate, Report};
pub use feeds::{
    FeedHealth, FeedSettings, FeedStatus, FollowedFeed, Polled, Refreshed, Subscribed, SubscriptionCounts,
};
pub use insight::{Clicks, Counts, Digest, Period, SignalStrength, Signals, Traffic};
pub use lists::{Enrolment, List, ListRequest, Question, RankRequest, Topic, Topics};
pub use newsvane_engine::Method;
pub use newsvane_feeds::Error as FeedError;
pub use readers::{Merged, PreferenceChanges, Profile, ReaderExport, Shelf, Visitor};
pub use service::Service;
pub use settings::{Clock, Limits, Settings, Storage};
pub use status::{Reading, Status};
pub use transfer::{Exported, Imported, Keys};
pub use upkeep::Upkeep;
