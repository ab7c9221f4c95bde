//! Records in, personal news lists out.
//!
//! The [`Engine`] does no I/O and reads no clock: time is an argument and randomness is seeded, so
//! serving and evaluation drive the same code and a replay is repeatable. What it does not hold, it asks
//! of a [`Source`].

mod answers;
mod archive;
mod corpus;
mod crowd;
mod engine;
mod excerpt;
mod inputs;
mod inspect;
mod learning;
mod list;
mod math;
mod meaning;
mod method;
mod paged;
mod pipeline;
mod profile;
mod readers;
mod reason;
mod request;
mod settings;
mod signal;
mod source;
mod state;
mod sweep;
mod topics;
mod variant;
mod writer;

pub use answers::Answers;
pub use corpus::{Analyzed, ArticleKey};
pub use engine::{Engine, Size};
pub use inspect::{InterestView, ReaderView, TopicView, WindowView};
pub use learning::RankerView;
pub use list::{Contribution, Item, List};
pub use method::{Method, UnknownMethod};
pub use pipeline::{Cursor, InvalidCursor};
pub use readers::{Choices, ReaderKey};
pub use reason::{Reason, ReasonCode};
pub use request::{Condition, Filter, Request};
pub use settings::{InvalidSetting, Settings, Tokens};
pub use signal::Signal;
pub use source::{Mark, Source};
pub use state::State;
pub use topics::Topics;
pub use variant::{Model, Rankers, Variant};
pub use writer::{Learning, Pace, Writer};
