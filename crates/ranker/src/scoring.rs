//! The network applied to one list. A general matrix product spends as long on packing matrices this
//! small as on multiplying them, so a few items at a time go through both layers in registers.

use std::array;

use fearless_simd::{Level, Simd, SimdBase, SimdFloat, dispatch, f32x16};
use ndarray::{ArrayRef, Dimension};

use crate::network::{FIRST_LAYER, SECOND_LAYER, rectify};
use crate::{Network, Table};

/// Items that go through together. Their sums fill twelve of AVX2's sixteen registers.
const TILE: usize = 6;
const LANES: usize = 16;

type First = [f32; FIRST_LAYER];
type Second = [f32; SECOND_LAYER];

impl Network {
    /// Each item's score.
    pub fn score(&self, table: &Table) -> Vec<f32> {
        dispatch!(Level::new(), simd => Scoring::new(simd, self, table).scores())
    }

    /// For each of `items`, a row with what each feature adds to its score. A row sums to the
    /// item's lead over the list's average item.
    ///
    /// This is DeepLIFT's rescale rule (Shrikumar et al., 2017): a backward pass in which each rectifier's
    /// slope is taken between the average item and this one.
    pub fn contributions(&self, table: &Table, items: &[usize]) -> Vec<f32> {
        dispatch!(Level::new(), simd => Scoring::new(simd, self, table).contributions(items))
    }
}

/// A network, made ready for one table. Everything is inlined, to be compiled for each instruction set.
struct Scoring<'a, S> {
    simd: S,
    table: &'a Table,
    linear: &'a [f32],
    from_item: &'a [First],
    /// All that the first layer's sums have in common: the context, less the average item.
    first_bias: First,
    second: &'a [Second],
    second_bias: &'a Second,
    output: &'a [f32],
}

impl<'a, S: Simd> Scoring<'a, S> {
    #[inline(always)]
    fn new(simd: S, network: &'a Network, table: &'a Table) -> Self {
        let (from_item, from_context): (&[First], &[First]) =
            (rows(&network.from_item), rows(&network.from_context));
        let [context] = layer(simd, [&table.context], 0..table.context.len(), from_context, &[0.0; _]);
        let [average] = layer(simd, [table.average()], table.varying.iter().copied(), from_item, &[0.0; _]);
        Self {
            simd,
            table,
            linear: rows::<1, _>(&network.linear).as_flattened(),
            from_item,
            first_bias: array::from_fn(|unit| context[unit] - average[unit]),
            second: rows(&network.second),
            second_bias: &rows(&network.second_bias)[0],
            output: rows::<1, _>(&network.output).as_flattened(),
        }
    }

    #[inline(always)]
    fn scores(&self) -> Vec<f32> {
        let items = self.table.items();
        let of_average = dot(self.simd, self.table.average(), self.linear);
        let mut scores = Vec::with_capacity(items + TILE);
        for start in (0..items).step_by(TILE) {
            let tile: [_; TILE] = array::from_fn(|place| self.table.row((start + place).min(items - 1)));
            let (_, mut second) = self.sums(tile);
            second.as_flattened_mut().iter_mut().for_each(|sum| *sum = rectify(*sum));
            for (row, second) in tile.iter().zip(&second) {
                let by_formula = dot(self.simd, row, self.linear) - of_average;
                scores.push(by_formula + dot(self.simd, second, self.output));
            }
        }
        scores.truncate(items);
        scores
    }

    #[inline(always)]
    fn contributions(&self, items: &[usize]) -> Vec<f32> {
        let average = self.table.average();
        let ([usual_first], [usual_second]) = self.sums([average]);
        let mut contributions = vec![0.0; items.len() * average.len()];
        for (items, shares) in items.chunks(TILE).zip(contributions.chunks_mut(TILE * average.len())) {
            let tile: [_; TILE] = array::from_fn(|place| self.table.row(items[place.min(items.len() - 1)]));
            let (first, second) = self.sums(tile);
            for (place, shares) in shares.chunks_mut(average.len()).enumerate() {
                let (mut through_first, mut through_second) = (first[place], second[place]);
                to_secants(&mut through_first, &usual_first);
                to_secants(&mut through_second, &usual_second);
                through_second.iter_mut().zip(self.output).for_each(|(slope, weight)| *slope *= weight);
                for (slope, weights) in through_first.iter_mut().zip(self.second) {
                    if *slope != 0.0 {
                        *slope *= dot(self.simd, &through_second, weights);
                    }
                }
                for &column in &self.table.varying {
                    let slope = self.linear[column] + dot(self.simd, &through_first, &self.from_item[column]);
                    shares[column] = slope * (tile[place][column] - average[column]);
                }
            }
        }
        contributions
    }

    /// The inputs of both layers' rectifiers.
    #[inline(always)]
    fn sums<const ITEMS: usize>(&self, rows: [&[f32]; ITEMS]) -> ([First; ITEMS], [Second; ITEMS]) {
        let varying = self.table.varying.iter().copied();
        let first = layer(self.simd, rows, varying, self.from_item, &self.first_bias);
        let mut units = first;
        units.as_flattened_mut().iter_mut().for_each(|sum| *sum = rectify(*sum));
        let units = array::from_fn(|item| units[item].as_slice());
        (first, layer(self.simd, units, 0..FIRST_LAYER, self.second, self.second_bias))
    }
}

/// For each item, `bias` plus the product of its `used` inputs and their weights.
#[inline(always)]
fn layer<S: Simd, const ITEMS: usize, const UNITS: usize>(
    simd: S,
    inputs: [&[f32]; ITEMS],
    used: impl Iterator<Item = usize> + Clone,
    weights: &[[f32; UNITS]],
    bias: &[f32; UNITS],
) -> [[f32; UNITS]; ITEMS] {
    // AVX-512 has registers for twice the sums, which then share the loads of their inputs.
    if S::f32s::LEN == LANES {
        layer_in_blocks::<S, ITEMS, UNITS, 2>(simd, inputs, used, weights, bias)
    } else {
        layer_in_blocks::<S, ITEMS, UNITS, 1>(simd, inputs, used, weights, bias)
    }
}

#[inline(always)]
fn layer_in_blocks<S: Simd, const ITEMS: usize, const UNITS: usize, const VECTORS: usize>(
    simd: S,
    mut inputs: [&[f32]; ITEMS],
    used: impl Iterator<Item = usize> + Clone,
    weights: &[[f32; UNITS]],
    bias: &[f32; UNITS],
) -> [[f32; UNITS]; ITEMS] {
    // With equal lengths, one bounds check serves for all.
    inputs.iter_mut().for_each(|row| *row = &row[..weights.len()]);
    let mut outputs = [[0.0; UNITS]; ITEMS];
    for start in (0..UNITS).step_by(VECTORS * LANES) {
        let mut sums = [block::<S, VECTORS>(simd, &bias[start..]); ITEMS];
        for input in used.clone() {
            let weights = block::<S, VECTORS>(simd, &weights[input][start..]);
            for item in 0..ITEMS {
                for vector in 0..VECTORS {
                    sums[item][vector] = weights[vector].mul_add(inputs[item][input], sums[item][vector]);
                }
            }
        }
        for item in 0..ITEMS {
            for vector in 0..VECTORS {
                sums[item][vector].store_slice(&mut outputs[item][start + vector * LANES..][..LANES]);
            }
        }
    }
    outputs
}

#[inline(always)]
fn block<S: Simd, const VECTORS: usize>(simd: S, values: &[f32]) -> [f32x16<S>; VECTORS] {
    let mut block = [f32x16::splat(simd, 0.0); VECTORS];
    for (vector, values) in block.iter_mut().zip(values[..VECTORS * LANES].chunks_exact(LANES)) {
        *vector = f32x16::from_slice(simd, values);
    }
    block
}

#[inline(always)]
fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = f32x16::splat(simd, 0.0);
    for (a, b) in a.iter().zip(b) {
        sums = f32x16::load_array_ref(simd, a).mul_add(f32x16::load_array_ref(simd, b), sums);
    }
    sums.reduce_sum() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// Replaces each sum with the rectifier's average slope between it and its reference.
#[inline(always)]
fn to_secants(sums: &mut [f32], references: &[f32]) {
    for (sum, &from) in sums.iter_mut().zip(references) {
        let slope = (rectify(*sum) - rectify(from)) / (*sum - from);
        *sum = if *sum == from { f32::from(from > 0.0) } else { slope };
    }
}

fn rows<const UNITS: usize, D: Dimension>(parameters: &ArrayRef<f32, D>) -> &[[f32; UNITS]] {
    parameters.as_slice().expect("parameters are kept in row order").as_chunks().0
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, ArrayView1};
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::Rng;

    const WIDTH: usize = 21;

    /// A trained-looking network, and a table in which every third column is constant.
    fn random_case(items: usize) -> (Network, Table) {
        let rng = &mut Rng::seed_from_u64(items as u64);
        let mut network = Network::new(&[0.0; WIDTH], rng);
        for parameters in network.parameters() {
            parameters.fill_with(|| rng.random_range(-0.3..0.3));
        }
        let value = |place: usize| if place.is_multiple_of(3) { 1.7 } else { rng.random_range(-2.0..2.0) };
        (network, Table::new((0..items * WIDTH).map(value).collect(), WIDTH))
    }

    fn plain_score(network: &Network, table: &Table, deviations: &Array1<f32>) -> f32 {
        let context = ArrayView1::from(&table.context).dot(&network.from_context);
        let first = (deviations.dot(&network.from_item) + context).mapv(rectify);
        let second = (first.dot(&network.second) + &network.second_bias).mapv(rectify);
        second.dot(&network.output) + deviations.dot(&network.linear)
    }

    #[test]
    fn a_new_network_is_its_formula() {
        let network = Network::new(&[2.0, -1.0], &mut Rng::seed_from_u64(1));
        assert_eq!(network.score(&Table::new(vec![3.0, 1.0, 1.0, 3.0], 2)), [3.0, -3.0]);
    }

    #[test]
    fn scores_are_those_of_plain_matrix_products() {
        for items in 0..=2 * TILE + 1 {
            let (network, table) = random_case(items);
            let scores = network.score(&table);
            assert_eq!(scores.len(), items);
            for (item, score) in scores.into_iter().enumerate() {
                let plain = plain_score(&network, &table, &table.deviations(item).collect());
                assert!((score - plain).abs() < 1e-4, "{item} of {items}: {score} against {plain}");
            }
        }
    }

    #[test]
    fn contributions_add_up_to_the_lead_over_the_average_item() {
        let (network, table) = random_case(9);
        let of_average = plain_score(&network, &table, &Array1::zeros(WIDTH));
        let (items, scores) = ([8, 0, 3, 2, 7, 1, 5], network.score(&table));
        for (item, shares) in items.into_iter().zip(network.contributions(&table, &items).chunks(WIDTH)) {
            assert!((shares.iter().sum::<f32>() - (scores[item] - of_average)).abs() < 1e-4);
        }
    }
}
