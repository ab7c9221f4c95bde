use std::cell::RefCell;

use super::{Corpus, Slot};

thread_local! {
    /// Tables of positions that are all zero, kept from one request to the next.
    static SPARE: RefCell<Vec<Vec<u32>>> = const { RefCell::new(Vec::new()) };
}

/// A short-lived map from slots, in order of insertion. A list makes thousands of look-ups, so this
/// indexes where a hash map would hash.
#[derive(Debug)]
pub(crate) struct SlotMap<T> {
    /// By slot, one more than the position in `items`.
    positions: Vec<u32>,
    items: Vec<(Slot, T)>,
}

impl Corpus {
    /// An empty map for the slots that there are now, with room for some items.
    pub fn slot_map<T>(&self, items: usize) -> SlotMap<T> {
        let mut positions = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        positions.resize(positions.len().max(self.len()), 0);
        SlotMap { positions, items: Vec::with_capacity(items) }
    }
}

impl<T> SlotMap<T> {
    #[inline]
    pub fn get(&self, slot: Slot) -> Option<&T> {
        let position = self.positions[slot.index()].checked_sub(1)?;
        Some(&self.items[position as usize].1)
    }

    #[inline]
    pub fn get_or_insert_with(&mut self, slot: Slot, value: impl FnOnce() -> T) -> &mut T {
        let position = &mut self.positions[slot.index()];
        if *position == 0 {
            self.items.push((slot, value()));
            *position = self.items.len() as u32;
        }
        &mut self.items[*position as usize - 1].1
    }
}

impl<T: Copy + Default> SlotMap<T> {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Slot, T)> + Clone {
        self.items.iter().copied()
    }

    /// Updates each slot's value, which starts as the default.
    #[inline]
    pub fn update<V>(
        &mut self,
        values: impl ExactSizeIterator<Item = (Slot, V)>,
        update: impl Fn(&mut T, V),
    ) {
        // Whether a slot is new cannot be predicted, so room is made for all and no branch asks.
        let mut len = self.items.len() as u32;
        self.items.resize(self.items.len() + values.len(), (Slot(0), T::default()));
        let (positions, items) = (self.positions.as_mut_slice(), self.items.as_mut_slice());
        for (slot, value) in values {
            let known = positions[slot.index()];
            len += u32::from(known == 0);
            let position = std::hint::select_unpredictable(known == 0, len, known);
            positions[slot.index()] = position;
            let item = &mut items[position as usize - 1];
            item.0 = slot;
            update(&mut item.1, value);
        }
        self.items.truncate(len as usize);
    }
}

impl<T> Drop for SlotMap<T> {
    fn drop(&mut self) {
        let mut positions = std::mem::take(&mut self.positions);
        self.items.iter().for_each(|(slot, _)| positions[slot.index()] = 0);
        SPARE.with_borrow_mut(|spare| spare.push(positions));
    }
}
