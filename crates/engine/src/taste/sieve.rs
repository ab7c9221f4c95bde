use newsvane_text::Term;

use crate::math::ones;

/// About one term in this many passes without having been inserted.
const BITS_A_TERM: usize = 32;

/// A Bloom filter with one hash. Most of an article's terms are not a reader's, and this tells so without
/// a hash map's look-up or a branch that cannot be predicted.
#[derive(Clone, Debug)]
pub(super) struct Sieve(Box<[u64]>);

impl Sieve {
    pub fn new(terms: usize) -> Self {
        Self(vec![0; (terms * BITS_A_TERM / 64).next_power_of_two()].into())
    }

    pub fn insert(&mut self, term: Term) {
        self.0[self.word(term)] |= 1 << (term.bits() % 64);
    }

    /// Calls `visit` for every entry whose term has been inserted, and for a few others.
    #[inline]
    pub fn sift(&self, entries: &[(Term, f32)], mut visit: impl FnMut(Term, f32)) {
        for entries in entries.chunks(64) {
            let passes = |term: Term| self.0[self.word(term)] >> (term.bits() % 64) & 1;
            for place in ones(entries.iter().rfold(0, |passed, &(term, _)| passed << 1 | passes(term))) {
                visit(entries[place].0, entries[place].1);
            }
        }
    }

    fn word(&self, term: Term) -> usize {
        (term.bits() / 64) as usize & (self.0.len() - 1)
    }
}
