//! One term profile for a reader (Rocchio, 1971), which the tracking paper argues against.

use super::{Feedback, VectorSet};

/// A set of one vector: the mean of what was read, less `gamma` times the mean of what was passed over.
pub(crate) fn rocchio<'a>(feedback: impl Iterator<Item = Feedback<'a>> + Clone, gamma: f32) -> VectorSet {
    let total = |is_for: bool| -> f32 {
        feedback
            .clone()
            .filter(|each| each.verdict.is_for() == is_for)
            .map(|each| each.verdict.strength())
            .sum()
    };
    let (per_read, per_skip) = (1.0 / total(true), -gamma / total(false));
    let mut profile = VectorSet::new(1);
    for Feedback { vector, verdict, .. } in feedback {
        profile.add(0, verdict.strength() * if verdict.is_for() { per_read } else { per_skip }, vector);
    }
    profile
}
