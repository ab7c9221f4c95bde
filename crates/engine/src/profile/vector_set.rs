//! A few vectors, indexed by term, so that one pass over another compares it with them all.

use newsvane_text::{Term, Vector};
use smallvec::{SmallVec, smallvec};

use super::TermSum;
use crate::math::ones;

/// One number for each vector of a set.
pub(crate) type PerVector = SmallVec<[f32; 24]>;

/// About one term in this many passes the filter without being in the set.
const FILTER_BITS_A_TERM: usize = 32;

/// It is made for one request or one update, in a few microseconds. Terms are hashes already.
#[derive(Debug)]
pub(crate) struct VectorSet {
    vectors: usize,
    /// A Bloom filter with one hash. Most terms are not in the set, and this tells so without a branch.
    filter: Vec<u64>,
    /// By hash, one more than the position of the last posting.
    buckets: Vec<u32>,
    postings: Vec<Posting>,
}

#[derive(Clone, Copy, Debug)]
struct Posting {
    term: Term,
    weight: f32,
    vector: u32,
    /// One more than the position of the posting before it in its bucket.
    previous: u32,
}

impl VectorSet {
    /// A set of sums, each at length one.
    pub fn of_sums<'a>(sums: impl Iterator<Item = &'a TermSum> + Clone) -> Self {
        Self::new(sums.map(|sum| (sum.terms(), sum.scale())))
    }

    pub fn of_vector(vector: &Vector) -> Self {
        Self::new([(&vector[..], 1.0)].into_iter())
    }

    /// From vectors, each with a factor to scale it by.
    pub fn new<'a>(vectors: impl Iterator<Item = (&'a [(Term, f32)], f32)> + Clone) -> Self {
        let terms: usize = vectors.clone().map(|(terms, _)| terms.len()).sum();
        let mut set = Self {
            vectors: 0,
            filter: vec![0; (terms * FILTER_BITS_A_TERM / 64).next_power_of_two()],
            buckets: vec![0; (2 * terms).next_power_of_two()],
            postings: Vec::with_capacity(terms),
        };
        for (terms, scale) in vectors {
            for &(term, weight) in terms {
                let (word, bucket) = (set.word(term), set.bucket(term));
                set.filter[word] |= 1 << (term.bits() % 64);
                let previous = std::mem::replace(&mut set.buckets[bucket], set.postings.len() as u32 + 1);
                set.postings.push(Posting {
                    term,
                    weight: weight * scale,
                    vector: set.vectors as u32,
                    previous,
                });
            }
            set.vectors += 1;
        }
        set
    }

    /// Whether no vector has any term.
    pub fn is_empty(&self) -> bool {
        self.postings.is_empty()
    }

    /// The dot product of some terms with each vector.
    pub fn products(&self, terms: &[(Term, f32)]) -> PerVector {
        let mut products: PerVector = smallvec![0.0; self.vectors];
        let sums = products.as_mut_slice();
        for terms in terms.chunks(64) {
            let passes = |term: Term| self.filter[self.word(term)] >> (term.bits() % 64) & 1;
            let passed = terms.iter().rfold(0, |passed, &(term, _)| passed << 1 | passes(term));
            for (term, weight) in ones(passed).map(|position| terms[position]) {
                let mut next = self.buckets[self.bucket(term)];
                while let Some(position) = next.checked_sub(1) {
                    let posting = self.postings[position as usize];
                    sums[posting.vector as usize] +=
                        weight * posting.weight * f32::from(posting.term == term);
                    next = posting.previous;
                }
            }
        }
        products
    }

    #[inline]
    fn word(&self, term: Term) -> usize {
        (term.bits() / 64) as usize & (self.filter.len() - 1)
    }

    #[inline]
    fn bucket(&self, term: Term) -> usize {
        term.bits() as usize & (self.buckets.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn products_are_those_of_a_plain_merge() {
        let rng = &mut newsvane_ranker::Rng::seed_from_u64(1);
        let mut random = |_| {
            let weights = (0..300).map(|stem| (Term::of(&stem.to_string()), rng.random_range(-2.0..1.0)));
            Vector::of_heaviest(weights.collect(), usize::MAX)
        };
        let vectors = Vec::from_iter((0..30).map(&mut random));
        let set = VectorSet::new(vectors.iter().map(|vector| (&vector[..], 2.0)));
        let other = random(0);
        let products = set.products(&other);
        assert_eq!(products.len(), 30);
        for (product, vector) in products.iter().zip(&vectors) {
            assert!((product - 2.0 * vector.cosine(&other)).abs() < 1e-5);
        }
    }
}
