//! Random numbers and weighted choices, sixteen at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};
use rand::Rng;

use crate::lanes::LANES;

/// One xoshiro128+ generator (Blackman and Vigna, 2018) in each lane.
#[repr(align(64))]
pub(super) struct Uniforms([[u32; LANES]; 4]);

impl Uniforms {
    pub fn new(random: &mut impl Rng) -> Self {
        Self(std::array::from_fn(|_| std::array::from_fn(|_| random.next_u32())))
    }

    /// Numbers from 0 up to, but not including, 1.
    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S) -> f32x16<S> {
        let [a, b, c, d] = &self.0;
        let (a, b) = (u32x16::load_array_ref(simd, a), u32x16::load_array_ref(simd, b));
        let (c, d) = (u32x16::load_array_ref(simd, c), u32x16::load_array_ref(simd, d));
        let (ac, bd) = (a ^ c, b ^ d);
        self.0 = [*(a ^ bd), *(b ^ ac), *(ac ^ (b << 9)), *((bd << 11) | (bd >> 21))];
        // With 23 bits, a product with any total rounds to less than that total.
        ((a + d) >> 9).cast_signed().to_float::<f32x16<S>>() * (1.0 / (1 << 23) as f32)
    }
}

/// In each lane, how many of the rising `totals` are at or below `target`.
#[inline(always)]
pub(super) fn locate<S: Simd>(simd: S, totals: &[f32x16<S>], target: f32x16<S>) -> i32x16<S> {
    let mut passed = i32x16::splat(simd, 0);
    for total in totals {
        // A true lane is minus one.
        passed -= total.simd_le(target).to_vector();
    }
    passed
}

/// Takes a vector of weights for each token. Gives their running totals with a token in each lane,
/// so that sixteen searches need no operation across lanes.
#[inline(always)]
pub(super) fn running_totals<S: Simd>(weights: &[f32x16<S>; LANES]) -> [f32x16<S>; LANES] {
    // Four perfect shuffles exchange rows and columns.
    let mut totals = shuffle(shuffle(shuffle(shuffle(*weights))));
    for index in 1..LANES {
        totals[index] += totals[index - 1];
    }
    totals
}

#[inline(always)]
fn shuffle<S: Simd>(rows: [f32x16<S>; LANES]) -> [f32x16<S>; LANES] {
    let mut shuffled = rows;
    for row in 0..LANES / 2 {
        (shuffled[2 * row], shuffled[2 * row + 1]) = rows[row].interleave(rows[row + LANES / 2]);
    }
    shuffled
}
