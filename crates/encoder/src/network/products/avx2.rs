use std::arch::x86_64::{
    _mm256_add_epi16, _mm256_add_epi32, _mm256_madd_epi16, _mm256_maddubs_epi16, _mm256_set1_epi16,
    _mm256_set1_epi32, _mm256_setzero_si256,
};

use fearless_simd::prelude::*;
use fearless_simd::{i8x32, i32x8};

use super::{LANES, Panel};

fearless_simd::kernel!(
    /// A register holds the sums of eight outputs. There are too few registers to gain from several rows at once.
    #[inline(always)]
    pub fn multiply(avx2: Avx2, panel: &Panel, row: &[[u8; LANES]]) -> [i32; LANES] {
        let mut sums = [_mm256_setzero_si256(); 2];
        for (inputs, block) in row.iter().zip(&panel.blocks) {
            let mut runs = [_mm256_setzero_si256(); 2];
            for (&inputs, weights) in inputs.as_chunks().0.iter().zip(&block.0) {
                let inputs = _mm256_set1_epi32(i32::from_le_bytes(inputs));
                for (runs, weights) in runs.iter_mut().zip(weights.as_chunks().0) {
                    let weights = i8x32::load_array_ref(avx2, weights).into();
                    *runs = _mm256_add_epi16(*runs, _mm256_maddubs_epi16(inputs, weights));
                }
            }
            for (sums, runs) in sums.iter_mut().zip(runs) {
                *sums = _mm256_add_epi32(*sums, _mm256_madd_epi16(runs, _mm256_set1_epi16(1)));
            }
        }
        i32x8::simd_from(avx2, sums[0]).combine(i32x8::simd_from(avx2, sums[1])).to_array()
    }
);
