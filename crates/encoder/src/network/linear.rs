//! A fully connected layer, computed in 8-bit whole numbers.
//!
//! Each output's weights have their own scale, and so has each token's input. No text can thus change another's vector.

use fearless_simd::{Simd, SimdBase, f32x16};

use super::products::Panel;
use super::{LANES, math};
use crate::error::Result;
use crate::weights::Weights;

pub struct Linear {
    inputs: usize,
    panels: Vec<Panel>,
    biases: Vec<f32>,
}

/// A matrix in which a byte stands for `least + step * byte`.
#[derive(Default)]
pub struct Quantized {
    bytes: Vec<u8>,
    rows: Vec<Levels>,
}

struct Levels {
    least: f32,
    step: f32,
}

impl Linear {
    /// Joins the layers that are named, which have `outputs` outputs each, into one.
    pub fn read(
        weights: &Weights,
        names: impl Iterator<Item = String>,
        inputs: usize,
        outputs: usize,
    ) -> Result<Self> {
        let (mut panels, mut biases) = (Vec::new(), Vec::new());
        for name in names {
            let matrix = weights.tensor(&format!("{name}.weight"), &[outputs, inputs])?;
            for first in (0..outputs).step_by(LANES) {
                panels.push(Panel::new(&weights.rows(&matrix, first..first + LANES)?));
            }
            biases.extend(weights.vector(&format!("{name}.bias"), outputs)?);
        }
        Ok(Self { inputs, panels, biases })
    }

    /// A panel stays in the processor's nearest cache while all the rows pass it.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, input: &[f32], quantized: &mut Quantized, output: &mut Vec<f32>) {
        quantized.set(simd, input, self.inputs);
        output.resize(quantized.rows.len() * self.biases.len(), 0.0);
        let output = output.as_chunks_mut().0;
        for (column, (panel, biases)) in self.panels.iter().zip(self.biases.as_chunks().0).enumerate() {
            let scales = f32x16::load_array_ref(simd, &panel.scales);
            let totals = f32x16::load_array(simd, panel.totals.map(|total| total as f32));
            let biases = f32x16::load_array_ref(simd, biases);
            for (row, &Levels { least, step }) in quantized.rows.iter().enumerate() {
                let sums = panel.multiply(simd.level(), &quantized.bytes[row * self.inputs..][..self.inputs]);
                let sums = f32x16::load_array(simd, sums.map(|sum| sum as f32));
                let results = (sums * step + totals * least) * scales + biases;
                results.store_array(&mut output[row * self.panels.len() + column]);
            }
        }
    }
}

impl Quantized {
    #[inline(always)]
    fn set<S: Simd>(&mut self, simd: S, matrix: &[f32], width: usize) {
        self.bytes.resize(matrix.len(), 0);
        self.rows.clear();
        for (row, bytes) in matrix.chunks_exact(width).zip(self.bytes.chunks_exact_mut(width)) {
            let (least, most) = math::bounds(simd, row);
            let step = ((most - least) / f32::from(u8::MAX)).max(f32::MIN_POSITIVE);
            let per_step = step.recip();
            for (byte, number) in bytes.iter_mut().zip(row) {
                *byte = math::round_to_byte((number - least) * per_step);
            }
            self.rows.push(Levels { least, step });
        }
    }
}
