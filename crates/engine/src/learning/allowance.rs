use newsvane_records::Timestamp;

use crate::math::HOUR;

/// A token bucket on the log's own time. It keeps the cost of learning the same for a site of any size.
#[derive(Clone, Debug)]
pub(super) struct Allowance {
    per_hour: f64,
    left: f64,
    at: Timestamp,
}

impl Allowance {
    pub fn new(per_hour: f64) -> Self {
        Self { per_hour, left: 0.0, at: Timestamp::MIN }
    }

    /// Takes one, if there is one left at `now`.
    pub fn take(&mut self, now: Timestamp) -> bool {
        self.left = (self.left + self.per_hour * now.seconds_since(self.at) / HOUR).min(self.per_hour / 2.0);
        self.at = now;
        let has_one = self.left >= 1.0;
        self.left -= f64::from(u8::from(has_one));
        has_one
    }
}
