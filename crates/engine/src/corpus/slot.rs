use serde::{Deserialize, Serialize};

use crate::paged::Paged;

/// An article's position in the arrays of one corpus and its crowd. A sweep numbers the slots anew, so
/// nothing else may keep one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Slot(pub(super) u32);

impl Slot {
    pub fn at(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Its position among `slots`. A scan in blocks compiles to vector instructions, and for a few hundred
    /// that beats keeping them sorted or hashed.
    #[inline]
    pub fn position_in(self, slots: &[Self]) -> Option<usize> {
        let has_it = |block: &[Self; 16]| block.iter().fold(false, |found, &each| found | (each == self));
        let start = 16 * slots.as_chunks().0.iter().take_while(|block| !has_it(block)).count();
        slots[start..].iter().position(|&each| each == self).map(|position| start + position)
    }
}

/// Where each slot goes when the gaps that evicted articles leave are closed. Their order stays.
pub(crate) struct Renumbering(Vec<Option<Slot>>);

impl Renumbering {
    pub fn keeping(is_kept: impl Iterator<Item = bool>) -> Self {
        let mut next = (0..).map(Slot);
        Self(is_kept.map(|is_kept| if is_kept { next.next() } else { None }).collect())
    }

    pub fn evicts_any(&self) -> bool {
        self.0.contains(&None)
    }

    /// There is none for an article that is evicted.
    #[inline]
    pub fn of(&self, slot: Slot) -> Option<Slot> {
        self.0[slot.index()]
    }

    /// Renumbers a slot, and says whether it stays.
    #[inline]
    pub fn update(&self, slot: &mut Slot) -> bool {
        self.of(*slot).map(|new| *slot = new).is_some()
    }

    pub fn compact<T: Clone + Default>(&self, values: &Paged<T>) -> Paged<T> {
        let kept = values.iter().zip(&self.0).filter(|(_, new)| new.is_some());
        kept.map(|(value, _)| value.clone()).collect()
    }
}
