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
#[serde(bound = "[f32; N]: Serialize + for<'a> Deserialize<'a>")]
pub(crate) struct Decay<const N: usize> {
    half_lives: [f32; N],
    /// An event at this time weighs one.
    landmark: Timestamp,
}

impl<const N: usize> Decay<N> {
    pub fn new(half_lives: [f32; N]) -> Self {
        Self { half_lives, landmark: Timestamp::MIN }
    }

    /// What an event at `time` adds to a stored count.
    pub fn weights(&self, time: Timestamp) -> [f32; N] {
        self.doublings(time.seconds_since(self.landmark))
    }

    /// What turns a stored count into its value at `now`.
    pub fn factors(&self, now: Timestamp) -> [f32; N] {
        self.doublings(self.landmark.seconds_since(now))
    }

    /// Moves the landmark if an event at `time` needs that, and then returns the factors for every stored count.
    pub fn make_room(&mut self, time: Timestamp) -> Option<[f32; N]> {
        let shortest = self.half_lives.iter().copied().fold(f32::INFINITY, f32::min);
        (time.seconds_since(self.landmark) > MAX_HALF_LIVES * f64::from(shortest)).then(|| {
            let factors = self.factors(time);
            self.landmark = time;
            factors
        })
    }

    pub fn landmark(&self) -> Timestamp {
        self.landmark
    }

    /// What brings counts that were stored under an earlier landmark to the present one.
    pub fn factors_from(&self, earlier_landmark: Timestamp) -> [f32; N] {
        self.doublings(earlier_landmark.seconds_since(self.landmark))
    }

    fn doublings(&self, seconds: f64) -> [f32; N] {
        self.half_lives.map(|half_life| match (seconds / f64::from(half_life)) as f32 {
            ..-100.0 => 0.0,
            doublings => doublings.exp2(),
        })
    }
}

impl Decay<6> {
    /// For each scale, the seconds of steady reading that a count amounts to.
    pub fn mean_lives(&self) -> Scales {
        self.half_lives.map(|half_life| half_life / std::f32::consts::LN_2)
    }

    /// The scale whose half-life is just short of `seconds`, and how far that is toward the next, in logs.
    pub fn scales_around(&self, seconds: f32) -> (usize, f32) {
        let shorter = self.half_lives[1..5].partition_point(|&half_life| half_life < seconds);
        let [from, to] = [shorter, shorter + 1].map(|scale| self.half_lives[scale]);
        (shorter, ((seconds.max(from) / from).ln() / (to / from).ln()).min(1.0))
    }
}

#[inline]
pub(crate) fn product<const N: usize>(a: &[f32; N], b: &[f32; N]) -> [f32; N] {
    std::array::from_fn(|scale| a[scale] * b[scale])
}

#[inline]
pub(crate) fn weighted_sum<const N: usize>(counts: &[f32; N], weights: &[f32; N]) -> f32 {
    product(counts, weights).iter().sum()
}

/// Moves counts to a later landmark. What has all but vanished goes, as subnormal numbers are slow.
pub(super) fn rescale<const N: usize>(counts: &mut [f32; N], factors: &[f32; N]) {
    *counts = product(counts, factors).map(|count| if count < 1e-12 { 0.0 } else { count });
}
