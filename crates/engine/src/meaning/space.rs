use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Direction, Meaning, Sketch, length};
use crate::math::add_scaled;

/// The share of vectors that must come before the mean is worth renewing.
const DRIFT: f32 = 0.25;
/// The mean is taken with this many vectors of zeros, as that of a handful would wipe out what they share.
const PRIOR: f32 = 4.0;

/// The catalogue's mean vector. Like the words' weights, it stands still within a generation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Space {
    /// Empty until there is a vector, which settles how long all must be.
    mean: Arc<[f32]>,
    vectors_when_renewed: usize,
    vectors_since: usize,
}

impl Space {
    pub fn is_empty(&self) -> bool {
        self.mean.is_empty()
    }

    /// Notes a live article's vector.
    pub fn count(&mut self, meaning: &Meaning) {
        if self.is_empty() {
            self.mean = vec![0.0; meaning.len()].into();
        }
        self.vectors_since += 1;
    }

    pub fn has_drifted(&self) -> bool {
        self.vectors_since as f32 > DRIFT * self.vectors_when_renewed as f32
    }

    /// Takes the mean of these, after which each must be placed again.
    pub fn renew<'a>(&mut self, all: impl Iterator<Item = &'a Meaning>) {
        let (mut sum, mut count) = (vec![0.0; self.mean.len()], 0);
        for meaning in all {
            sum.iter_mut().zip(meaning.values()).for_each(|(sum, value)| *sum += value);
            count += 1;
        }
        let mean = sum.iter().map(|sum| sum / (count as f32 + PRIOR));
        *self = Self { mean: mean.collect(), vectors_when_renewed: count, vectors_since: 0 };
        if count == 0 {
            *self = Self::default();
        }
    }

    /// Relates a vector to the mean. One of another length is from another space, and has no place.
    pub fn place(&self, meaning: &Meaning) -> Option<Arc<Meaning>> {
        (meaning.len() == self.mean.len()).then(|| {
            let centred = self.centred(meaning, 1.0);
            let (scale, sketch) = (length(&centred).max(1e-3).recip(), Sketch::of(&centred));
            Arc::new(Meaning { scale, sketch, ..meaning.clone() })
        })
    }

    /// A placed vector as seen from the mean, at length one.
    pub fn unit(&self, meaning: &Meaning) -> Vec<f32> {
        self.centred(meaning, meaning.scale)
    }

    /// The direction of a [`unit`](Self::unit) vector, or of a sum of them.
    pub fn direction(&self, vector: &[f32]) -> Option<Direction> {
        Direction::new(vector, &self.mean)
    }

    pub fn direction_of(&self, meaning: &Meaning) -> Option<Direction> {
        self.direction(&self.unit(meaning))
    }

    /// The cosine between two placed vectors, for when there is only one pair to compare.
    pub fn cosine(&self, a: &Meaning, b: &Meaning) -> f32 {
        let pairs = a.values().zip(b.values()).zip(self.mean.iter());
        pairs.map(|((a, b), mean)| (a - mean) * (b - mean)).sum::<f32>() * a.scale * b.scale
    }

    fn centred(&self, meaning: &Meaning, scale: f32) -> Vec<f32> {
        let mut vector = Vec::from_iter(meaning.values().map(|value| value * scale));
        add_scaled(&mut vector, -scale, &self.mean);
        vector
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::math::{dot, unit};

    #[test]
    fn cosines_are_those_of_the_vectors_less_their_mean() {
        let rng = &mut newsvane_ranker::Rng::seed_from_u64(1);
        for width in [48, 384, 4096] {
            let mut random = |_| unit(Vec::from_iter((0..width).map(|_| rng.random_range(-1.0..2.0))));
            let vectors = Vec::from_iter((0..40).map(&mut random));
            let meanings = Vec::from_iter(vectors.iter().map(|vector| Meaning::new(vector).unwrap()));
            let mut space = Space::default();
            space.count(&meanings[0]);
            space.renew(meanings.iter());

            let plain = |index: usize| {
                let mut centred = vectors[index].clone();
                vectors.iter().for_each(|other| add_scaled(&mut centred, -1.0 / (40.0 + PRIOR), other));
                unit(centred)
            };
            let placed = |index: usize| space.place(&meanings[index]).unwrap();
            let direction = space.direction_of(&placed(0)).unwrap();
            for other in 0..40 {
                let expected = dot(&plain(0), &plain(other));
                assert!((direction.cosine(&placed(other)) - expected).abs() < 0.01);
                assert!((space.cosine(&placed(0), &placed(other)) - expected).abs() < 0.01);
                assert_eq!(direction.sketch.likeness(placed(other).sketch) > 0.9, other == 0);
            }
        }
    }
}
