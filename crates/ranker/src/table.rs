use ndarray::{Array1, Array2, ArrayView1, Axis};
use serde::{Deserialize, Serialize};

/// The features of the items in one list.
///
/// The network sees how each item differs from the list's average, and beside that the list as a whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    pub(crate) deviations: Array2<f32>,
    /// The average item, then the log of the list's length, then a constant that carries the bias.
    pub(crate) context: Array1<f32>,
}

impl Table {
    /// How many more values a context has than an item.
    pub(crate) const CONTEXT_EXTRAS: usize = 2;

    /// A table from one row of `width` features for each item.
    ///
    /// # Panics
    /// If `rows` is not a whole number of rows.
    pub fn new(rows: Vec<f32>, width: usize) -> Self {
        let items = rows.len() / width;
        let mut deviations = Array2::from_shape_vec((items, width), rows).expect("whole rows");
        let mut average = Array1::zeros(width);
        deviations.rows().into_iter().for_each(|row| average.scaled_add(1.0 / items as f32, &row));
        deviations -= &average;
        let context = average.into_iter().chain([(items as f32).ln_1p() - 3.0, 1.0]).collect();
        Self { deviations, context }
    }

    /// The list that only these items would make.
    pub fn select(&self, items: &[usize]) -> Self {
        let rows = self.deviations.select(Axis(0), items) + self.average();
        Self::new(rows.iter().copied().collect(), self.deviations.ncols())
    }

    /// The number of items.
    pub fn items(&self) -> usize {
        self.deviations.nrows()
    }

    fn average(&self) -> ArrayView1<'_, f32> {
        self.context.slice_axis(Axis(0), (..self.deviations.ncols()).into())
    }
}
