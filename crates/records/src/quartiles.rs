use std::ops::RangeInclusive;

use crate::Timestamp;

/// Times that are bunched together still leave this much room on either side.
const LEAST_MARGIN_SECONDS: f64 = 30.0 * 86_400.0;

/// Where the middle half of some times lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quartiles {
    /// A quarter of the times are earlier.
    pub lower: Timestamp,
    /// A quarter of the times are later.
    pub upper: Timestamp,
}

impl Quartiles {
    /// There are none of no times.
    pub fn of(mut times: Vec<Timestamp>) -> Option<Self> {
        let last = times.len().checked_sub(1)?;
        let lower = *times.select_nth_unstable(last / 4).1;
        let upper = *times.select_nth_unstable(last - last / 4).1;
        Some(Self { lower, upper })
    }

    /// Tukey's outer fences. A time outside them is an outlier, most likely from a wrong clock.
    pub fn fences(self) -> RangeInclusive<Timestamp> {
        let margin = 3.0 * self.upper.seconds_since(self.lower) + LEAST_MARGIN_SECONDS;
        self.lower.plus_seconds(-margin)..=self.upper.plus_seconds(margin)
    }
}
