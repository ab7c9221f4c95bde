//! Articles as dense vectors of what they mean.
//!
//! Every cosine is taken from the catalogue's mean vector. Without that, all news looks alike.

mod direction;
mod sketch;
mod space;

pub(crate) use direction::Direction;
use serde::{Deserialize, Serialize};
pub(crate) use sketch::Sketch;
pub(crate) use space::Space;

use crate::math::dot;

/// An embedding at length one, in a byte a number.
///
/// It is kept as it came, so that it loses nothing when the mean moves. [`Space::place`] relates it to the mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Meaning {
    numbers: Box<[i8]>,
    step: f32,
    /// One over its distance from the mean.
    scale: f32,
    pub sketch: Sketch,
}

impl Meaning {
    /// There is none for a vector of zeros, which is how some pipelines say that they have none.
    pub fn new(embedding: &[f32]) -> Option<Self> {
        let largest = largest(embedding);
        if largest < f32::MIN_POSITIVE {
            return None;
        }
        let numbers = Box::from_iter(embedding.iter().map(|number| (number / largest * 127.0).round() as i8));
        let squares: i32 = numbers.iter().map(|&number| i32::from(number).pow(2)).sum();
        Some(Self { numbers, step: (squares as f32).sqrt().recip(), scale: 1.0, sketch: Sketch::default() })
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    /// Whether both came from one embedding.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.numbers == other.numbers
    }

    fn values(&self) -> impl Iterator<Item = f32> {
        self.numbers.iter().map(|&number| f32::from(number) * self.step)
    }
}

fn largest(numbers: &[f32]) -> f32 {
    // The bits of a float that is not negative order as it does, and integers compare in vector instructions.
    f32::from_bits(numbers.iter().map(|number| number.abs().to_bits()).max().unwrap_or(0))
}

fn length(vector: &[f32]) -> f32 {
    dot(vector, vector).sqrt()
}
