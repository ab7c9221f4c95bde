use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView1, Axis, Zip};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::{Rng, Table};

const FIRST_LAYER: usize = 64;
const SECOND_LAYER: usize = 32;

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

/// The inputs of both layers' rectifiers, a row for each item.
struct Sums {
    first: Array2<f32>,
    second: Array2<f32>,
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

    /// Each item's score.
    pub fn score(&self, table: &Table) -> Vec<f32> {
        let mut scores = table.deviations.dot(&self.linear);
        if self.output.iter().any(|&weight| weight != 0.0) {
            let first = self.first_sums(&table.deviations, &table.context).mapv_into(rectify);
            scores += &self.second_sums(&first).mapv_into(rectify).dot(&self.output);
        }
        scores.to_vec()
    }

    /// For each of `items`, a row with what each feature adds to its score. A row sums to the
    /// item's lead over the list's average item.
    ///
    /// This is DeepLIFT's rescale rule (Shrikumar et al., 2017): a backward pass in which each rectifier's
    /// slope is taken between the average item and this one.
    pub fn contributions(&self, table: &Table, items: &[usize]) -> Vec<f32> {
        let deviations = table.deviations.select(Axis(0), items);
        let sums = self.sums(&deviations, &table.context);
        let average = self.sums(&Array2::zeros((1, deviations.ncols())), &table.context);
        let through_second = secants(sums.second, average.second.row(0)) * &self.output;
        let through_first = through_second.dot(&self.second.t()) * secants(sums.first, average.first.row(0));
        ((through_first.dot(&self.from_item.t()) + &self.linear) * deviations).iter().copied().collect()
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

    pub(crate) fn second_sums(&self, first: &Array2<f32>) -> Array2<f32> {
        biased_product(first, &self.second, &self.second_bias)
    }

    fn first_sums(&self, deviations: &Array2<f32>, context: &Array1<f32>) -> Array2<f32> {
        let mut bias = Array1::zeros(FIRST_LAYER);
        Zip::from(context).and(self.from_context.rows()).for_each(|&value, row| bias.scaled_add(value, &row));
        biased_product(deviations, &self.from_item, &bias)
    }

    fn sums(&self, deviations: &Array2<f32>, context: &Array1<f32>) -> Sums {
        let first = self.first_sums(deviations, context);
        Sums { second: self.second_sums(&first.mapv(rectify)), first }
    }
}

pub(crate) fn rectify(sum: f32) -> f32 {
    sum.max(0.0)
}

fn biased_product(inputs: &Array2<f32>, weights: &Array2<f32>, bias: &Array1<f32>) -> Array2<f32> {
    let rows = bias.to_vec().repeat(inputs.nrows());
    let mut sums = Array2::from_shape_vec((inputs.nrows(), bias.len()), rows).expect("a row for each input");
    general_mat_mul(1.0, inputs, weights, 1.0, &mut sums);
    sums
}

/// The rectifier's average slope between each sum and the reference for its column.
fn secants(mut sums: Array2<f32>, reference: ArrayView1<'_, f32>) -> Array2<f32> {
    sums.zip_mut_with(&reference, |sum, &from| {
        *sum = if *sum == from {
            f32::from(from > 0.0)
        } else {
            (rectify(*sum) - rectify(from)) / (*sum - from)
        };
    });
    sums
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn a_new_network_is_its_formula() {
        let network = Network::new(&[2.0, -1.0], &mut Rng::seed_from_u64(1));
        assert_eq!(network.score(&Table::new(vec![3.0, 1.0, 1.0, 3.0], 2)), [3.0, -3.0]);
    }

    #[test]
    fn contributions_add_up_to_the_lead_over_the_average_item() {
        let mut network = Network::new(&[0.5, -1.0], &mut Rng::seed_from_u64(1));
        network.output.fill(0.7);
        let table = Table::new(vec![4.0, -2.0, 1.0, 1.0, -2.0, 4.0], 2);
        let (scores, shares) = (network.score(&table), network.contributions(&table, &[2, 0]));
        assert!((shares[0] + shares[1] - (scores[2] - scores[1])).abs() < 1e-4);
        assert!((shares[2] + shares[3] - (scores[0] - scores[1])).abs() < 1e-4);
    }
}
