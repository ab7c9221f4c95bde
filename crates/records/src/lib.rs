//! The records that newsvane stores: articles, reading events and people's choices.
//!
//! Every other crate speaks in these types, and a value that exists has passed its checks.

mod action;
mod article;
mod attributes;
mod choice;
mod clock;
mod embedding;
mod event;
mod gist;
mod id;
pub mod json;
mod labels;
mod quartiles;
#[cfg(feature = "openapi")]
mod schema;
mod time;
mod visibility;

pub use action::Action;
pub use article::{Article, DatedArticle};
pub use attributes::{Attributes, Extent, Values};
pub use choice::{Boost, Curation, Keywords, Pin, Preferences};
pub use embedding::{Embedding, InvalidEmbedding};
pub use event::{Event, Kind, UnknownKind};
pub use id::{Id, InvalidId};
pub use labels::Labels;
pub use quartiles::Quartiles;
pub use time::{InvalidTime, Timestamp};
pub use visibility::{FEED_ATTRIBUTE, FeedId, Followed, Subscriptions, Viewer};
