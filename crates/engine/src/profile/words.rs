//! A reader's words at two distances in time, and those of what they passed over.

use super::{Feedback, TermSum};

/// Each step back, a read counts this much toward the recent ones...
pub(super) const RECENT_FADING: f32 = 0.7;
/// ...and toward the many, as does a skip toward what was passed over.
pub(super) const SLOW_FADING: f32 = 0.985;
const RECENT_TERMS: usize = 256;
const MANY_TERMS: usize = 768;

#[derive(Clone, Debug, Default)]
pub(crate) struct Words {
    pub recent_reads: TermSum,
    pub many_reads: TermSum,
    pub passed_over: TermSum,
}

impl Words {
    pub fn learn(&mut self, &Feedback { vector, verdict, .. }: &Feedback<'_>) {
        if vector.is_empty() {
            return;
        }
        if verdict.is_for() {
            self.recent_reads.add(RECENT_FADING, verdict.strength(), vector, RECENT_TERMS);
            self.many_reads.add(SLOW_FADING, verdict.strength(), vector, MANY_TERMS);
        } else {
            self.passed_over.add(SLOW_FADING, verdict.strength(), vector, MANY_TERMS);
        }
    }

    pub fn sums(&self) -> [&TermSum; 3] {
        [&self.recent_reads, &self.many_reads, &self.passed_over]
    }
}
