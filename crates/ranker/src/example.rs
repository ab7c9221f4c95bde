use half::f16;
use half::slice::HalfFloatSliceExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::{Rng, Table};

/// A long list keeps this many of the items that compete hardest with the chosen ones...
const RIVALS: usize = 12;
/// ...and this many drawn at random to stand for the rest.
const STAND_INS: usize = 10;

/// A list and what was chosen from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Example {
    /// The chosen items come first.
    pub(crate) deviations: Box<[f16]>,
    pub(crate) context: Box<[f32]>,
    pub(crate) chosen: usize,
    /// For each kept item, how many of the list's items it stands for.
    pub(crate) weights: Box<[f32]>,
}

impl Example {
    /// The example in a table whose items now have `scores`. There is none unless something was chosen
    /// and something passed over.
    pub fn new(
        table: &Table,
        scores: &[f32],
        is_chosen: impl Fn(usize) -> bool,
        rng: &mut Rng,
    ) -> Option<Self> {
        let (mut kept, mut passed): (Vec<usize>, Vec<usize>) =
            (0..table.items()).partition(|&item| is_chosen(item));
        if kept.is_empty() || passed.is_empty() {
            return None;
        }
        let chosen = kept.len();
        let mut weights = vec![1.0; chosen + passed.len().min(RIVALS + STAND_INS)];
        if passed.len() > RIVALS + STAND_INS {
            passed.select_nth_unstable_by(RIVALS, |&a, &b| scores[b].total_cmp(&scores[a]));
            let rest = &mut passed[RIVALS..];
            rest.shuffle(rng);
            weights[chosen + RIVALS..].fill(rest.len() as f32 / STAND_INS as f32);
            passed.truncate(RIVALS + STAND_INS);
        }
        kept.append(&mut passed);
        let rows: Vec<f32> = kept.iter().flat_map(|&item| table.deviations.row(item)).copied().collect();
        let mut deviations = vec![f16::ZERO; rows.len()].into_boxed_slice();
        deviations.convert_from_f32_slice(&rows);
        Some(Self {
            deviations,
            context: table.context.iter().copied().collect(),
            chosen,
            weights: weights.into(),
        })
    }

    pub(crate) fn items(&self) -> usize {
        self.weights.len()
    }

    /// Turns the items' scores into the slope of the loss for each, and returns the loss: the
    /// cross-entropy between a softmax over the list and the choice that was made.
    pub(crate) fn loss_and_slopes(&self, scores: &mut [f32]) -> f32 {
        let top = scores.iter().copied().fold(f32::MIN, f32::max);
        let share = 1.0 / self.chosen as f32;
        let chosen_score = scores[..self.chosen].iter().sum::<f32>() * share - top;
        scores
            .iter_mut()
            .zip(&self.weights)
            .for_each(|(score, weight)| *score = weight * (*score - top).exp());
        let total: f32 = scores.iter().sum();
        scores.iter_mut().for_each(|score| *score /= total);
        scores[..self.chosen].iter_mut().for_each(|slope| *slope -= share);
        total.ln() - chosen_score
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    fn example(items: usize, is_chosen: impl Fn(usize) -> bool) -> Option<Example> {
        Example::new(
            &Table::new(vec![0.0; items], 1),
            &vec![0.0; items],
            is_chosen,
            &mut Rng::seed_from_u64(1),
        )
    }

    #[test]
    fn a_sampled_list_has_the_loss_of_the_whole_list() {
        let example = example(200, |item| item == 77).unwrap();
        assert_eq!(example.items(), 1 + RIVALS + STAND_INS);
        assert!((example.loss_and_slopes(&mut vec![0.0; example.items()]) - 200f32.ln()).abs() < 1e-4);
    }

    #[test]
    fn a_list_teaches_nothing_if_all_or_none_of_it_was_chosen() {
        assert!(example(3, |_| true).is_none());
        assert!(example(3, |_| false).is_none());
    }
}
