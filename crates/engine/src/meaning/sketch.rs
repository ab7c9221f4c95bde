use serde::{Deserialize, Serialize};

/// A bit for each number of the default model.
const WORDS: usize = 6;
const BITS: usize = 64 * WORDS;

/// The signs of a vector's numbers. The share that two have in common tells their cosine to about a tenth
/// (Charikar, 2002), at a small part of the cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sketch([u64; WORDS]);

impl Sketch {
    /// A longer vector is folded onto itself, and a shorter one repeated.
    pub(super) fn of(vector: &[f32]) -> Self {
        let mut folded = [0.0; BITS];
        if vector.len() < BITS {
            folded.iter_mut().zip(vector.iter().cycle()).for_each(|(sum, number)| *sum = *number);
        } else {
            vector.chunks(BITS).for_each(|part| crate::math::add_scaled(&mut folded, 1.0, part));
        }
        let signs =
            |numbers: &[f32; 64]| (0..64).fold(0, |bits, bit| bits | u64::from(numbers[bit] > 0.0) << bit);
        Self(std::array::from_fn(|word| signs(&folded.as_chunks().0[word])))
    }

    /// From -1 for opposite vectors to 1 for the same. Near zero it is about two thirds of the cosine.
    #[inline(always)]
    pub fn likeness(self, other: Self) -> f32 {
        let differences: u32 = self.0.iter().zip(other.0).map(|(a, b)| (a ^ b).count_ones()).sum();
        1.0 - differences as f32 * (2.0 / BITS as f32)
    }

    /// Whether it stands for no vector.
    #[inline(always)]
    pub fn is_blank(self) -> bool {
        self == Self::default()
    }
}
