//! Fading counts of the links from each article to others.

use std::array;
use std::sync::Arc;

use newsvane_records::Timestamp;
use serde::{Deserialize, Serialize};

use super::decay::{Decay, product, rescale, weighted_sum};
use crate::corpus::{Renumbering, Slot};
use crate::math::{add_scaled, sort_key};
use crate::paged::Paged;

/// Added to the denominator of a share, so that one reader's path is not taken for everyone's.
const PRIOR: f32 = 2.0;

/// One kind of link, counted in `N` channels. An article with `MOST` links loses the weakest quarter.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "[f32; N]: Serialize + for<'a> Deserialize<'a>")]
pub(crate) struct Links<const N: usize, const MOST: usize> {
    decay: Decay<N>,
    /// What each channel counts for when the weakest links are chosen.
    strength: [f32; N],
    by_slot: Paged<Option<Arc<Row<N>>>>,
}

/// The links from one article.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "[f32; N]: Serialize + for<'a> Deserialize<'a>")]
struct Row<const N: usize> {
    /// Oldest first, which brings the strong ones, that last, to the front.
    targets: Vec<Slot>,
    counts: Vec<[f32; N]>,
    total: [f32; N],
    /// A row moves to the latest landmark when it is next counted in. Moving all at once would hold up writes.
    landmark: Timestamp,
}

/// The links from one article, at some moment.
#[derive(Clone, Copy)]
pub(crate) struct Outgoing<'a, const N: usize> {
    pub targets: &'a [Slot],
    counts: &'a [[f32; N]],
    /// Everything that has been counted.
    pub total: [f32; N],
    per_count: [f32; N],
}

impl<const N: usize> Outgoing<'_, N> {
    /// The share of each channel that the target at `position` has.
    #[inline]
    pub fn shares(&self, position: usize) -> [f32; N] {
        product(&self.counts[position], &self.per_count)
    }

    pub fn shares_of(&self, target: Slot) -> Option<[f32; N]> {
        target.position_in(self.targets).map(|position| self.shares(position))
    }

    /// Each target with a weighted sum of its shares.
    #[inline]
    pub fn weighted(&self, weights: [f32; N]) -> impl ExactSizeIterator<Item = (Slot, f32)> {
        let weights = product(&weights, &self.per_count);
        let links = self.targets.iter().zip(self.counts);
        links.map(move |(&target, counts)| (target, weighted_sum(counts, &weights)))
    }
}

impl<const N: usize, const MOST: usize> Links<N, MOST> {
    pub(super) fn new(half_lives: [f32; N], strength: [f32; N]) -> Self {
        Self { decay: Decay::new(half_lives), strength, by_slot: Paged::default() }
    }

    /// A function that gives the links from any article as they stand at `now`.
    pub fn at<'a>(&'a self, now: Timestamp) -> impl Fn(Option<Slot>) -> Outgoing<'a, N> {
        let fading = self.decay.factors(now);
        move |article| {
            let Some(Some(row)) = article.and_then(|slot| self.by_slot.get(slot.index())) else {
                return Outgoing { targets: &[], counts: &[], total: [0.0; N], per_count: [0.0; N] };
            };
            let mut fading = fading;
            if row.landmark != self.decay.landmark() {
                rescale(&mut fading, &self.decay.factors_from(row.landmark));
            }
            let total = product(&row.total, &fading);
            let per_count = product(&fading, &total.map(|total| 1.0 / (total + PRIOR)));
            Outgoing { targets: &row.targets, counts: &row.counts, total, per_count }
        }
    }

    /// What an event at `time` adds to a stored count.
    pub(super) fn weights(&mut self, time: Timestamp) -> [f32; N] {
        self.decay.make_room(time);
        self.decay.weights(time)
    }

    pub(super) fn add(&mut self, from: Slot, to: Slot, added: [f32; N]) {
        let landmark = self.decay.landmark();
        let empty = || Arc::new(Row { targets: Vec::new(), counts: Vec::new(), total: [0.0; N], landmark });
        let row = Arc::make_mut(self.by_slot.get_mut(from.index()).get_or_insert_with(empty));
        if row.landmark != landmark {
            let factors = self.decay.factors_from(row.landmark);
            row.counts.iter_mut().chain([&mut row.total]).for_each(|counts| rescale(counts, &factors));
            row.landmark = landmark;
        }
        add_scaled(&mut row.total, 1.0, &added);
        if let Some(position) = to.position_in(&row.targets) {
            return add_scaled(&mut row.counts[position], 1.0, &added);
        }
        if row.targets.len() == MOST {
            row.drop_weakest::<MOST>(&self.strength);
        }
        // A row that was copied has no room to spare, and doubling would leave most of it unused.
        if row.targets.len() == row.targets.capacity() {
            let room = (row.targets.len() / 4 + 4).min(MOST - row.targets.len());
            row.targets.reserve_exact(room);
            row.counts.reserve_exact(room);
        }
        row.targets.push(to);
        row.counts.push(added);
    }

    pub(super) fn renumber(&mut self, slots: &Renumbering) {
        self.by_slot = slots.compact(&self.by_slot);
        for row in self.by_slot.iter_mut().flatten() {
            Arc::make_mut(row).retain(|_, target| slots.update(target));
        }
    }
}

impl<const N: usize> Row<N> {
    fn drop_weakest<const MOST: usize>(&mut self, strength: &[f32; N]) {
        let weights = product(strength, &self.total.map(|total| 1.0 / total.max(f32::MIN_POSITIVE)));
        // The position parts equals, of which the older go.
        let strengths: [i64; MOST] = array::from_fn(|position| {
            i64::from(sort_key(weighted_sum(&self.counts[position], &weights))) << 32 | position as i64
        });
        let mut sorted = strengths;
        let bar = *sorted.select_nth_unstable(MOST / 4).1;
        self.retain(|position, _| strengths[position] >= bar);
    }

    fn retain(&mut self, keep: impl Fn(usize, &mut Slot) -> bool) {
        let mut kept = 0;
        // Every link is copied, as a branch on whether it stays cannot be predicted.
        for position in 0..self.targets.len() {
            let is_kept = keep(position, &mut self.targets[position]);
            self.targets[kept] = self.targets[position];
            self.counts[kept] = self.counts[position];
            kept += usize::from(is_kept);
        }
        self.targets.truncate(kept);
        self.counts.truncate(kept);
    }
}
