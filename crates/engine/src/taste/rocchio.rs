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
    let mut profile = VectorSet::new(1, feedback.clone());
    for Feedback { vector, verdict, .. } in feedback {
        profile.add(0, verdict.strength() * if verdict.is_for() { per_read } else { per_skip }, vector);
    }
    profile
}

#[cfg(test)]
mod tests {
    use super::super::Verdict;
    use super::super::feedback::tests::{assert_near, on_day, vector};
    use super::*;

    #[test]
    fn the_profile_is_the_mean_read_less_gamma_times_the_mean_skip() {
        let (oil, gas, chess) = (vector("oil"), vector("gas"), vector("chess"));
        let history = [
            on_day(&oil, 0, Verdict::Found),
            on_day(&gas, 0, Verdict::Picked),
            on_day(&chess, 0, Verdict::Skipped),
        ];
        // (0.5, 0.5, -0.5)
        let profile = rocchio(history.into_iter(), 0.5);
        assert_near(profile.cosines(&oil)[0], 1.0 / 3f32.sqrt());
        assert_near(profile.cosines(&chess)[0], -1.0 / 3f32.sqrt());
    }
}
