//! Which articles are read after, before and with each article.

use std::sync::Arc;

use newsvane_records::Timestamp;
use serde::{Deserialize, Serialize};

use super::decay::{Decay, Scales, product, rescale, weighted_sum};
use crate::corpus::{Renumbering, Slot};
use crate::math::{add_scaled, sort_key};
use crate::paged::Paged;

/// Positions in a link's [`Scales`]: what is counted, and how fast it fades.
pub(crate) mod channel {
    pub const NEXT_NOW: usize = 0;
    pub const NEXT_TODAY: usize = 1;
    pub const NEXT_EVER: usize = 2;
    pub const PREVIOUS_EVER: usize = 3;
    pub const TOGETHER_TODAY: usize = 4;
    pub const TOGETHER_EVER: usize = 5;
}

/// The channels' half-lives, as multiples of `trending`'s.
const HALF_LIVES: [f64; 6] = [0.5, 6.0, 168.0, 168.0, 6.0, 168.0];
/// An article with this many links loses the weakest quarter.
const MAX_LINKS: usize = 256;
/// Added to the denominator of a share, so that one reader's path is not taken for everyone's.
const PRIOR: f32 = 2.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CoVisitation {
    decay: Decay,
    by_slot: Paged<Option<Arc<Row>>>,
}

/// The links from one article.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Row {
    /// Oldest first, which brings the strong ones, that last, to the front.
    targets: Vec<Slot>,
    counts: Vec<Scales>,
    total: Scales,
    /// A row moves to the latest landmark when it is next counted in. Moving all at once would hold up writes.
    landmark: Timestamp,
}

/// The links from one article, at some moment.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outgoing<'a> {
    pub targets: &'a [Slot],
    counts: &'a [Scales],
    /// Everything that has been counted.
    pub total: Scales,
    per_count: Scales,
}

impl Outgoing<'_> {
    /// The share of each channel that the target at `position` has.
    #[inline]
    pub fn shares(&self, position: usize) -> Scales {
        product(&self.counts[position], &self.per_count)
    }

    pub fn shares_of(&self, target: Slot) -> Option<Scales> {
        target.position_in(self.targets).map(|position| self.shares(position))
    }

    /// Each target with a weighted sum of its shares.
    #[inline]
    pub fn weighted(&self, weights: Scales) -> impl ExactSizeIterator<Item = (Slot, f32)> {
        let weights = product(&weights, &self.per_count);
        let links = self.targets.iter().zip(self.counts);
        links.map(move |(&target, counts)| (target, weighted_sum(counts, &weights)))
    }
}

impl CoVisitation {
    pub(super) fn new(half_life: f64) -> Self {
        Self { decay: Decay::new(HALF_LIVES.map(|multiple| multiple * half_life)), by_slot: Paged::default() }
    }

    /// What turns a stored count into its value at `now`.
    pub fn fading(&self, now: Timestamp) -> Scales {
        self.decay.factors(now)
    }

    /// The links from one article.
    pub fn from(&self, article: Slot, fading: &Scales) -> Outgoing<'_> {
        let Some(Some(row)) = self.by_slot.get(article.index()) else { return Outgoing::default() };
        let mut fading = *fading;
        if row.landmark != self.decay.landmark() {
            rescale(&mut fading, &self.decay.factors_from(row.landmark));
        }
        let total = product(&row.total, &fading);
        let per_count = product(&fading, &total.map(|total| 1.0 / (total + PRIOR)));
        Outgoing { targets: &row.targets, counts: &row.counts, total, per_count }
    }

    /// Links a read to one that its reader made `steps` reads before the last. With `is_next`, it followed on.
    pub(super) fn count(
        &mut self,
        [earlier, later]: [Slot; 2],
        steps: usize,
        is_next: bool,
        weights: &Scales,
    ) {
        let (next, together) = (f32::from(is_next), 1.0 / (1.0 + steps as f32).sqrt());
        self.row(earlier).add(later, product(&[next, next, next, 0.0, together, together], weights));
        self.row(later).add(earlier, product(&[0.0, 0.0, 0.0, next, together, together], weights));
    }

    /// What a read at `time` adds to a stored count.
    pub(super) fn weights(&mut self, time: Timestamp) -> Scales {
        self.decay.make_room(time);
        self.decay.weights(time)
    }

    pub(super) fn renumber(&mut self, slots: &Renumbering) {
        self.by_slot = slots.compact(&self.by_slot);
        for row in self.by_slot.iter_mut().flatten() {
            Arc::make_mut(row).retain(|_, target| slots.update(target));
        }
    }

    fn row(&mut self, slot: Slot) -> &mut Row {
        let landmark = self.decay.landmark();
        let empty = || Arc::new(Row { landmark, ..Row::default() });
        let row = Arc::make_mut(self.by_slot.get_mut(slot.index()).get_or_insert_with(empty));
        if row.landmark != landmark {
            let factors = self.decay.factors_from(row.landmark);
            row.counts.iter_mut().chain([&mut row.total]).for_each(|counts| rescale(counts, &factors));
            row.landmark = landmark;
        }
        row
    }
}

impl Row {
    fn add(&mut self, target: Slot, added: Scales) {
        add_scaled(&mut self.total, 1.0, &added);
        if let Some(position) = target.position_in(&self.targets) {
            return add_scaled(&mut self.counts[position], 1.0, &added);
        }
        if self.targets.len() == MAX_LINKS {
            self.drop_weakest();
        }
        // A row that was copied has no room to spare, and doubling would leave most of it unused.
        if self.targets.len() == self.targets.capacity() {
            let room = (self.targets.len() / 4 + 4).min(MAX_LINKS - self.targets.len());
            self.targets.reserve_exact(room);
            self.counts.reserve_exact(room);
        }
        self.targets.push(target);
        self.counts.push(added);
    }

    fn drop_weakest(&mut self) {
        let per_count = self.total.map(|total| 1.0 / total.max(f32::MIN_POSITIVE));
        // The position parts equals, of which the older go.
        let strengths: [i64; MAX_LINKS] = std::array::from_fn(|position| {
            let shares = product(&self.counts[position], &per_count);
            i64::from(sort_key(shares[channel::NEXT_TODAY..].iter().sum())) << 32 | position as i64
        });
        let mut sorted = strengths;
        let bar = *sorted.select_nth_unstable(MAX_LINKS / 4).1;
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
