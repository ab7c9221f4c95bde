use std::cell::RefCell;

use super::{Corpus, Slot};
use crate::math::ones;

thread_local! {
    /// Tables of places that are all zero, kept from one request to the next.
    static SPARE: RefCell<Vec<Vec<u32>>> = const { RefCell::new(Vec::new()) };
}

/// A short-lived map from slots, in order of insertion. A list makes thousands of look-ups, so this
/// indexes where a hash map would hash.
#[derive(Debug)]
pub(crate) struct SlotMap<T> {
    /// By slot, one more than the place in `items`.
    places: Vec<u32>,
    items: Vec<(Slot, T)>,
}

impl Corpus {
    /// An empty map for the slots that there are now, with room for some items.
    pub fn slot_map<T>(&self, items: usize) -> SlotMap<T> {
        let mut places = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        places.resize(places.len().max(self.len()), 0);
        SlotMap { places, items: Vec::with_capacity(items) }
    }
}

impl<T> SlotMap<T> {
    #[inline]
    pub fn get(&self, slot: Slot) -> Option<&T> {
        let place = self.places[slot.index()].checked_sub(1)?;
        Some(&self.items[place as usize].1)
    }

    #[inline]
    pub fn get_or_insert_with(&mut self, slot: Slot, value: impl FnOnce() -> T) -> &mut T {
        let place = &mut self.places[slot.index()];
        if *place == 0 {
            self.items.push((slot, value()));
            *place = self.items.len() as u32;
        }
        &mut self.items[*place as usize - 1].1
    }

    /// Calls `update` for each of `slots` that is in the map, with its place among them.
    #[inline]
    pub fn update_known(&mut self, slots: &[Slot], update: impl Fn(&mut T, usize)) {
        const BLOCK: usize = 64;
        let (places, items) = (self.places.as_slice(), self.items.as_mut_slice());
        for (block, slots) in slots.chunks(BLOCK).enumerate() {
            // Which are known cannot be predicted, so they are marked first, with no branch.
            let known = slots.iter().rfold(0, |known, slot| known << 1 | u64::from(places[slot.index()] > 0));
            for place in ones(known) {
                update(&mut items[places[slots[place].index()] as usize - 1].1, block * BLOCK + place);
            }
        }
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
        let (places, items) = (self.places.as_mut_slice(), self.items.as_mut_slice());
        for (slot, value) in values {
            let known = places[slot.index()];
            len += u32::from(known == 0);
            let place = std::hint::select_unpredictable(known == 0, len, known);
            places[slot.index()] = place;
            let item = &mut items[place as usize - 1];
            item.0 = slot;
            update(&mut item.1, value);
        }
        self.items.truncate(len as usize);
    }
}

impl<T> Drop for SlotMap<T> {
    fn drop(&mut self) {
        let mut places = std::mem::take(&mut self.places);
        self.items.iter().for_each(|(slot, _)| places[slot.index()] = 0);
        SPARE.with_borrow_mut(|spare| spare.push(places));
    }
}
