//! One term profile for a reader (Rocchio, 1971), which the tracking paper argues against.

use foldhash::HashMap;
use newsvane_text::Term;

use super::{Feedback, TermSum};

/// The mean of what was read, less `gamma` times the mean of what was passed over.
pub(crate) fn rocchio(feedback: &[Feedback<'_>], gamma: f32) -> TermSum {
    let total = |is_for: bool| -> f32 {
        let verdicts = feedback.iter().map(|each| each.verdict);
        verdicts.filter(|verdict| verdict.is_for() == is_for).map(|verdict| verdict.strength()).sum()
    };
    let (per_read, per_skip) = (1.0 / total(true), -gamma / total(false));
    let mut weights: HashMap<Term, f32> = HashMap::default();
    for Feedback { vector, verdict, .. } in feedback {
        let factor = verdict.strength() * if verdict.is_for() { per_read } else { per_skip };
        for &(term, weight) in vector.iter() {
            *weights.entry(term).or_default() += factor * weight;
        }
    }
    TermSum::of(weights.into_iter().collect())
}

#[cfg(test)]
mod tests {
    use super::super::VectorSet;
    use super::super::history::tests::{assert_near, on_day, vector};
    use super::*;
    use crate::readers::Verdict;

    #[test]
    fn the_profile_is_the_mean_read_less_gamma_times_the_mean_skip() {
        let (oil, gas, chess) = (vector("oil"), vector("gas"), vector("chess"));
        let history = [
            on_day(&oil, 0, Verdict::Found),
            on_day(&gas, 0, Verdict::Clicked),
            on_day(&chess, 0, Verdict::Skipped),
        ];
        // (0.5, 0.5, -0.5)
        let profile = VectorSet::of_sums([&rocchio(&history, 0.5)].into_iter());
        assert_near(profile.products(&oil)[0], 1.0 / 3f32.sqrt());
        assert_near(profile.products(&chess)[0], -1.0 / 3f32.sqrt());
    }
}
