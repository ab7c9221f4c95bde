use std::sync::Arc;

use newsvane_text::{Term, Vector};

use crate::math::best;

/// A running sum of articles' vectors, in term order. A clone shares its terms.
///
/// Only the heaviest terms are kept, so that it costs the same however many articles have gone into it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TermSum {
    terms: Arc<[(Term, f32)]>,
    /// One over the length, or zero.
    scale: f32,
}

impl TermSum {
    /// From weights whose terms are distinct.
    pub fn of(mut terms: Vec<(Term, f32)>) -> Self {
        terms.sort_unstable_by_key(|&(term, _)| term);
        Self::of_sorted(&terms)
    }

    pub fn terms(&self) -> &[(Term, f32)] {
        &self.terms
    }

    /// What brings it to length one.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Becomes `fading` times itself plus `factor` times `vector`, with at least its `most` heaviest terms.
    pub fn add(&mut self, fading: f32, factor: f32, vector: &Vector, most: usize) {
        let mut sum = Vec::with_capacity(self.terms.len() + vector.len());
        let faded = |&(term, weight): &(Term, f32)| (term, fading * weight);
        let mut rest = &self.terms[..];
        for &(term, weight) in vector.iter() {
            let (before, after) = rest.split_at(rest.iter().take_while(|held| held.0 < term).count());
            sum.extend(before.iter().map(faded));
            let held = after.first().filter(|held| held.0 == term);
            sum.push((term, factor * weight + held.map_or(0.0, |held| fading * held.1)));
            rest = &after[usize::from(held.is_some())..];
        }
        sum.extend(rest.iter().map(faded));
        // Some slack lets a new term meet a second article before it has to compete, and makes pruning rare.
        if sum.len() > most.saturating_add(most / 2) {
            prune(&mut sum, most);
        }
        *self = Self::of_sorted(&sum);
    }

    /// The heaviest positive terms, as if it had length one.
    pub fn heaviest(&self, most: usize) -> Vec<(Term, f32)> {
        let weights = self.terms.iter().map(|&(term, weight)| (term, weight * self.scale));
        best(weights.filter(|&(_, weight)| weight > 0.0), most)
    }

    /// The terms that add most to its cosine with `vector`.
    pub fn shared(&self, vector: &Vector, most: usize) -> Vec<(Term, f32)> {
        let product = |&(term, weight): &(Term, f32)| {
            let position = self.terms.binary_search_by_key(&term, |&(held, _)| held).ok()?;
            Some((term, weight * self.terms[position].1))
        };
        best(vector.iter().filter_map(product).filter(|&(_, product)| product > 0.0), most)
    }

    fn of_sorted(terms: &[(Term, f32)]) -> Self {
        // In four lanes, so that no addition waits for the one before.
        let (blocks, rest) = terms.as_chunks::<4>();
        let mut lanes = [0.0; 4];
        for block in blocks {
            lanes = std::array::from_fn(|lane| lanes[lane] + block[lane].1 * block[lane].1);
        }
        let squared = lanes.iter().sum::<f32>() + rest.iter().map(|(_, weight)| weight * weight).sum::<f32>();
        Self { terms: terms.into(), scale: if squared > 1e-6 { squared.sqrt().recip() } else { 0.0 } }
    }
}

/// Keeps the `most` terms that are furthest from zero, in their order.
fn prune(terms: &mut Vec<(Term, f32)>, most: usize) {
    // The bits of a float that is not negative order as it does. The term parts equals.
    let size =
        |&(term, weight): &(Term, f32)| u64::from(weight.abs().to_bits()) << 32 | u64::from(term.bits());
    let mut sizes = Vec::from_iter(terms.iter().map(size));
    let bar = *sizes.select_nth_unstable(terms.len() - most).1;
    let mut kept = 0;
    // Every term is copied, as a branch on whether it stays cannot be predicted.
    for position in 0..terms.len() {
        terms[kept] = terms[position];
        kept += usize::from(size(&terms[position]) >= bar);
    }
    terms.truncate(kept);
}

#[cfg(test)]
mod tests {
    use super::super::history::tests::{assert_near, vector};
    use super::*;

    #[test]
    fn the_terms_furthest_from_zero_stay() {
        let mut sum = TermSum::default();
        sum.add(1.0, 5.0, &vector("oil:3 gas:4"), 2);
        sum.add(0.5, -5.0, &vector("gas:3 tax:4"), 2);
        assert_eq!(sum.terms().len(), 3);
        sum.add(1.0, 0.1, &vector("law"), 2);
        let weight = |stem| sum.terms().iter().find(|held| held.0 == Term::of(stem)).unwrap().1;
        assert_eq!(sum.terms().len(), 2);
        assert_near(weight("oil"), 1.5);
        assert_near(weight("tax"), -4.0);
        assert_near(sum.scale(), 1.0 / 1.5f32.hypot(4.0));
    }
}
