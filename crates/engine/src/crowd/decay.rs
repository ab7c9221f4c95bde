use newsvane_records::Timestamp;
use serde::{Deserialize, Serialize};

/// One count, fading at six rates.
pub(crate) type Scales = [f32; 6];

/// How many half-lives may pass before stored counts are brought back into the range of an `f32`.
const MAX_HALF_LIVES: f64 = 40.0;

/// Forward decay (Cormode et al., 2009): instead of every count fading, later events weigh more.
///
/// Stored counts therefore only grow, their order does not change with time, and late events need no
/// special care.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Decay {
    half_lives: [f64; 6],
    /// An event at this time weighs one.
    landmark: Timestamp,
}

impl Decay {
    pub fn new(half_lives: [f64; 6]) -> Self {
        Self { half_lives, landmark: Timestamp::MIN }
    }

    /// What an event at `time` adds to a stored count.
    pub fn weights(&self, time: Timestamp) -> Scales {
        self.doublings(time.seconds_since(self.landmark))
    }

    /// What turns a stored count into its value at `now`.
    pub fn factors(&self, now: Timestamp) -> Scales {
        self.doublings(self.landmark.seconds_since(now))
    }

    /// Moves the landmark if an event at `time` needs that, and then returns the factors for every stored count.
    pub fn make_room(&mut self, time: Timestamp) -> Option<Scales> {
        let shortest = self.half_lives.iter().copied().fold(f64::INFINITY, f64::min);
        (time.seconds_since(self.landmark) > MAX_HALF_LIVES * shortest).then(|| {
            let factors = self.factors(time);
            self.landmark = time;
            factors
        })
    }

    pub fn landmark(&self) -> Timestamp {
        self.landmark
    }

    /// What brings counts that were stored under an earlier landmark to the present one.
    pub fn factors_from(&self, earlier_landmark: Timestamp) -> Scales {
        self.doublings(earlier_landmark.seconds_since(self.landmark))
    }

    /// For each scale, the seconds of steady reading that a count amounts to.
    pub fn mean_lives(&self) -> Scales {
        self.half_lives.map(|half_life| (half_life / std::f64::consts::LN_2) as f32)
    }

    /// The scale whose half-life is just short of `seconds`, and how far that is toward the next, in logs.
    pub fn scales_around(&self, seconds: f32) -> (usize, f32) {
        let shorter = self.half_lives[1..5].partition_point(|&half_life| half_life < seconds.into());
        let [from, to] = [shorter, shorter + 1].map(|scale| self.half_lives[scale] as f32);
        (shorter, ((seconds.max(from) / from).ln() / (to / from).ln()).min(1.0))
    }

    fn doublings(&self, seconds: f64) -> Scales {
        self.half_lives.map(|half_life| match (seconds / half_life) as f32 {
            ..-100.0 => 0.0,
            doublings => doublings.exp2(),
        })
    }
}

#[inline]
pub(crate) fn product(a: &Scales, b: &Scales) -> Scales {
    std::array::from_fn(|scale| a[scale] * b[scale])
}

#[inline]
pub(crate) fn weighted_sum(counts: &Scales, weights: &Scales) -> f32 {
    let [a, b, c, d, e, f] = product(counts, weights);
    (a + c + e) + (b + d + f)
}

/// Moves counts to a later landmark. What has all but vanished goes, as subnormal numbers are slow.
pub(super) fn rescale(counts: &mut Scales, factors: &Scales) {
    *counts = product(counts, factors).map(|count| if count < 1e-12 { 0.0 } else { count });
}
