//! Replays a news log through the engine that serves, and scores its methods.
//!
//! A [`Plan`] says what to measure. An [`Experiment`] checks it against a [`Log`] and runs it, and the
//! [`Outcome`] comes as JSON or as a [`report::Report`].
//!
//! The protocols are of two kinds. In `next-read`, `shown-list` and `last-five` the log fixes every
//! question beforehand (`cases/`). In `stream` and `tracking` a simulated reader answers the method's own
//! picks, so each method makes its own history (`filtering/`).

mod cases;
mod driver;
mod error;
mod experiment;
mod filtering;
mod log;
mod metrics;
mod outcome;
mod paper;
mod plan;
mod protocol;
pub mod report;
mod scores;
mod statistics;
mod told;
mod variation;

pub use error::Error;
pub use experiment::Experiment;
pub use log::{Log, LogBuilder};
pub use outcome::Outcome;
pub use paper::Paper;
pub use plan::{Frozen, Plan};
pub use protocol::Protocol;
pub use statistics::Estimate;
pub use variation::{Sweep, Variation};
