//! Self-attention within one text, in floating point.

use std::array;

use fearless_simd::{Simd, SimdBase, f32x16};

use super::{LANES, math};
use crate::config::Shape;

/// Queries that are worked on together, so that each key and value is loaded once for all of them.
const TILE: usize = 4;

#[derive(Default)]
pub struct Attention {
    /// One head's keys, with a row for each dimension and a column for each token.
    keys: Vec<f32>,
    /// For each query of a tile, how much it takes from each token.
    shares: [Vec<f32>; TILE],
}

impl Attention {
    /// Each row of `input` holds a token's query, key and value, and each of those has a part for each head.
    #[inline(always)]
    pub fn apply<S: Simd>(&mut self, simd: S, shape: Shape, input: &[f32], output: &mut [f32]) {
        let Self { keys, shares } = self;
        let (width, head_width, stride) = (shape.width, shape.width / shape.heads, 3 * shape.width);
        let tokens = output.len() / width;
        let padded = tokens.next_multiple_of(LANES);
        let scale = (head_width as f32).sqrt().recip();
        keys.resize(head_width * padded, 0.0);
        shares.iter_mut().for_each(|shares| shares.resize(padded, 0.0));

        for head in (0..width).step_by(head_width) {
            for (token, row) in input.chunks_exact(stride).enumerate() {
                for (dimension, &key) in row[width + head..][..head_width].iter().enumerate() {
                    keys[dimension * padded + token] = key;
                }
            }
            for first in (0..tokens).step_by(TILE) {
                // A tile that would overrun the text repeats its last token.
                let tile: [_; TILE] = array::from_fn(|place| (first + place).min(tokens - 1));
                let queries = tile.map(|token| &input[token * stride + head..][..head_width]);
                for column in (0..padded).step_by(LANES) {
                    let scores = weighted_sums(simd, queries, &keys[column..], padded);
                    for (shares, scores) in shares.iter_mut().zip(scores) {
                        (scores * scale).store_slice(&mut shares[column..][..LANES]);
                    }
                }
                for shares in shares.iter_mut() {
                    softmax(simd, shares, tokens);
                }
                let shares = shares.each_ref().map(|shares| &shares[..tokens]);
                for column in (head..head + head_width).step_by(LANES) {
                    let mixed = weighted_sums(simd, shares, &input[2 * width + column..], stride);
                    for (token, mixed) in tile.into_iter().zip(mixed) {
                        mixed.store_slice(&mut output[token * width + column..][..LANES]);
                    }
                }
            }
        }
    }
}

/// For each list of weights, the weighted sum of the first lanes of a matrix's rows.
#[inline(always)]
fn weighted_sums<S: Simd>(
    simd: S,
    weights: [&[f32]; TILE],
    rows: &[f32],
    stride: usize,
) -> [f32x16<S>; TILE] {
    let mut sums = [f32x16::splat(simd, 0.0); TILE];
    for row in 0..weights[0].len() {
        let lanes = f32x16::from_slice(simd, &rows[row * stride..][..LANES]);
        for (sum, weights) in sums.iter_mut().zip(weights) {
            *sum += lanes * weights[row];
        }
    }
    sums
}

/// Turns the first `tokens` scores into shares that add up to 1. The rest are padding.
#[inline(always)]
fn softmax<S: Simd>(simd: S, scores: &mut [f32], tokens: usize) {
    scores[tokens..].fill(f32::MIN);
    let (_, most) = math::bounds(simd, scores);
    for lanes in scores.as_chunks_mut::<LANES>().0 {
        for score in lanes {
            *score = math::exp(*score - most);
        }
    }
    let scale = math::sum(simd, scores).recip();
    for lanes in scores.as_chunks_mut().0 {
        (f32x16::load_array_ref(simd, lanes) * scale).store_array(lanes);
    }
}
