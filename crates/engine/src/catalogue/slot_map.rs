use std::cell::RefCell;

use super::Slot;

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

impl<T> SlotMap<T> {
    pub fn with_capacity(items: usize) -> Self {
        Self { places: SPARE.with_borrow_mut(Vec::pop).unwrap_or_default(), items: Vec::with_capacity(items) }
    }

    pub fn get(&self, slot: Slot) -> Option<&T> {
        let place = self.places.get(slot.index())?.checked_sub(1)?;
        Some(&self.items[place as usize].1)
    }

    #[inline]
    pub fn get_or_insert_with(&mut self, slot: Slot, value: impl FnOnce() -> T) -> &mut T {
        if self.places.len() <= slot.index() {
            self.places.resize((slot.index() + 1).next_power_of_two(), 0);
        }
        let place = &mut self.places[slot.index()];
        if *place == 0 {
            self.items.push((slot, value()));
            *place = self.items.len() as u32;
        }
        &mut self.items[*place as usize - 1].1
    }

    #[inline]
    pub fn get_or_default(&mut self, slot: Slot) -> &mut T
    where
        T: Default,
    {
        self.get_or_insert_with(slot, T::default)
    }

    pub fn items(&self) -> &[(Slot, T)] {
        &self.items
    }
}

impl<T> Drop for SlotMap<T> {
    fn drop(&mut self) {
        self.items.iter().for_each(|(slot, _)| self.places[slot.index()] = 0);
        SPARE.with_borrow_mut(|spare| spare.push(std::mem::take(&mut self.places)));
    }
}
