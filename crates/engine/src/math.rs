//! Small numeric helpers.

pub(crate) const MINUTE: f64 = 60.0;
pub(crate) const HOUR: f64 = 3600.0;
pub(crate) const DAY: f64 = 86_400.0;

/// The dot product, in eight lanes so that it compiles to vector instructions.
#[inline]
pub(crate) fn dot<T: Copy + Into<f32>>(a: &[f32], b: &[T]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane].into());
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, &b)| a * b.into()).sum::<f32>()
}

/// The same direction at length one. A zero vector stays zero.
pub(crate) fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = dot(&vector, &vector).sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|value| *value /= length);
    vector
}

/// Adds `factor` times `values` to `sum`.
#[inline]
pub(crate) fn add_scaled(sum: &mut [f32], factor: f32, values: &[f32]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

/// The places of the bits that are set, the lowest first.
#[inline]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// What is left of one after `elapsed`, if it halves every `half_life`.
pub(crate) fn halved(elapsed: f64, half_life: f64) -> f64 {
    (-elapsed.max(0.0) / half_life).exp2()
}

/// The `most` highest scorers, best first.
pub(crate) fn best<K: Ord + Copy>(scored: impl IntoIterator<Item = (K, f32)>, most: usize) -> Vec<(K, f32)> {
    // Ties go to the greater key, so that no map's order shows through.
    let better = |a: &(K, f32), b: &(K, f32)| (sort_key(b.1), b.0).cmp(&(sort_key(a.1), a.0));
    let room = most.saturating_mul(2).saturating_add(8);
    let (mut kept, mut bar) = (Vec::with_capacity(room.min(256)), f32::NEG_INFINITY);
    // Of a long run, most fall below the bar that the earlier ones have set.
    scored.into_iter().for_each(|(key, score)| {
        if score >= bar {
            kept.push((key, score));
            if kept.len() == room {
                bar = kept.select_nth_unstable_by(most, better).1.1;
                kept.truncate(most);
            }
        }
    });
    if kept.len() > most {
        kept.select_nth_unstable_by(most, better);
        kept.truncate(most);
    }
    kept.sort_unstable_by(better);
    kept
}

/// An integer that orders as the score does, with both zeros equal.
pub(crate) fn sort_key(score: f32) -> i32 {
    let bits = (score + 0.0).to_bits().cast_signed();
    bits ^ ((bits >> 31) & i32::MAX)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_best_are_those_that_a_full_sort_puts_first() {
        let rng = &mut newsvane_ranker::Rng::seed_from_u64(1);
        for most in [0, 1, 5, 60, 499, 500, usize::MAX] {
            let mut scored = Vec::from_iter((0..500).map(|key| (key, rng.random_range(-40..40) as f32)));
            let found = best(scored.clone(), most);
            scored.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
            scored.truncate(most);
            assert_eq!(found, scored);
        }
    }
}
