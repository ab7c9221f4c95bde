use super::{Meaning, Sketch, largest, length};
use crate::math::dot;

/// A direction from the mean, made ready to be compared with many articles.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Direction {
    numbers: Box<[i16]>,
    step: f32,
    /// Its product with the mean.
    offset: f32,
    pub sketch: Sketch,
}

impl Direction {
    /// A vector of no length has none.
    pub(super) fn new(vector: &[f32], mean: &[f32]) -> Option<Self> {
        let (length, largest) = (length(vector), largest(vector));
        if length < 1e-6 || vector.len() != mean.len() {
            return None;
        }
        // Few enough steps that a sum of 4,096 products fits in 32 bits.
        let steps = 4000.0 / largest;
        Some(Self {
            numbers: vector.iter().map(|number| (number * steps) as i16).collect(),
            step: (steps * length).recip(),
            offset: dot(vector, mean) / length,
            sketch: Sketch::of(vector),
        })
    }

    /// It is inlined, to be compiled for the caller's instruction set.
    #[inline(always)]
    pub fn cosine(&self, meaning: &Meaning) -> f32 {
        let pairs = self.numbers.iter().zip(&meaning.numbers);
        let product: i32 = pairs.map(|(&a, &b)| i32::from(a) * i32::from(b)).sum();
        (product as f32 * self.step * meaning.step - self.offset) * meaning.scale
    }
}
