//! What `blend` knows about each candidate, as numbers of about unit size.
//!
//! A group of features is a function that fills its columns, their names, and their weights in the formula
//! that scores until a ranker has been trained. Trained weights and examples carry over by name, so a feature
//! whose meaning changes needs a new one.

mod affinity;
mod audience;
mod co_read;
mod content;
mod crowd;
mod meaning;
mod timing;

use newsvane_ranker::{Feature, Table};

use super::Query;
use crate::corpus::{Document, Slot};
use crate::math::add_scaled;
use crate::{Contribution, Signal};

struct Group {
    signal: Signal,
    features: &'static [(&'static str, f32)],
    fill: fn(&Query<'_>, Columns<'_>),
}

const GROUPS: [Group; 13] = [
    crowd::TRENDING,
    crowd::CLICK_RATE,
    audience::AUDIENCE,
    timing::FRESHNESS,
    timing::SEEN,
    timing::OCCASION,
    co_read::CO_READ,
    content::WORDS,
    meaning::MEANING,
    content::INTERESTS,
    content::PERSONAL,
    affinity::CATEGORY,
    affinity::SOURCE,
];

/// The number of features.
pub(crate) const WIDTH: usize = {
    let (mut width, mut group) = (0, 0);
    while group < GROUPS.len() {
        width += GROUPS[group].features.len();
        group += 1;
    }
    width
};

/// Every feature, named like `trending.hour`.
pub(crate) fn all() -> Vec<Feature> {
    let of_group = |group: &'static Group| {
        let feature =
            move |&(name, weight): &(&str, f32)| Feature { name: format!("{}.{name}", group.signal), weight };
        group.features.iter().map(feature)
    };
    GROUPS.iter().flat_map(of_group).collect()
}

pub(crate) fn table(query: &Query<'_>, slots: &[Slot]) -> Table {
    Table::new(rows(query, slots), WIDTH)
}

/// A row of features for each article.
pub(crate) fn rows(query: &Query<'_>, slots: &[Slot]) -> Vec<f32> {
    let mut rows = vec![0.0; slots.len() * WIDTH];
    let documents = Vec::from_iter(slots.iter().map(|&slot| &query.corpus[slot]));
    for (group, span) in spans().filter(|(group, _)| query.uses(group.signal)) {
        (group.fill)(query, Columns { rows: &mut rows, slots, documents: &documents, span });
    }
    rows
}

/// Sums one number for each feature into one for each signal.
pub(super) fn by_signal(row: &[f32]) -> Vec<Contribution> {
    let mut signals = Vec::with_capacity(GROUPS.len());
    signals.extend(
        spans().map(|(group, span)| Contribution { signal: group.signal, value: row[span].iter().sum() }),
    );
    signals
}

fn spans() -> impl Iterator<Item = (&'static Group, std::ops::Range<usize>)> {
    GROUPS.iter().scan(0, |end, group| {
        *end += group.features.len();
        Some((group, *end - group.features.len()..*end))
    })
}

/// One group's part of every row. Left alone, it is all zeros.
struct Columns<'a> {
    rows: &'a mut [f32],
    slots: &'a [Slot],
    documents: &'a [&'a Document],
    span: std::ops::Range<usize>,
}

impl Columns<'_> {
    fn fill<const N: usize>(self, mut features: impl FnMut(Slot, &Document) -> [f32; N]) {
        debug_assert_eq!(self.span.len(), N, "a name for each feature");
        for (row, (&slot, document)) in
            self.rows.chunks_exact_mut(WIDTH).zip(self.slots.iter().zip(self.documents))
        {
            row[self.span.start..][..N].copy_from_slice(&features(slot, document));
        }
    }

    /// The same, but an article of which nothing is known gets the others' average, so it neither gains nor loses.
    #[inline(always)]
    fn fill_known<const N: usize>(self, mut features: impl FnMut(Slot, &Document) -> Option<[f32; N]>) {
        debug_assert_eq!(self.span.len(), N, "a name for each feature");
        let (mut sum, mut unknown) = ([0.0; N], Vec::new());
        for (row, (&slot, document)) in
            self.rows.chunks_exact_mut(WIDTH).zip(self.slots.iter().zip(self.documents))
        {
            let columns = &mut row[self.span.start..][..N];
            match features(slot, document) {
                Some(values) => {
                    columns.copy_from_slice(&values);
                    add_scaled(&mut sum, 1.0, &values);
                }
                None => unknown.push(columns),
            }
        }
        let known = (self.slots.len() - unknown.len()).max(1) as f32;
        unknown.into_iter().for_each(|columns| columns.copy_from_slice(&sum.map(|sum| sum / known)));
    }
}

/// `log8(1 + value)`, to within 0.003, for a value that is not negative. A list takes thousands of
/// logarithms, so this reads the exponent and bends the mantissa instead of calling the library.
#[inline]
fn log(value: f32) -> f32 {
    let bits = (1.0 + value).to_bits();
    let fraction = (bits & 0x007f_ffff) as i32 as f32 / 8_388_608.0;
    (((bits >> 23) as i32 - 127) as f32 + fraction + 0.346 * fraction * (1.0 - fraction)) * (1.0 / 3.0)
}

/// The [`log`] of `factor` times each value, in a loop that compiles to vector instructions.
#[inline]
fn logs<const N: usize>(factor: f32, mut values: [f32; N]) -> [f32; N] {
    values.iter_mut().for_each(|value| *value = log(factor * *value));
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_features_have_one_name() {
        let names = std::collections::BTreeSet::from_iter(all().into_iter().map(|feature| feature.name));
        assert_eq!(names.len(), WIDTH);
        assert!(names.contains("co-read.last-next-now"));
    }

    #[test]
    fn the_quick_logarithm_is_close_to_the_true_one() {
        assert_eq!(log(0.0), 0.0);
        for value in (0..400).map(|step| 1.07f32.powi(step) - 1.0) {
            assert!((log(value) - (1.0 + value).log(8.0)).abs() < 0.003, "{value}");
        }
    }
}
