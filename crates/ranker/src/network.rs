use ndarray::{Array1, Array2};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::features::Columns;
use crate::{Rng, Table};

pub(crate) const FIRST_LAYER: usize = 64;
pub(crate) const SECOND_LAYER: usize = 32;

/// A linear formula plus two rectified layers that correct it.
///
/// Scores are log-odds within one list: only their differences mean anything.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Network {
    pub(crate) linear: Array1<f32>,
    pub(crate) from_item: Array2<f32>,
    pub(crate) from_context: Array2<f32>,
    pub(crate) second: Array2<f32>,
    pub(crate) second_bias: Array1<f32>,
    pub(crate) output: Array1<f32>,
}

impl Network {
    /// A network that scores exactly as the linear `formula` does, with its layers ready to learn.
    pub(crate) fn new(formula: &[f32], rng: &mut Rng) -> Self {
        let mut random = |inputs: usize, outputs: usize, gain: f32| {
            let bound = gain / (inputs as f32).sqrt();
            Array2::from_shape_simple_fn((inputs, outputs), || rng.random_range(-bound..bound))
        };
        Self {
            linear: formula.iter().copied().collect(),
            from_item: random(formula.len(), FIRST_LAYER, 1.5),
            from_context: random(formula.len() + Table::CONTEXT_EXTRAS, FIRST_LAYER, 0.5),
            second: random(FIRST_LAYER, SECOND_LAYER, 2.0),
            second_bias: Array1::zeros(SECOND_LAYER),
            output: Array1::zeros(SECOND_LAYER),
        }
    }

    /// The same network for other features. New ones count for nothing until they are trained.
    pub(crate) fn rearranged(&self, columns: &Columns) -> Self {
        Self {
            linear: columns.rearrange(&self.linear.to_vec()).into(),
            from_item: columns.rearrange_inputs(&self.from_item),
            from_context: columns.of_context().rearrange_inputs(&self.from_context),
            ..self.clone()
        }
    }

    /// Every parameter, in a fixed order.
    pub(crate) fn parameters(&mut self) -> [&mut [f32]; 6] {
        [
            self.linear.as_slice_memory_order_mut(),
            self.from_item.as_slice_memory_order_mut(),
            self.from_context.as_slice_memory_order_mut(),
            self.second.as_slice_memory_order_mut(),
            self.second_bias.as_slice_memory_order_mut(),
            self.output.as_slice_memory_order_mut(),
        ]
        .map(|parameters| parameters.expect("owned arrays are contiguous"))
    }
}

#[inline(always)]
pub(crate) fn rectify(sum: f32) -> f32 {
    // One instruction, which `max` is not, as it must look out for NaN.
    if sum > 0.0 { sum } else { 0.0 }
}
