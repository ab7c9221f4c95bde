//! One layer of the transformer. Everything is inlined, to be compiled for each instruction set.

use fearless_simd::Simd;

use super::attention::Attention;
use super::linear::{Linear, Quantized};
use super::math;
use crate::config::Shape;
use crate::error::Result;
use crate::weights::Weights;

pub struct Layer {
    shape: Shape,
    /// Gives each token's query, key and value, side by side.
    to_attention: Linear,
    from_attention: Linear,
    attention_norm: Norm,
    to_inner: Linear,
    from_inner: Linear,
    output_norm: Norm,
}

#[derive(Default)]
pub struct Buffers {
    input: Quantized,
    wide: Vec<f32>,
    narrow: Vec<f32>,
    attention: Attention,
}

impl Layer {
    pub fn read(weights: &Weights, name: &str, shape: Shape) -> Result<Self> {
        let Shape { width, inner_width, .. } = shape;
        let linear = |parts: &[&str], inputs, outputs| {
            Linear::read(weights, parts.iter().map(|part| format!("{name}.{part}")), inputs, outputs)
        };
        let attention = ["attention.self.query", "attention.self.key", "attention.self.value"];
        Ok(Self {
            shape,
            to_attention: linear(&attention, width, width)?,
            from_attention: linear(&["attention.output.dense"], width, width)?,
            attention_norm: Norm::read(weights, &format!("{name}.attention.output"), shape)?,
            to_inner: linear(&["intermediate.dense"], width, inner_width)?,
            from_inner: linear(&["output.dense"], inner_width, width)?,
            output_norm: Norm::read(weights, &format!("{name}.output"), shape)?,
        })
    }

    /// `states` holds one text after another, with `lengths` tokens each.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, states: &mut [f32], lengths: &[usize], buffers: &mut Buffers) {
        let Buffers { input, wide, narrow, attention } = buffers;
        let width = self.shape.width;

        self.to_attention.apply(simd, states, input, wide);
        narrow.resize(states.len(), 0.0);
        let mut start = 0;
        for length in lengths {
            let end = start + length * width;
            attention.apply(simd, self.shape, &wide[3 * start..3 * end], &mut narrow[start..end]);
            start = end;
        }
        self.from_attention.apply(simd, narrow, input, wide);
        math::add(states, wide);
        self.attention_norm.apply(simd, states);

        self.to_inner.apply(simd, states, input, wide);
        for number in wide.iter_mut() {
            *number = math::gelu(*number);
        }
        self.from_inner.apply(simd, wide, input, narrow);
        math::add(states, narrow);
        self.output_norm.apply(simd, states);
    }
}

/// Layer normalisation.
pub struct Norm {
    gains: Vec<f32>,
    biases: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    pub fn read(weights: &Weights, name: &str, shape: Shape) -> Result<Self> {
        Ok(Self {
            gains: weights.vector(&format!("{name}.LayerNorm.weight"), shape.width)?,
            biases: weights.vector(&format!("{name}.LayerNorm.bias"), shape.width)?,
            epsilon: shape.epsilon,
        })
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, states: &mut [f32]) {
        let width = self.gains.len();
        for row in states.chunks_exact_mut(width) {
            let mean = math::sum(simd, row) / width as f32;
            for number in row.iter_mut() {
                *number -= mean;
            }
            let scale = (math::sum_of_squares(simd, row) / width as f32 + self.epsilon).sqrt().recip();
            for ((number, gain), bias) in row.iter_mut().zip(&self.gains).zip(&self.biases) {
                *number = *number * scale * gain + bias;
            }
        }
    }
}
