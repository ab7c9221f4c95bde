//! `blend`'s two rankers. The writer samples events, and the trainer makes examples of them.

mod allowance;
mod sample;
mod sampler;
mod trainer;

use newsvane_ranker::Status;
pub(crate) use sample::Sample;
pub(crate) use sampler::{Sampler, Step};
use serde::Serialize;
pub(crate) use trainer::Trainer;

/// Bounds the memory that lists waiting for their clicks can take.
const MAX_OPEN_LISTS: usize = 1_000;

/// The two questions that a log can answer. Each has a ranker of its own, because being much read and
/// being clicked when seen are different things.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Objective {
    /// Which of all the candidates is read next?
    Reads,
    /// Which of the articles on screen is clicked?
    Clicks,
}

impl Objective {
    pub const ALL: [Self; 2] = [Self::Reads, Self::Clicks];
}

/// How far `blend`'s rankers have come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RankerView {
    /// The ranker that learns which candidate is read next.
    pub reads: Status,
    /// The ranker that learns which article of a shown list is clicked.
    pub lists: Status,
}
