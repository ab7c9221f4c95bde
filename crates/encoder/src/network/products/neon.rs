use std::arch::aarch64::{
    vdupq_n_s16, vdupq_n_s32, vdupq_n_u32, vget_low_s8, vmlal_high_s8, vmlal_s8, vpadalq_s16, vpaddq_s32,
    vreinterpretq_s8_u32,
};

use fearless_simd::prelude::*;
use fearless_simd::{i8x16, i32x4};

use super::{LANES, Panel};

fearless_simd::kernel!(
    /// NEON multiplies only bytes of one kind, so 128 is taken from each input, and made up for at the end.
    /// A register holds the weights of four outputs, and the sums of two.
    #[inline(always)]
    pub fn multiply(neon: Neon, panel: &Panel, row: &[[u8; LANES]]) -> [i32; LANES] {
        let mut sums = [[vdupq_n_s32(0); 2]; 4];
        for (inputs, block) in row.iter().zip(&panel.blocks) {
            let mut narrow = [[vdupq_n_s16(0); 2]; 4];
            for (&inputs, weights) in inputs.as_chunks().0.iter().zip(&block.0) {
                let inputs = vreinterpretq_s8_u32(vdupq_n_u32(u32::from_le_bytes(inputs) ^ 0x8080_8080));
                for ([low, high], weights) in narrow.iter_mut().zip(weights.as_chunks().0) {
                    let weights = i8x16::load_array_ref(neon, weights).into();
                    *low = vmlal_s8(*low, vget_low_s8(inputs), vget_low_s8(weights));
                    *high = vmlal_high_s8(*high, inputs, weights);
                }
            }
            for (sums, &narrow) in sums.as_flattened_mut().iter_mut().zip(narrow.as_flattened()) {
                *sums = vpadalq_s16(*sums, narrow);
            }
        }
        let mut products = panel.totals.map(|total| 128 * total);
        for (products, [low, high]) in products.as_chunks_mut().0.iter_mut().zip(sums) {
            let sums = i32x4::simd_from(neon, vpaddq_s32(low, high));
            (i32x4::load_array_ref(neon, products) + sums).store_array(products);
        }
        products
    }
);
