//! The topics of a new document, by expectation-maximisation with the topics held fixed.

use fearless_simd::{Level, Simd, SimdBase, dispatch, f32x16};

use crate::lanes::{Block, Row, row_from_fn};

const PASSES: usize = 10;
/// Larger counts are cut to this, which keeps every sum finite.
const MAX_COUNT: f32 = 1e9;

/// Theta for a document given as each word's row of phi and its count.
pub(crate) fn fold_in(words: &[(&[Block], f32)], topics: usize, alpha: f32) -> Vec<f32> {
    // Padding needs no care: phi is zero there.
    let mut mix = row_from_fn(topics, |_| 1.0);
    dispatch!(Level::new(), simd => refine(simd, words, alpha, &mut mix));
    let total: f32 = (0..topics).map(|topic| mix.at(topic)).sum();
    (0..topics).map(|topic| mix.at(topic) / total).collect()
}

/// Each pass shares every word among the topics in proportion to `mix * phi`, and takes the shares' sum,
/// plus alpha, as the next `mix`.
#[inline(always)]
fn refine<S: Simd>(simd: S, words: &[(&[Block], f32)], alpha: f32, mix: &mut [Block]) {
    let zero = f32x16::splat(simd, 0.0);
    let mut weights = vec![0.0; words.len()];
    for _ in 0..PASSES {
        for (&(phi, count), weight) in words.iter().zip(&mut weights) {
            let mut likelihood = zero;
            for (phi, mix) in phi.iter().zip(&*mix) {
                likelihood += phi.load(simd) * mix.load(simd);
            }
            *weight = count.min(MAX_COUNT) / likelihood.reduce_sum();
        }
        for (block, mix) in mix.iter_mut().enumerate() {
            let mut pull = zero;
            for (&(phi, _), &weight) in words.iter().zip(&weights) {
                pull += phi[block].load(simd) * weight;
            }
            mix.store(mix.load(simd) * pull + alpha);
        }
    }
}
