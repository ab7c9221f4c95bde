use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::features::Columns;
use crate::{Rng, Table};

/// A long list keeps this many of the items that compete hardest with the chosen ones...
const RIVALS: usize = 12;
/// ...and this many drawn at random to stand for the rest.
const STAND_INS: usize = 10;
/// Features are kept in a byte each, in steps of this size.
const STEP: f32 = 0.04;
/// In a long list, most of the loss is taken with this many of the best rivals left out: getting onto
/// the page matters more than the order on it (after the top-k entropy loss of Lapin et al., 2016).
const AHEAD_ON_PAGE: usize = 8;
const PAGE_SHARE: f32 = 0.8;
const LONG: usize = 100;

/// A list and what was chosen from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Example {
    /// The features in which its items differ. The others, often half, take no memory and no training.
    pub(crate) columns: Box<[u16]>,
    /// A row of those for each item. The chosen items come first.
    deviations: Box<[i8]>,
    pub(crate) context: Box<[f32]>,
    chosen: usize,
    /// For each kept item, how many of the list's items it stands for.
    weights: Box<[f32]>,
    /// It is several pages long.
    is_long: bool,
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
        let mut deviations = Vec::with_capacity(kept.len() * table.varying.len());
        for row in kept.iter().map(|&item| table.row(item)) {
            let values = table.varying.iter().map(|&column| row[column] - table.average()[column]);
            deviations.extend(values.map(|value| (value / STEP).round() as i8));
        }
        Some(Self {
            columns: table.varying.iter().map(|&column| column as u16).collect(),
            deviations: deviations.into(),
            context: table.context.as_slice().into(),
            chosen,
            weights: weights.into(),
            is_long: table.items() >= LONG,
        })
    }

    pub(crate) fn rearranged(&self, columns: &Columns) -> Self {
        let moved = Vec::from_iter(self.columns.iter().map(|&old| columns.new_place(old.into())));
        let kept = self.deviations.iter().zip(moved.iter().cycle()).filter(|(_, new)| new.is_some());
        Self {
            columns: moved.iter().flatten().map(|&new| new as u16).collect(),
            deviations: kept.map(|(&deviation, _)| deviation).collect(),
            context: columns.of_context().rearrange(&self.context).into(),
            ..self.clone()
        }
    }

    pub(crate) fn items(&self) -> usize {
        self.weights.len()
    }

    /// Writes out the items' features in rows of `width`. Each of its columns has a place there, and a factor.
    pub(crate) fn unpack(&self, columns: &[(usize, f32)], rows: &mut [f32], width: usize) {
        if columns.is_empty() {
            return;
        }
        for (row, packed) in rows.chunks_exact_mut(width).zip(self.deviations.chunks_exact(columns.len())) {
            for (&packed, &(place, factor)) in packed.iter().zip(columns) {
                row[place] = f32::from(packed) * STEP * factor;
            }
        }
    }

    /// Turns the items' scores into the slope of the loss for each, and returns the loss: the
    /// cross-entropy between a softmax over the list and the choice that was made.
    pub(crate) fn loss_and_slopes(&self, scores: &mut [f32]) -> f32 {
        let top = scores.iter().copied().fold(f32::MIN, f32::max);
        let share = 1.0 / self.chosen as f32;
        let chosen_score = scores[..self.chosen].iter().sum::<f32>() * share - top;
        let odds = scores;
        odds.iter_mut()
            .zip(&self.weights)
            .for_each(|(score, weight)| *score = weight * (*score - top).max(-60.0).exp());

        let (rivals, bar) = (self.chosen..self.chosen + RIVALS, self.bar(odds));
        let is_ahead = |item: usize, odds: f32| rivals.contains(&item) && odds > bar;
        let total: f32 = odds.iter().sum();
        let rest: f32 = odds
            .iter()
            .enumerate()
            .filter(|&(item, &odds)| !is_ahead(item, odds))
            .map(|(_, odds)| odds)
            .sum();
        for (item, odds) in odds.iter_mut().enumerate() {
            let on_page = if is_ahead(item, *odds) { 0.0 } else { PAGE_SHARE / rest };
            *odds =
                *odds * ((1.0 - PAGE_SHARE) / total + on_page) - if item < self.chosen { share } else { 0.0 };
        }
        (1.0 - PAGE_SHARE) * total.ln() + PAGE_SHARE * rest.ln() - chosen_score
    }

    /// The odds above which a rival is one of those ahead on the page. A short list has none.
    fn bar(&self, odds: &[f32]) -> f32 {
        match odds[self.chosen..].first_chunk::<RIVALS>() {
            Some(&rivals) if self.is_long => {
                *{ rivals }.select_nth_unstable_by(AHEAD_ON_PAGE, |a, b| b.total_cmp(a)).1
            }
            _ => f32::INFINITY,
        }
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
    fn in_a_long_list_a_place_on_the_page_is_most_of_the_loss() {
        let example = example(200, |item| item == 0).unwrap();
        let loss_behind = |rivals: usize| {
            let mut scores = vec![-20.0; example.items()];
            scores[0] = 0.0;
            scores[1..=rivals].fill(5.0);
            example.loss_and_slopes(&mut scores)
        };
        let odds = 5f32.exp();
        assert!((loss_behind(8) - 0.2 * (1.0 + 8.0 * odds).ln()).abs() < 1e-3);
        assert!((loss_behind(9) - (1.0 + 9.0 * odds).ln()).abs() < 1e-3);
    }

    #[test]
    fn a_list_teaches_nothing_if_all_or_none_of_it_was_chosen() {
        assert!(example(3, |_| true).is_none());
        assert!(example(3, |_| false).is_none());
    }
}
