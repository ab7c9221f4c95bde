use ndarray::{Array1, Array2, Axis, Zip};
use rand::RngExt;

use crate::network::rectify;
use crate::{Example, Network, Rng};

/// The share of features that dropout leaves.
const KEPT: f32 = 0.96;

/// A few examples carried forward through a network, with what the way back needs.
pub(crate) struct Pass<'a> {
    network: &'a Network,
    examples: &'a [&'a Example],
    /// The features that vary in any of the examples, which are the columns of `deviations`.
    features: Vec<usize>,
    deviations: Array2<f32>,
    contexts: Array2<f32>,
    first: Array2<f32>,
    second: Array2<f32>,
    slopes: Array1<f32>,
    /// The sum over the examples.
    pub loss: f32,
}

impl<'a> Pass<'a> {
    /// With a generator, each example loses some of its features (dropout), so that no one is leant on.
    pub fn forward(network: &'a Network, examples: &'a [&'a Example], dropout: Option<&mut Rng>) -> Self {
        let (features, deviations) = unpack(examples, network.linear.len(), dropout);
        let shape = (examples.len(), network.from_context.nrows());
        let contexts = Array2::from_shape_fn(shape, |(list, column)| examples[list].context[column]);

        let mut first = deviations.dot(&network.from_item.select(Axis(0), &features));
        for ((_, span), bias) in spans(examples).zip(contexts.dot(&network.from_context).rows()) {
            let mut sums = first.slice_axis_mut(Axis(0), span.into());
            sums.zip_mut_with(&bias, |sum, bias| *sum = rectify(*sum + bias));
        }
        let second = (first.dot(&network.second) + &network.second_bias).mapv_into(rectify);
        let by_formula = deviations.dot(&network.linear.select(Axis(0), &features));
        let mut scores = (second.dot(&network.output) + by_formula).to_vec();
        let loss = spans(examples).map(|(example, span)| example.loss_and_slopes(&mut scores[span])).sum();
        Self { network, examples, features, deviations, contexts, first, second, slopes: scores.into(), loss }
    }

    /// The slope of the loss for every parameter, in the shape of the network.
    pub fn backward(mut self) -> Network {
        let output = weighted_rows(&self.second, &self.slopes);
        Zip::from(self.second.rows_mut()).and(&self.slopes).for_each(|mut row, &slope| {
            row.zip_mut_with(&self.network.output, |unit, weight| {
                *unit = if *unit > 0.0 { slope * weight } else { 0.0 }
            });
        });
        let second_slopes = self.second;
        let mut first_slopes = second_slopes.dot(&self.network.second.t());
        first_slopes.zip_mut_with(&self.first, |slope, &unit| *slope = if unit > 0.0 { *slope } else { 0.0 });
        let mut list_slopes = Array2::zeros((self.examples.len(), first_slopes.ncols()));
        for ((_, span), mut slopes) in spans(self.examples).zip(list_slopes.rows_mut()) {
            span.for_each(|item| slopes.scaled_add(1.0, &first_slopes.row(item)));
        }
        let mut linear = Array1::zeros(self.network.linear.dim());
        let mut from_item = Array2::zeros(self.network.from_item.dim());
        let (of_linear, of_item) = (
            weighted_rows(&self.deviations, &self.slopes),
            transposed_product(&self.deviations, &first_slopes),
        );
        for (place, &feature) in self.features.iter().enumerate() {
            linear[feature] = of_linear[place];
            from_item.row_mut(feature).assign(&of_item.row(place));
        }
        Network {
            linear,
            from_item,
            from_context: transposed_product(&self.contexts, &list_slopes),
            second: transposed_product(&self.first, &second_slopes),
            second_bias: second_slopes.sum_axis(Axis(0)),
            output,
        }
    }
}

/// The features that vary in any of some examples, and every item's deviations in them.
fn unpack(
    examples: &[&Example],
    all_features: usize,
    mut dropout: Option<&mut Rng>,
) -> (Vec<usize>, Array2<f32>) {
    let mut varies = vec![false; all_features];
    examples
        .iter()
        .flat_map(|example| &example.columns)
        .for_each(|&column| varies[usize::from(column)] = true);
    let features = Vec::from_iter((0..all_features).filter(|&feature| varies[feature]));
    let mut places = vec![0; all_features];
    features.iter().enumerate().for_each(|(place, &feature)| places[feature] = place);

    let mut factor = || match &mut dropout {
        Some(rng) => f32::from(rng.random::<f32>() < KEPT) / KEPT,
        None => 1.0,
    };
    let (width, items) = (features.len(), examples.iter().map(|example| example.items()).sum());
    let (mut rows, mut columns) = (vec![0.0; items * width], Vec::new());
    for (example, span) in spans(examples) {
        columns.clear();
        columns.extend(example.columns.iter().map(|&column| (places[usize::from(column)], factor())));
        example.unpack(&columns, &mut rows[span.start * width..span.end * width], width);
    }
    (features, Array2::from_shape_vec((items, width), rows).expect("a row for each item"))
}

/// Each example with the rows that its items take.
fn spans<'a>(examples: &'a [&Example]) -> impl Iterator<Item = (&'a Example, std::ops::Range<usize>)> {
    examples.iter().scan(0, |end, &example| {
        *end += example.items();
        Some((example, *end - example.items()..*end))
    })
}

fn weighted_rows(rows: &Array2<f32>, weights: &Array1<f32>) -> Array1<f32> {
    let mut sum = Array1::zeros(rows.ncols());
    Zip::from(rows.rows()).and(weights).for_each(|row, &weight| sum.scaled_add(weight, &row));
    sum
}

/// Always in row order, like the parameters that it is the gradient of; `dot` picks either order.
fn transposed_product(a: &Array2<f32>, b: &Array2<f32>) -> Array2<f32> {
    let mut product = Array2::zeros((a.ncols(), b.ncols()));
    ndarray::linalg::general_mat_mul(1.0, &a.t(), b, 0.0, &mut product);
    product
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::Table;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let rng = &mut Rng::seed_from_u64(4);
        let mut network = Network::new(&[0.3, 0.5, -0.2, 0.1], rng);
        network.output.mapv_inplace(|_| rng.random_range(-0.5..0.5));
        let examples = [4, 2].map(|items| {
            // The second feature is the same for every item.
            let value = |place: usize| if place % 4 == 1 { 0.7 } else { rng.random_range(-2.0..2.0) };
            let table = Table::new((0..items * 4).map(value).collect(), 4);
            Example::new(&table, &[], |item| item == 1, rng).unwrap()
        });
        let examples = [&examples[0], &examples[1]];
        let mut gradient = Pass::forward(&network, &examples, None).backward();
        for (group, slopes) in gradient.parameters().into_iter().enumerate() {
            for (place, slope) in slopes.iter().enumerate().step_by(slopes.len().div_ceil(12)) {
                let loss_at = |step: f32| {
                    let mut moved = network.clone();
                    moved.parameters()[group][place] += step;
                    Pass::forward(&moved, &examples, None).loss
                };
                let measured = (loss_at(1e-3) - loss_at(-1e-3)) / 2e-3;
                assert!((measured - slope).abs() < 5e-3, "{group}/{place}: {measured} against {slope}");
            }
        }
    }
}
