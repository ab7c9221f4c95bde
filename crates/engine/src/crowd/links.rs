use newsvane_records::Timestamp;
use serde::{Deserialize, Serialize};

use super::decay::{Decay, Scales, product, rescale, weighted_sum};
use crate::catalogue::Slot;
use crate::math::{add_scaled, rank};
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
    /// Oldest first, which brings the strong ones, that last, to the front.
    targets: Vec<Slot>,
    counts: Vec<Scales>,
    total: Scales,
}

/// The links from one article, at some moment.
#[derive(Clone, Copy)]
pub(crate) struct Outgoing<'a> {
    row: &'a Row,
    /// Everything that has been counted.
    pub total: Scales,
    per_count: Scales,
}

impl Outgoing<'_> {
    pub fn targets(&self) -> &[Slot] {
        &self.row.targets
    }

    /// The share of each channel that the target at `place` has.
    #[inline]
    pub fn shares(&self, place: usize) -> Scales {
        product(&self.row.counts[place], &self.per_count)
    }

    pub fn shares_of(&self, target: Slot) -> Option<Scales> {
        target.place_in(self.targets()).map(|place| self.shares(place))
    }

    /// Each target with a weighted sum of its shares.
    #[inline]
    pub fn weighted(&self, weights: Scales) -> impl ExactSizeIterator<Item = (Slot, f32)> {
        let weights = product(&weights, &self.per_count);
        let links = self.row.targets.iter().zip(&self.row.counts);
        links.map(move |(&target, counts)| (target, weighted_sum(counts, &weights)))
    }
}

impl Links {
    pub(super) fn new(half_life: f64) -> Self {
        Self { decay: Decay::new(HALF_LIVES.map(|multiple| multiple * half_life)), by_slot: Vec::new() }
    }

    /// What turns a stored count into its value at `now`.
    pub fn fading(&self, now: Timestamp) -> Scales {
        self.decay.factors(now)
    }

    /// The links from one article.
    pub fn from(&self, article: Slot, fading: &Scales) -> Outgoing<'_> {
        static NONE: Row = Row { targets: Vec::new(), counts: Vec::new(), total: [0.0; _] };
        let row = self.by_slot.get(article.index()).unwrap_or(&NONE);
        let total = product(&row.total, fading);
        Outgoing { row, total, per_count: product(fading, &total.map(|total| 1.0 / (total + PRIOR))) }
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

    pub(super) fn sweep(&mut self, has_prospects: &[bool], is_freed: &[bool]) {
        for (row, &is_freed_row) in self.by_slot.iter_mut().zip(is_freed) {
            if is_freed_row {
                *row = Row::default();
            } else {
                row.retain(|_, target| !is_freed[target.index()] && has_prospects[target.index()]);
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
        let added = product(&channels, weights);
        add_scaled(&mut self.total, 1.0, &added);
        if let Some(place) = target.place_in(&self.targets) {
            return add_scaled(&mut self.counts[place], 1.0, &added);
        }
        if self.targets.len() == MAX_LINKS {
            self.drop_weakest();
        }
        self.targets.push(target);
        self.counts.push(added);
    }

    fn drop_weakest(&mut self) {
        let per_count = self.total.map(|total| 1.0 / total.max(f32::MIN_POSITIVE));
        // The place parts equals, of which the older go.
        let strengths: [i64; MAX_LINKS] = std::array::from_fn(|place| {
            let shares = product(&self.counts[place], &per_count);
            i64::from(rank(shares[channel::NEXT_TODAY..].iter().sum())) << 32 | place as i64
        });
        let bar = *{ strengths }.select_nth_unstable(MAX_LINKS / 4).1;
        self.retain(|place, _| strengths[place] >= bar);
    }

    fn retain(&mut self, keep: impl Fn(usize, Slot) -> bool) {
        let mut kept = 0;
        for place in 0..self.targets.len() {
            (self.targets[kept], self.counts[kept]) = (self.targets[place], self.counts[place]);
            kept += usize::from(keep(place, self.targets[place]));
        }
        self.targets.truncate(kept);
        self.counts.truncate(kept);
    }
}
