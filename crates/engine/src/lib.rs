//! Records in, personal news lists out.
//!
//! The [`Engine`] does no I/O and reads no clock: time is an argument and randomness is seeded, so
//! serving and evaluation drive the same code and a replay is repeatable.

mod catalogue;
mod crowd;
mod engine;
mod inspect;
mod intake;
mod jobs;
mod learning;
mod list;
mod math;
mod method;
mod pipeline;
mod published;
mod readers;
mod reason;
mod request;
mod settings;
mod signal;
mod taste;
mod topics;

pub use catalogue::Analyzed;
pub use engine::{Engine, Size};

pub use inspect::{InterestView, ReaderView, TopicView, WindowView};
pub use jobs::{Fitted, Job};
pub use learning::RankerView;
pub use list::{Contribution, Item, List};
pub use method::{Method, UnknownMethod};
pub use pipeline::{Cursor, InvalidCursor};
pub use published::{Model, Published};
pub use reason::{Reason, ReasonCode};
pub use request::{Filter, Request};
pub use settings::{InvalidSetting, Settings, Tokens};
pub use signal::Signal;
