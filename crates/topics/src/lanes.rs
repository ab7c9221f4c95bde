//! Rows of numbers laid out for vector instructions.

use fearless_simd::{Simd, SimdBase, f32x16};

/// The same on every processor, so that sums are taken in the same order everywhere.
pub(crate) const LANES: usize = 16;

/// One cache line of a row. A row is padded with zeros to a whole number of blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub(crate) struct Block(pub [f32; LANES]);

impl Block {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: f32x16<S>) {
        vector.store_array(&mut self.0);
    }
}

/// Access to a row one number at a time.
pub(crate) trait Row {
    fn at(&self, index: usize) -> f32;
    fn at_mut(&mut self, index: usize) -> &mut f32;
}

impl Row for [Block] {
    #[inline(always)]
    fn at(&self, index: usize) -> f32 {
        self[index / LANES].0[index % LANES]
    }

    #[inline(always)]
    fn at_mut(&mut self, index: usize) -> &mut f32 {
        &mut self[index / LANES].0[index % LANES]
    }
}

/// A padded row of `length` numbers.
pub(crate) fn row_from_fn(length: usize, value: impl Fn(usize) -> f32) -> Vec<Block> {
    let mut row = vec![Block::default(); length.div_ceil(LANES)];
    for index in 0..length {
        *row.at_mut(index) = value(index);
    }
    row
}

/// Asks for a value's cache line ahead of its use. Only x86 offers this to safe, stable Rust.
#[inline(always)]
pub(crate) fn prefetch<S: Simd, T>(simd: S, value: &T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_sse2: Sse2, address: *const i8) {
                use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        hint(sse2, std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, value);
}
