use super::{Feedback, VectorSet};

/// Places in the set that [`word_profiles`] makes.
pub(crate) mod profile {
    pub const LAST_READ: usize = 0;
    pub const RECENT_READS: usize = 1;
    pub const MANY_READS: usize = 2;
    pub const PASSED_OVER: usize = 3;
}

/// Each step back, a read counts this much toward the recent ones.
const FADING: f32 = 0.7;
const RECENT: usize = 10;
/// More reads or skips than this hardly move their mean, and the tracked interests remember the older ones.
const MANY: usize = 100;

/// A reader's words at three distances in time, and those of what they passed over.
pub(crate) fn word_profiles<'a>(
    feedback: impl DoubleEndedIterator<Item = Feedback<'a>> + Clone,
) -> VectorSet {
    let latest =
        |is_for| feedback.clone().rev().filter(move |each| each.verdict.is_for() == is_for).take(MANY);
    let mut profiles = VectorSet::new(4, latest(true).chain(latest(false)));
    for (steps, Feedback { vector, verdict, .. }) in latest(true).enumerate() {
        if steps == 0 {
            profiles.add(profile::LAST_READ, 1.0, vector);
        }
        if steps < RECENT {
            profiles.add(profile::RECENT_READS, verdict.strength() * FADING.powi(steps as i32), vector);
        }
        profiles.add(profile::MANY_READS, verdict.strength(), vector);
    }
    latest(false).for_each(|each| profiles.add(profile::PASSED_OVER, each.verdict.strength(), each.vector));
    profiles
}
