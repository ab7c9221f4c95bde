use newsvane_records::Timestamp;
use serde::{Deserialize, Serialize};

use super::decay::{Decay, Scales, product, rescale};
use crate::catalogue::Slot;
use crate::math::{add_scaled, best};
use crate::readers::Read;

/// Places in a link's [`Scales`]: what is counted, and how fast it fades.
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

/// Which articles are read after, before and with each article.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Links {
    decay: Decay,
    by_slot: Vec<Row>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Row {
    /// In slot order.
    targets: Vec<Slot>,
    counts: Vec<Scales>,
    total: Scales,
}

impl Links {
    pub(super) fn new(half_life: f64) -> Self {
        Self { decay: Decay::new(HALF_LIVES.map(|multiple| multiple * half_life)), by_slot: Vec::new() }
    }

    /// Everything that has been counted from an article, as of `now`.
    pub fn total(&self, from: Slot, now: Timestamp) -> Scales {
        self.by_slot
            .get(from.index())
            .map_or_else(Scales::default, |row| product(&row.total, &self.decay.factors(now)))
    }

    /// Each article linked from `from`, with its share of each channel.
    pub fn shares(&self, from: Slot, now: Timestamp) -> impl ExactSizeIterator<Item = (Slot, Scales)> {
        let per_count =
            product(&self.decay.factors(now), &self.total(from, now).map(|total| 1.0 / (total + PRIOR)));
        let (targets, counts) =
            self.by_slot.get(from.index()).map_or((&[][..], &[][..]), |row| (&row.targets, &row.counts));
        targets.iter().zip(counts).map(move |(&target, counts)| (target, product(counts, &per_count)))
    }

    /// An article's share of all that has been read with another, if they are linked.
    pub fn share_together(&self, from: Slot, to: Slot) -> Option<f32> {
        let row = self.by_slot.get(from.index())?;
        let counts = row.counts[row.targets.binary_search(&to).ok()?];
        Some(counts[channel::TOGETHER_EVER] / row.total[channel::TOGETHER_EVER].max(f32::MIN_POSITIVE))
    }

    /// Links a read to the reads before it, latest first. It follows on from the first if that is `in_visit`.
    pub(super) fn count(
        &mut self,
        read: Read,
        earlier: impl Iterator<Item = Read>,
        in_visit: bool,
        weight: f32,
    ) {
        if let Some(factors) = self.decay.make_room(read.time) {
            for row in &mut self.by_slot {
                row.counts.iter_mut().chain([&mut row.total]).for_each(|counts| rescale(counts, &factors));
            }
        }
        let weights = self.decay.weights(read.time).map(|each| each * weight);
        for (steps, earlier) in earlier.enumerate() {
            let (next, together) = (f32::from(steps == 0 && in_visit), 1.0 / (1.0 + steps as f32).sqrt());
            self.row(earlier.article).add(
                read.article,
                [next, next, next, 0.0, together, together],
                &weights,
            );
            self.row(read.article).add(earlier.article, [0.0, 0.0, 0.0, next, together, together], &weights);
        }
    }

    pub(super) fn sweep(&mut self, is_live: impl Fn(Slot) -> bool, is_freed: &[bool]) {
        for (row, &is_freed_row) in self.by_slot.iter_mut().zip(is_freed) {
            if is_freed_row {
                *row = Row::default();
            } else {
                row.retain(|target| !is_freed[target.index()] && is_live(target));
            }
        }
    }

    fn row(&mut self, slot: Slot) -> &mut Row {
        if self.by_slot.len() <= slot.index() {
            self.by_slot.resize_with(slot.index() + 1, Row::default);
        }
        &mut self.by_slot[slot.index()]
    }
}

impl Row {
    fn add(&mut self, target: Slot, channels: Scales, weights: &Scales) {
        if self.targets.len() == MAX_LINKS {
            self.drop_weakest();
        }
        let place = self.targets.binary_search(&target).unwrap_or_else(|place| {
            self.targets.insert(place, target);
            self.counts.insert(place, Scales::default());
            place
        });
        let added = product(&channels, weights);
        add_scaled(&mut self.counts[place], 1.0, &added);
        add_scaled(&mut self.total, 1.0, &added);
    }

    fn drop_weakest(&mut self) {
        let per_count = self.total.map(|total| 1.0 / total.max(f32::MIN_POSITIVE));
        let weakness =
            |counts: &Scales| -product(counts, &per_count)[channel::NEXT_TODAY..].iter().sum::<f32>();
        let weakest = best(self.targets.iter().copied().zip(self.counts.iter().map(weakness)), MAX_LINKS / 4);
        let mut weakest: Vec<Slot> = weakest.into_iter().map(|(target, _)| target).collect();
        weakest.sort_unstable();
        self.retain(|target| weakest.binary_search(&target).is_err());
    }

    fn retain(&mut self, keep: impl Fn(Slot) -> bool) {
        let mut kept = 0;
        for place in 0..self.targets.len() {
            (self.targets[kept], self.counts[kept]) = (self.targets[place], self.counts[place]);
            kept += usize::from(keep(self.targets[place]));
        }
        self.targets.truncate(kept);
        self.counts.truncate(kept);
    }
}
