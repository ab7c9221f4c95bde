//! Small numeric helpers.

use std::cmp::Ordering;

pub(crate) const MINUTE: f64 = 60.0;
pub(crate) const HOUR: f64 = 3600.0;
pub(crate) const DAY: f64 = 86_400.0;

/// The dot product, in eight lanes so that it compiles to vector instructions.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// The same direction at length one. A zero vector stays zero.
pub(crate) fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = dot(&vector, &vector).sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|value| *value /= length);
    vector
}

/// Adds `factor` times `values` to `sum`.
pub(crate) fn add_scaled(sum: &mut [f32], factor: f32, values: &[f32]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

/// What is left of one after `elapsed`, if it halves every `half_life`.
pub(crate) fn halved(elapsed: f64, half_life: f64) -> f64 {
    (-elapsed.max(0.0) / half_life).exp2()
}

/// The `most` highest scorers, best first.
pub(crate) fn best<K: Ord + Copy>(scored: impl IntoIterator<Item = (K, f32)>, most: usize) -> Vec<(K, f32)> {
    let mut scored: Vec<_> = scored.into_iter().collect();
    let kept = bring_best_forward(&mut scored, most).len();
    scored.truncate(kept);
    scored
}

/// Moves the `most` highest scorers to the front, best first, and returns them.
pub(crate) fn bring_best_forward<K: Ord + Copy>(scored: &mut [(K, f32)], most: usize) -> &[(K, f32)] {
    // Ties go to the greater key, so that no map's order shows through.
    let better = |a: &(K, f32), b: &(K, f32)| -> Ordering { b.1.total_cmp(&a.1).then_with(|| b.0.cmp(&a.0)) };
    let front = if scored.len() > most { scored.select_nth_unstable_by(most, better).0 } else { scored };
    front.sort_unstable_by(better);
    front
}
