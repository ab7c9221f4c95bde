//! An array that is cheap to clone, so that a writer can move on from a copy that lists are reading.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

const PAGE: usize = 64;

/// An endless array of default values. Clones share their pages, and a page is copied when one of them writes to it.
///
/// A list makes thousands of look-ups, and each takes two steps here, where a general persistent vector walks a tree.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paged<T> {
    pages: Arc<Vec<Arc<[T; PAGE]>>>,
}

impl<T: Clone + Default> Paged<T> {
    /// There is none past the last page that was written to.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        self.pages.get(index / PAGE).map(|page| &page[index % PAGE])
    }

    pub fn get_mut(&mut self, index: usize) -> &mut T {
        let pages = Arc::make_mut(&mut self.pages);
        if pages.len() <= index / PAGE {
            pages.resize_with(index / PAGE + 1, || Arc::new(std::array::from_fn(|_| T::default())));
        }
        &mut Arc::make_mut(&mut pages[index / PAGE])[index % PAGE]
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.pages.iter().flat_map(|page| page.iter())
    }

    /// Each page with the index of its first value.
    #[inline]
    pub fn pages(&self) -> impl DoubleEndedIterator<Item = (usize, &[T; PAGE])> {
        self.pages.iter().enumerate().map(|(number, page)| (number * PAGE, &**page))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        Arc::make_mut(&mut self.pages).iter_mut().flat_map(|page| Arc::make_mut(page).iter_mut())
    }
}

impl<T: Clone + Default> FromIterator<T> for Paged<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let (mut values, mut pages) = (values.into_iter().peekable(), Vec::new());
        while values.peek().is_some() {
            pages.push(Arc::new(std::array::from_fn(|_| values.next().unwrap_or_default())));
        }
        Self { pages: Arc::new(pages) }
    }
}

impl<T: Serialize> Serialize for Paged<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.pages.iter().map(|page| page.as_slice()))
    }
}

impl<'de, T: Clone + Default + Deserialize<'de>> Deserialize<'de> for Paged<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<Vec<T>>::deserialize(deserializer)?.into_iter().flatten().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_does_not_see_later_writes() {
        let mut numbers = Paged::from_iter(0..100);
        let before = numbers.clone();
        *numbers.get_mut(70) = 0;
        *numbers.get_mut(500) = 7;
        assert_eq!([70, 500].map(|index| before.get(index)), [Some(&70), None]);
        assert_eq!([70, 71, 499, 500].map(|index| numbers.get(index)), [0, 71, 0, 7].each_ref().map(Some));
    }
}
