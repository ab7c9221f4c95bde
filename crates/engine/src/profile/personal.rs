//! A word model of one reader, for when there is no crowd to learn from.

use foldhash::HashMap;
use newsvane_text::{Term, Vector};

use super::Feedback;
use crate::math::best;
use crate::readers::Verdict;

const PASSES: usize = 6;
/// How dearly a mistake on one of the reader's own verdicts is paid for, against the size of the weights.
const COST: f32 = 1.5;
/// What a reader sought out or liked says more than what they took because it was offered.
const UNPROMPTED: f32 = 4.0;
/// Each step back, a verdict counts this much, so that the model follows a change of interest.
const FADING: f32 = 0.99;
/// An article that the reader never met is only probably of no interest.
const UNMET_COST: f32 = 0.1;
/// The size of the constant feature that carries the bias.
const BIAS: f32 = 0.3;

/// A linear support vector machine on words, fitted by dual coordinate descent (Hsieh et al., 2008).
#[derive(Clone, Debug, Default)]
pub(crate) struct Personal {
    weights: HashMap<Term, f32>,
    bias: f32,
}

struct Case {
    terms: Vec<(u32, f32)>,
    sign: f32,
    /// One over twice the cost.
    slack: f32,
    alpha: f32,
}

impl Personal {
    pub fn fit<'a>(
        feedback: impl DoubleEndedIterator<Item = Feedback<'a>>,
        unmet: impl Iterator<Item = &'a Vector>,
    ) -> Self {
        let mut columns: HashMap<Term, u32> = HashMap::default();
        let mut case = |vector: &Vector, is_for: bool, cost: f32| {
            let mut column = |term| {
                let next = columns.len() as u32;
                *columns.entry(term).or_insert(next)
            };
            let terms = vector.iter().map(|&(term, weight)| (column(term), weight)).collect();
            Case { terms, sign: if is_for { 1.0 } else { -1.0 }, slack: 0.5 / cost, alpha: 0.0 }
        };
        let mut cases: Vec<Case> = unmet.map(|vector| case(vector, false, UNMET_COST)).collect();
        for (steps, Feedback { vector, verdict, .. }) in
            feedback.rev().filter(|each| !each.vector.is_empty()).enumerate()
        {
            let weight = if matches!(verdict, Verdict::Found | Verdict::Liked) {
                UNPROMPTED
            } else {
                verdict.strength()
            };
            cases.push(case(vector, verdict.is_for(), COST * weight * FADING.powi(steps as i32).max(0.02)));
        }

        let (mut weights, mut bias) = (vec![0.0; columns.len()], 0.0);
        // A stride that is prime to the count visits every case, with reads and skips mixed.
        let stride =
            [7_919, 7_907].into_iter().find(|stride| !cases.len().is_multiple_of(*stride)).unwrap_or(1);
        for turn in 0..PASSES * cases.len() {
            let column = turn * stride % cases.len();
            let case = &mut cases[column];
            let score =
                case.terms.iter().map(|&(column, value)| weights[column as usize] * value).sum::<f32>()
                    + bias * BIAS;
            let slope = case.sign * score - 1.0 + case.slack * case.alpha;
            let step = (-slope / (1.0 + BIAS * BIAS + case.slack)).max(-case.alpha);
            case.alpha += step;
            case.terms
                .iter()
                .for_each(|&(column, value)| weights[column as usize] += step * case.sign * value);
            bias += step * case.sign * BIAS;
        }
        let weights = columns.into_iter().map(|(term, column)| (term, weights[column as usize])).collect();
        Self { weights, bias }
    }

    /// Takes one step toward an article that the reader has just sought out, in column of a new fit.
    pub fn add_read(&mut self, vector: &Vector) {
        let shortfall = 1.0 - self.score(vector) - self.bias * BIAS;
        let step = shortfall.max(0.0) / (1.0 + BIAS * BIAS + 0.5 / (COST * UNPROMPTED));
        for &(term, value) in vector.iter() {
            *self.weights.entry(term).or_default() += step * value;
        }
        self.bias += step * BIAS;
    }

    pub fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }

    pub fn score(&self, vector: &Vector) -> f32 {
        self.products(vector).map(|(_, product)| product).sum()
    }

    /// The terms that speak most for any article.
    pub fn heaviest(&self, most: usize) -> Vec<(Term, f32)> {
        best(
            self.weights.iter().map(|(&term, &weight)| (term, weight)).filter(|&(_, weight)| weight > 0.0),
            most,
        )
    }

    /// The terms that speak most for this article.
    pub fn shared(&self, vector: &Vector, most: usize) -> Vec<(Term, f32)> {
        best(self.products(vector).filter(|&(_, product)| product > 0.0), most)
    }

    fn products(&self, vector: &Vector) -> impl Iterator<Item = (Term, f32)> {
        vector.iter().filter_map(|&(term, weight)| Some((term, weight * self.weights.get(&term)?)))
    }
}
