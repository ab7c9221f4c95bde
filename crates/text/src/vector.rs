use std::cmp::Ordering;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Term;

/// A sparse vector of length one, or an empty one. Its entries are in term order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vector(Arc<[(Term, f32)]>);

impl Vector {
    /// The unit vector along the `most` heaviest of `weights`, whose terms must be distinct.
    pub fn of_heaviest(mut weights: Vec<(Term, f32)>, most: usize) -> Self {
        weights.retain(|&(_, weight)| weight > 0.0);
        keep_heaviest(&mut weights, most);
        weights.sort_unstable_by_key(|&(term, _)| term);
        let length = weights.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        Self(weights.into_iter().map(|(term, weight)| (term, weight / length)).collect())
    }

    /// Up to `most` entries, heaviest first.
    pub fn heaviest(&self, most: usize) -> Vec<(Term, f32)> {
        let mut weights = self.0.to_vec();
        keep_heaviest(&mut weights, most);
        weights.sort_unstable_by(heavier);
        weights
    }

    /// The weight of one term.
    pub fn weight(&self, term: Term) -> f32 {
        self.0.binary_search_by_key(&term, |&(term, _)| term).map_or(0.0, |place| self.0[place].1)
    }

    /// The cosine of the angle between two vectors; zero if either is empty.
    pub fn cosine(&self, other: &Self) -> f32 {
        let (mut mine, mut theirs, mut sum) = (0, 0, 0.0);
        while let (Some(a), Some(b)) = (self.0.get(mine), other.0.get(theirs)) {
            sum += if a.0 == b.0 { a.1 * b.1 } else { 0.0 };
            mine += usize::from(a.0 <= b.0);
            theirs += usize::from(b.0 <= a.0);
        }
        sum
    }
}

impl std::ops::Deref for Vector {
    type Target = [(Term, f32)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

fn keep_heaviest(weights: &mut Vec<(Term, f32)>, most: usize) {
    if weights.len() > most {
        weights.select_nth_unstable_by(most, heavier);
        weights.truncate(most);
    }
}

fn heavier(a: &(Term, f32), b: &(Term, f32)) -> Ordering {
    b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vector(weights: &[(&str, f32)], most: usize) -> Vector {
        Vector::of_heaviest(weights.iter().map(|&(stem, weight)| (Term::of(stem), weight)).collect(), most)
    }

    #[test]
    fn cosine_counts_shared_terms() {
        let (a, b) = (vector(&[("oil", 3.0), ("gas", 4.0)], 9), vector(&[("gas", 12.0), ("tax", 5.0)], 9));
        assert!((a.cosine(&b) - 0.8 * 12.0 / 13.0).abs() < 1e-6);
        assert_eq!(a.cosine(&Vector::default()), 0.0);
    }

    #[test]
    fn the_lightest_terms_are_cut_before_scaling() {
        let cut = vector(&[("oil", 3.0), ("tax", 1.0), ("gas", 4.0)], 2);
        assert_eq!(cut.heaviest(9), [(Term::of("gas"), 0.8), (Term::of("oil"), 0.6)]);
    }
}
