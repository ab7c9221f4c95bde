use super::{Feedback, VectorSet};

/// Places in the set that [`word_profiles`] makes.
pub(crate) mod profile {
    pub const LAST_READ: usize = 0;
    pub const RECENT_READS: usize = 1;
    pub const ALL_READS: usize = 2;
    pub const PASSED_OVER: usize = 3;
}

/// Each step back, a read counts this much toward the recent ones.
const FADING: f32 = 0.7;
const RECENT: usize = 10;

/// A reader's words at three distances in time, and those of what they passed over.
pub(crate) fn word_profiles<'a>(
    feedback: impl DoubleEndedIterator<Item = Feedback<'a>> + Clone,
) -> VectorSet {
    let mut profiles = VectorSet::new(4, feedback.clone());
    let mut later_reads = 0;
    for Feedback { vector, verdict, .. } in feedback.rev() {
        if !verdict.is_for() {
            profiles.add(profile::PASSED_OVER, verdict.strength(), vector);
            continue;
        }
        if later_reads == 0 {
            profiles.add(profile::LAST_READ, 1.0, vector);
        }
        if later_reads < RECENT {
            profiles.add(profile::RECENT_READS, verdict.strength() * FADING.powi(later_reads as i32), vector);
        }
        profiles.add(profile::ALL_READS, verdict.strength(), vector);
        later_reads += 1;
    }
    profiles
}
