//! Features by name, so that weights and examples outlive a change in which features there are.

use ndarray::Array2;

use crate::Table;

/// One column of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    /// A feature whose meaning changes needs a new name.
    pub name: String,
    /// Its weight in the formula that scores until a network has been trained.
    pub weight: f32,
}

/// For each new column, the old one of the same name. A column that had none is filled with zeros.
pub(crate) struct Columns {
    old_width: usize,
    sources: Vec<Option<usize>>,
}

impl Columns {
    pub fn matching(old: &[String], new: &[String]) -> Self {
        let sources = new.iter().map(|name| old.iter().position(|other| other == name)).collect();
        Self { old_width: old.len(), sources }
    }

    /// The same for a table's context, which ends in values that are no feature's.
    pub fn of_context(&self) -> Self {
        let old_width = self.old_width + Table::CONTEXT_EXTRAS;
        let extras = (self.old_width..old_width).map(Some);
        Self { old_width, sources: self.sources.iter().copied().chain(extras).collect() }
    }

    /// There is none for a feature that has been dropped.
    pub fn new_place(&self, old: usize) -> Option<usize> {
        self.sources.iter().position(|&source| source == Some(old))
    }

    /// Rearranges each row of some values.
    pub fn rearrange<T: Copy + Default>(&self, rows: &[T]) -> Vec<T> {
        let mut rearranged = Vec::new();
        for row in rows.chunks_exact(self.old_width) {
            rearranged.extend(self.sources.iter().map(|source| source.map_or(T::default(), |old| row[old])));
        }
        rearranged
    }

    /// Rearranges a layer's weights, which have a row for each column.
    pub fn rearrange_inputs(&self, weights: &Array2<f32>) -> Array2<f32> {
        let weight =
            |(input, unit): (usize, usize)| self.sources[input].map_or(0.0, |old| weights[(old, unit)]);
        Array2::from_shape_fn((self.sources.len(), weights.ncols()), weight)
    }
}
