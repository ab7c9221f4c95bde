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
        let place = place_of(&mut self.places, slot);
        if *place == 0 {
            self.items.push((slot, value()));
            *place = self.items.len() as u32;
        }
        &mut self.items[*place as usize - 1].1
    }

    #[inline]
    pub fn get_mut(&mut self, slot: Slot) -> Option<&mut T> {
        let place = self.places.get(slot.index())?.checked_sub(1)?;
        Some(&mut self.items[place as usize].1)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Slot, T)> + Clone
    where
        T: Copy,
    {
        self.items.iter().copied()
    }
}

impl<T: Copy + Default> SlotMap<T> {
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
        for (slot, value) in values {
            let place = place_of(&mut self.places, slot);
            len += u32::from(*place == 0);
            *place = std::hint::select_unpredictable(*place == 0, len, *place);
            let item = &mut self.items[*place as usize - 1];
            item.0 = slot;
            update(&mut item.1, value);
        }
        self.items.truncate(len as usize);
    }
}

#[inline]
fn place_of(places: &mut Vec<u32>, slot: Slot) -> &mut u32 {
    if places.len() <= slot.index() {
        grow(places, slot);
    }
    &mut places[slot.index()]
}

#[cold]
fn grow(places: &mut Vec<u32>, slot: Slot) {
    places.resize((slot.index() + 1).next_power_of_two(), 0);
}

impl<T> Drop for SlotMap<T> {
    fn drop(&mut self) {
        self.items.iter().for_each(|(slot, _)| self.places[slot.index()] = 0);
        SPARE.with_borrow_mut(|spare| spare.push(std::mem::take(&mut self.places)));
    }
}
