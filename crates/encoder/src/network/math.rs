//! Arithmetic without branches or calls, which is compiled to vector instructions.

use std::f32::consts::LOG2_E;

use fearless_simd::{Simd, SimdBase, f32x16};

use super::LANES;

/// Adding this to a small number rounds it, and leaves the whole number in the sum's lowest bits.
const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

/// The nearest whole number, modulo 256.
#[inline(always)]
pub fn round_to_byte(x: f32) -> u8 {
    (x + ROUNDER).to_bits() as u8
}

/// Good to five digits from -40 to 40, and constant beyond, so that no slow subnormal number comes of it.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    let power = x.clamp(-40.0, 40.0) * LOG2_E;
    let rounded = power + ROUNDER;
    let rest = power - (rounded - ROUNDER);
    let two_to_rest =
        1.0 + rest * (0.693_124_2 + rest * (0.240_240_9 + rest * (0.055_906_4 + rest * 0.009_582_9)));
    f32::from_bits(two_to_rest.to_bits().wrapping_add(rounded.to_bits() << 23))
}

/// The usual approximation by tanh, written as a logistic function.
#[inline(always)]
pub fn gelu(x: f32) -> f32 {
    x / (1.0 + exp(x * (-1.595_769 - 0.071_354_82 * x * x)))
}

#[inline(always)]
pub fn add(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}

#[inline(always)]
pub fn sum<S: Simd>(simd: S, row: &[f32]) -> f32 {
    let mut sums = f32x16::splat(simd, 0.0);
    for lanes in row.as_chunks().0 {
        sums += f32x16::load_array_ref(simd, lanes);
    }
    add_lanes(sums.to_array())
}

#[inline(always)]
pub fn sum_of_squares<S: Simd>(simd: S, row: &[f32]) -> f32 {
    let mut sums = f32x16::splat(simd, 0.0);
    for lanes in row.as_chunks().0 {
        let lanes = f32x16::load_array_ref(simd, lanes);
        sums += lanes * lanes;
    }
    add_lanes(sums.to_array())
}

/// The least and the greatest number of a row.
#[inline(always)]
pub fn bounds<S: Simd>(simd: S, row: &[f32]) -> (f32, f32) {
    let (mut least, mut most) = (f32x16::splat(simd, f32::MAX), f32x16::splat(simd, f32::MIN));
    for lanes in row.as_chunks().0 {
        let lanes = f32x16::load_array_ref(simd, lanes);
        (least, most) = (least.min(lanes), most.max(lanes));
    }
    (least.reduce_min(), most.reduce_max())
}

/// In the same order on every processor.
#[inline(always)]
fn add_lanes(mut lanes: [f32; LANES]) -> f32 {
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] += lanes[lane + half];
        }
    }
    lanes[0]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_is_close_to_the_standard_one() {
        for x in (-4000..=4000).map(|hundredths| hundredths as f32 / 100.0) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 2e-5, "{x}");
        }
        assert!(exp(f32::MIN).is_normal() && exp(f32::MAX).is_normal());
    }
}
