use fixedbitset::FixedBitSet;

use super::{Corpus, Slot};
use crate::math::ones;

/// A short-lived set of slots, at a bit each, which stays in the processor's nearest cache.
#[derive(Debug)]
pub(crate) struct SlotSet(FixedBitSet);

impl SlotSet {
    /// An empty set for the slots that there are now.
    pub fn new(corpus: &Corpus) -> Self {
        Self(FixedBitSet::with_capacity(corpus.len()))
    }

    pub fn len(&self) -> usize {
        self.0.count_ones(..)
    }

    #[inline]
    pub fn contains(&self, slot: Slot) -> bool {
        self.0.contains(slot.index())
    }

    /// Says whether it is new.
    #[inline]
    pub fn insert(&mut self, slot: Slot) -> bool {
        !self.0.put(slot.index())
    }

    pub fn intersect_with(&mut self, other: &Self) {
        self.0.intersect_with(&other.0);
    }

    pub fn iter(&self) -> impl Iterator<Item = Slot> {
        self.0.ones().map(Slot::at)
    }

    /// Calls `visit` for each of `slots` that is in the set, with its position among them.
    #[inline]
    pub fn find_among(&self, slots: &[Slot], mut visit: impl FnMut(Slot, usize)) {
        const BLOCK: usize = 64;
        const BITS: usize = usize::BITS as usize;
        let words = self.0.as_slice();
        let bit = |slot: &Slot| (words[slot.index() / BITS] >> (slot.index() % BITS)) as u64 & 1;
        for (block, slots) in slots.chunks(BLOCK).enumerate() {
            // Which are in the set cannot be predicted, so they are marked first, with no branch.
            for position in ones(slots.iter().rfold(0, |found, slot| found << 1 | bit(slot))) {
                visit(slots[position], block * BLOCK + position);
            }
        }
    }
}
