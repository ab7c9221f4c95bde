use foldhash::{HashMap, HashMapExt};
use newsvane_text::{Term, Vector};
use smallvec::{SmallVec, smallvec};

use super::Feedback;
use super::sieve::Sieve;
use crate::math::best;

/// One number for each vector of a set.
pub(crate) type PerVector = SmallVec<[f32; 24]>;

/// A few growing term vectors, stored by term, so that one pass over an article compares it with them all.
#[derive(Clone, Debug)]
pub(crate) struct VectorSet {
    by_term: HashMap<Term, SmallVec<[(u32, f32); 2]>>,
    sieve: Sieve,
    members: Vec<Member>,
}

#[derive(Clone, Debug, Default)]
struct Member {
    terms: Vec<Term>,
    squared_length: f64,
    /// One over the length, or zero.
    scale: f32,
}

impl VectorSet {
    /// A set of `vectors` zero vectors, to which about these vectors will be added.
    pub fn new<'a>(vectors: usize, expected: impl Iterator<Item = Feedback<'a>>) -> Self {
        // Distinct terms grow more slowly than all terms do (Heaps' law).
        let terms = (expected.map(|each| each.vector.len()).sum::<usize>() as f32).powf(0.9) as usize;
        let (by_term, sieve) = (HashMap::with_capacity(terms), Sieve::new(terms));
        Self { by_term, sieve, members: vec![Member::default(); vectors] }
    }

    /// Whether no vector has any term.
    pub fn is_empty(&self) -> bool {
        self.by_term.is_empty()
    }

    /// Adds `factor` times `vector` to the vector at `place`, which may be one past the last.
    pub fn add(&mut self, place: usize, factor: f32, vector: &[(Term, f32)]) {
        if place == self.members.len() {
            self.members.push(Member::default());
        }
        let member = &mut self.members[place];
        member.terms.reserve(vector.len());
        for &(term, weight) in vector {
            let (weights, added) = (self.by_term.entry(term).or_default(), factor * weight);
            let before = match weights.iter_mut().find(|(owner, _)| *owner as usize == place) {
                Some((_, held)) => std::mem::replace(held, *held + added),
                None => {
                    weights.push((place as u32, added));
                    member.terms.push(term);
                    self.sieve.insert(term);
                    0.0
                }
            };
            member.squared_length += f64::from(added * (2.0 * before + added));
        }
        member.scale =
            if member.squared_length > 1e-6 { member.squared_length.sqrt().recip() as f32 } else { 0.0 };
    }

    /// Sets one vector to zero.
    pub fn clear(&mut self, place: usize) {
        for term in std::mem::take(&mut self.members[place]).terms {
            if let Some(weights) = self.by_term.get_mut(&term) {
                weights.retain(|(owner, _)| *owner as usize != place);
            }
        }
    }

    /// The cosine of a unit vector with each.
    pub fn cosines(&self, vector: &Vector) -> PerVector {
        let mut sums: PerVector = smallvec![0.0; self.members.len()];
        let by_owner = sums.as_mut_slice();
        self.sieve.sift(vector, |term, weight| {
            for &(owner, held) in self.by_term.get(&term).into_iter().flatten() {
                by_owner[owner as usize] += weight * held;
            }
        });
        sums.iter_mut().zip(&self.members).for_each(|(sum, member)| *sum *= member.scale);
        sums
    }

    /// A vector's heaviest positive terms, as if it had length one.
    pub fn heaviest(&self, place: usize, most: usize) -> Vec<(Term, f32)> {
        let weights = self.members[place].terms.iter().map(|&term| (term, self.weight(place, term)));
        best(weights.filter(|&(_, weight)| weight > 0.0), most)
    }

    /// The terms that add most to the cosine between `vector` and the vector at `place`.
    pub fn shared(&self, place: usize, vector: &Vector, most: usize) -> Vec<(Term, f32)> {
        let products = vector.iter().map(|&(term, weight)| (term, weight * self.weight(place, term)));
        best(products.filter(|&(_, product)| product > 0.0), most)
    }

    fn weight(&self, place: usize, term: Term) -> f32 {
        let held = self
            .by_term
            .get(&term)
            .and_then(|weights| weights.iter().find(|(owner, _)| *owner as usize == place));
        held.map_or(0.0, |&(_, weight)| weight * self.members[place].scale)
    }
}
