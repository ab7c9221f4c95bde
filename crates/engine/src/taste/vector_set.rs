use std::sync::OnceLock;

use foldhash::{HashMap, HashMapExt};
use newsvane_text::{Term, Vector};
use smallvec::{SmallVec, smallvec};

use super::Feedback;
use super::sieve::Sieve;
use crate::math::best;

/// One number for each vector of a set.
pub(crate) type PerVector = SmallVec<[f32; 24]>;

/// Rows are padded to a whole number of these, which are added with one instruction.
type Lanes = [f32; 4];
/// This many of a vector's heaviest terms are remembered once they have been asked for.
const REMEMBERED: usize = 40;

/// A few growing term vectors, stored by term, so that one pass over an article compares it with them all.
#[derive(Clone, Debug)]
pub(crate) struct VectorSet {
    rows: HashMap<Term, u32>,
    sieve: Sieve,
    /// A row for each term, with its weight in every vector.
    weights: Vec<Lanes>,
    row_length: usize,
    members: Vec<Member>,
}

#[derive(Clone, Debug, Default)]
struct Member {
    /// With their rows.
    terms: Vec<(Term, u32)>,
    squared_length: f64,
    /// One over the length, or zero.
    scale: f32,
    heaviest: OnceLock<Vec<(Term, f32)>>,
}

impl VectorSet {
    /// A set of `vectors` zero vectors, to which about these vectors will be added.
    pub fn new<'a>(vectors: usize, expected: impl Iterator<Item = Feedback<'a>>) -> Self {
        let terms = distinct_terms(expected.map(|each| each.vector.len()).sum());
        let row_length = vectors.div_ceil(Lanes::default().len());
        Self {
            rows: HashMap::with_capacity(terms),
            sieve: Sieve::new(terms),
            weights: Vec::with_capacity(terms * row_length),
            row_length,
            members: vec![Member::default(); vectors],
        }
    }

    /// About how many bytes a set takes, when vectors with this many terms in all have been added to it.
    pub fn expected_bytes(vectors: usize, terms: usize) -> usize {
        distinct_terms(terms) * (4 * vectors + 36)
    }

    /// Whether no vector has any term.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Adds `factor` times `vector` to the vector at `place`.
    pub fn add(&mut self, place: usize, factor: f32, vector: &[(Term, f32)]) {
        let (member, mut growth) = (&mut self.members[place], 0.0);
        member.terms.reserve(vector.len());
        for &(term, weight) in vector {
            let next = self.rows.len() as u32;
            let row = *self.rows.entry(term).or_insert(next);
            if row == next {
                self.sieve.insert(term);
                self.weights.resize(self.weights.len() + self.row_length, Lanes::default());
            }
            let held = &mut self.weights[row as usize * self.row_length..].as_flattened_mut()[place];
            if *held == 0.0 {
                member.terms.push((term, row));
            }
            let added = factor * weight;
            growth += added * (2.0 * *held + added);
            // Zero is kept for the terms that a vector lacks.
            *held = if *held == -added { -1e-20 } else { *held + added };
        }
        member.squared_length += f64::from(growth);
        member.scale =
            if member.squared_length > 1e-6 { member.squared_length.sqrt().recip() as f32 } else { 0.0 };
        member.heaviest.take();
    }

    /// Sets one vector to zero.
    pub fn clear(&mut self, place: usize) {
        for (_, row) in std::mem::take(&mut self.members[place]).terms {
            self.weights[row as usize * self.row_length..].as_flattened_mut()[place] = 0.0;
        }
    }

    /// The cosine of a unit vector with each.
    pub fn cosines(&self, vector: &Vector) -> PerVector {
        let mut sums: SmallVec<[Lanes; 6]> = smallvec![Lanes::default(); self.row_length];
        let lanes = sums.as_mut_slice();
        self.sieve.sift(vector, |term, weight| {
            if let Some(&row) = self.rows.get(&term) {
                for (sums, held) in lanes.iter_mut().zip(self.row(row)) {
                    *sums = std::array::from_fn(|lane| sums[lane] + weight * held[lane]);
                }
            }
        });
        let mut cosines = PerVector::from_slice(&sums.as_flattened()[..self.members.len()]);
        cosines.iter_mut().zip(&self.members).for_each(|(sum, member)| *sum *= member.scale);
        cosines
    }

    /// A vector's heaviest positive terms, as if it had length one.
    pub fn heaviest(&self, place: usize, most: usize) -> Vec<(Term, f32)> {
        let member = &self.members[place];
        let weights = member.terms.iter().map(|&(term, row)| (term, self.weight(place, row)));
        let find = |most| best(weights.clone().filter(|&(_, weight)| weight > 0.0), most);
        if most > REMEMBERED {
            return find(most);
        }
        member.heaviest.get_or_init(|| find(REMEMBERED)).iter().take(most).copied().collect()
    }

    /// The terms that add most to the cosine between `vector` and the vector at `place`.
    pub fn shared(&self, place: usize, vector: &Vector, most: usize) -> Vec<(Term, f32)> {
        let product =
            |&(term, weight): &(Term, f32)| Some((term, weight * self.weight(place, *self.rows.get(&term)?)));
        best(vector.iter().filter_map(product).filter(|&(_, product)| product > 0.0), most)
    }

    fn row(&self, row: u32) -> &[Lanes] {
        &self.weights[row as usize * self.row_length..][..self.row_length]
    }

    fn weight(&self, place: usize, row: u32) -> f32 {
        self.row(row).as_flattened()[place] * self.members[place].scale
    }
}

/// Distinct terms grow more slowly than all terms do (Heaps' law).
fn distinct_terms(terms: usize) -> usize {
    (4.0 * (terms as f32).powf(0.75)).min(terms as f32) as usize
}
