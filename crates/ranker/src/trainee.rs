use serde::{Deserialize, Serialize};

use crate::features::Columns;
use crate::gradient::Pass;
use crate::{Example, Network, Rng};

const LEARNING_RATE: f32 = 2e-3;
const WEIGHT_DECAY: f32 = 0.05;
const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.998;
/// The published network is an average over about this many steps, which cancels the noise of each.
const AVERAGED_STEPS: f32 = 400.0;

/// A network in training by AdamW. It carries on from refit to refit, so it keeps what it learnt from
/// examples that have since been dropped.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Trainee {
    network: Network,
    momentum: Network,
    variance: Network,
    pub average: Network,
    steps: u32,
}

impl Trainee {
    pub fn new(network: Network) -> Self {
        let mut zero = network.clone();
        zero.parameters().into_iter().for_each(|parameters| parameters.fill(0.0));
        Self { average: network.clone(), network, momentum: zero.clone(), variance: zero, steps: 0 }
    }

    pub fn rearranged(&self, columns: &Columns) -> Self {
        Self {
            network: self.network.rearranged(columns),
            momentum: self.momentum.rearranged(columns),
            variance: self.variance.rearranged(columns),
            average: self.average.rearranged(columns),
            steps: self.steps,
        }
    }

    pub fn step(&mut self, examples: &[&Example], rng: &mut Rng) {
        let mut gradient = Pass::forward(&self.network, examples, Some(rng)).backward();
        self.steps = self.steps.saturating_add(1);
        let steps = self.steps as f32;
        let rate = LEARNING_RATE * (1.0 - VARIANCE_MEMORY.powf(steps)).sqrt() / (1.0 - MOMENTUM.powf(steps));
        let pull = (5.0 / (steps + 4.0)).max(1.0 / AVERAGED_STEPS);

        let (slopes, momenta, variances) =
            (gradient.parameters(), self.momentum.parameters(), self.variance.parameters());
        for (group, (weights, averages)) in
            self.network.parameters().into_iter().zip(self.average.parameters()).enumerate()
        {
            // The formula, which comes first, is the prior: it should not fade for want of evidence.
            let kept = if group == 0 { 1.0 } else { 1.0 - LEARNING_RATE * WEIGHT_DECAY };
            let moments = momenta[group].iter_mut().zip(variances[group].iter_mut());
            for (((weight, average), (momentum, variance)), &slope) in
                weights.iter_mut().zip(averages).zip(moments).zip(&*slopes[group])
            {
                *momentum = flushed(MOMENTUM * *momentum + (1.0 - MOMENTUM) * slope);
                *variance = flushed(VARIANCE_MEMORY * *variance + (1.0 - VARIANCE_MEMORY) * slope * slope);
                *weight = flushed(kept * *weight - rate * *momentum / (variance.sqrt() + 1e-4));
                *average = flushed(*average + pull * (*weight - *average));
            }
        }
    }
}

/// Values that decay for ever would become subnormal, which many processors handle very slowly.
fn flushed(value: f32) -> f32 {
    if value.abs() < 1e-15 { 0.0 } else { value }
}
