use fearless_simd::{Level, dispatch};

/// The features of the items in one list.
///
/// The network sees how each item differs from the list's average, and beside that the list as a whole.
#[derive(Clone, Debug)]
pub struct Table {
    rows: Vec<f32>,
    width: usize,
    /// The average item, then the log of the list's length, then a constant that carries the bias.
    pub(crate) context: Vec<f32>,
    /// The columns in which items differ. The others, often half, cost nothing to score.
    pub(crate) varying: Vec<usize>,
}

impl Table {
    /// How many more values a context has than an item.
    pub(crate) const CONTEXT_EXTRAS: usize = 2;

    /// A table from one row of `width` features for each item.
    ///
    /// # Panics
    /// If `rows` is not a whole number of rows.
    pub fn new(rows: Vec<f32>, width: usize) -> Self {
        assert!(rows.len().is_multiple_of(width), "whole rows");
        let (mut context, mut spread) = (vec![0.0; width + Self::CONTEXT_EXTRAS], vec![0.0; width]);
        dispatch!(Level::new(), _simd => average_and_spread(&rows, &mut context[..width], &mut spread));
        context[width..].copy_from_slice(&[((rows.len() / width) as f32).ln_1p() - 3.0, 1.0]);
        let mut varying = Vec::with_capacity(width);
        varying.extend((0..width).filter(|&column| spread[column] > 0.0));
        Self { rows, width, context, varying }
    }

    /// The list that only these items would make.
    pub fn select(&self, items: &[usize]) -> Self {
        Self::new(Vec::from_iter(items.iter().map(|&item| self.row(item))).concat(), self.width)
    }

    /// The number of items.
    pub fn items(&self) -> usize {
        self.rows.len() / self.width
    }

    #[inline]
    pub(crate) fn row(&self, item: usize) -> &[f32] {
        &self.rows[item * self.width..][..self.width]
    }

    pub(crate) fn average(&self) -> &[f32] {
        &self.context[..self.width]
    }

    /// How an item differs from the average.
    #[cfg(test)]
    pub(crate) fn deviations(&self, item: usize) -> impl Iterator<Item = f32> {
        self.row(item).iter().zip(self.average()).map(|(value, average)| value - average)
    }
}

/// Sums are of distances from the first row, so that a column of equal values has exactly that average.
#[inline(always)]
fn average_and_spread(rows: &[f32], average: &mut [f32], spread: &mut [f32]) {
    let Some(first) = rows.get(..average.len()) else { return };
    for row in rows.chunks_exact(first.len()) {
        for (((sum, spread), value), first) in average.iter_mut().zip(&mut *spread).zip(row).zip(first) {
            *sum += value - first;
            *spread += (value - first).abs();
        }
    }
    let items = (rows.len() / first.len()) as f32;
    average.iter_mut().zip(first).for_each(|(sum, first)| *sum = first + *sum / items);
}
