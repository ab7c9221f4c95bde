use newsvane_records::Timestamp;
use serde::{Deserialize, Serialize};

use super::decay::{Decay, Scales, rescale};
use super::leaders::Leaders;
use crate::catalogue::Slot;
use crate::math::add_scaled;

/// The half-lives of a tally, as multiples of `trending`'s: by default 3 and 15 minutes, 1 and 6 hours, a day and a week.
const HALF_LIVES: [f64; 6] = [0.05, 0.25, 1.0, 6.0, 24.0, 168.0];

/// Places in a tally's [`Scales`], named for their default half-lives.
pub(crate) mod scale {
    pub const QUARTER_HOUR: usize = 1;
    pub const HOUR: usize = 2;
    pub const HOURS: usize = 3;
    pub const DAY: usize = 4;
    pub const WEEK: usize = 5;
}

/// What the crowd has done with one article, or with all of them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub reads: Scales,
    /// Reads that began a visit.
    pub openings: Scales,
    pub showings: Scales,
    /// Reads from a list.
    pub picks: Scales,
    /// The picks that it would have had by chance: one over the length of each list that showed it.
    pub chances: Scales,
    /// Reads weighted by the log of how much their readers had read before.
    pub experience: Scales,
    /// How the articles most like it had done when it arrived: the week's reads, the last hours', and picks over chance.
    pub promise: [f32; 3],
    pub last_read: Option<Timestamp>,
    pub first_shown: Option<Timestamp>,
    pub last_shown: Option<Timestamp>,
}

/// A reader's first read of an article.
pub(super) struct Reading {
    pub time: Timestamp,
    pub weight: f32,
    pub opens_visit: bool,
    pub is_picked: bool,
    pub earlier_reads: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tallies {
    pub decay: Decay,
    by_slot: Vec<Tally>,
    pub total: Tally,
    /// The tally of an article that nothing has happened to.
    untouched: Tally,
    leaders: [Leaders; 6],
}

impl Tallies {
    pub(super) fn new(half_life: f64) -> Self {
        let (by_slot, total, untouched, leaders) = Default::default();
        Self {
            decay: Decay::new(HALF_LIVES.map(|multiple| multiple * half_life)),
            by_slot,
            total,
            untouched,
            leaders,
        }
    }

    pub fn of(&self, slot: Slot) -> &Tally {
        self.by_slot.get(slot.index()).unwrap_or(&self.untouched)
    }

    /// The most read articles at a scale from the quarter hour up, best first.
    pub fn leaders(&self, scale: usize) -> impl Iterator<Item = Slot> {
        self.leaders[scale].iter()
    }

    /// Judges a new article by those that are like it, given with their cosines.
    pub fn foretell(&mut self, slot: Slot, alike: &[(Slot, f32)], now: Timestamp) {
        let fading = self.decay.factors(now);
        // The total starts above zero, so that a faint likeness says little.
        let (mut sums, mut total) = ([0.0; 3], 0.3);
        for &(other, cosine) in alike.iter().filter(|&&(other, _)| other != slot) {
            let tally = self.of(other);
            let log = |counts: &Scales, scale: usize| (counts[scale] * fading[scale]).ln_1p();
            let lift = log(&tally.picks, scale::WEEK) - log(&tally.chances, scale::WEEK);
            add_scaled(
                &mut sums,
                cosine,
                &[log(&tally.reads, scale::WEEK) - 1.5, log(&tally.reads, scale::HOURS), 2.0 * lift],
            );
            total += cosine;
        }
        self.of_mut(slot).promise = sums.map(|sum| sum / total);
    }

    pub(super) fn count_read(&mut self, slot: Slot, read: &Reading) {
        let experience = (read.earlier_reads as f32).ln_1p();
        self.count(slot, read.time, |tally, weights| {
            add_scaled(&mut tally.reads, read.weight, weights);
            add_scaled(&mut tally.openings, read.weight * f32::from(read.opens_visit), weights);
            add_scaled(&mut tally.picks, read.weight * f32::from(read.is_picked), weights);
            add_scaled(&mut tally.experience, read.weight * experience, weights);
            tally.last_read = tally.last_read.max(Some(read.time));
        });
        for scale in [scale::QUARTER_HOUR, scale::HOUR, scale::DAY, scale::WEEK] {
            self.leaders[scale].promote(slot, |slot| self.by_slot[slot.index()].reads[scale]);
        }
    }

    pub(super) fn count_showing(&mut self, slot: Slot, time: Timestamp, weight: f32, list_length: usize) {
        self.count(slot, time, |tally, weights| {
            add_scaled(&mut tally.showings, weight, weights);
            add_scaled(&mut tally.chances, weight / list_length as f32, weights);
            tally.first_shown = Some(tally.first_shown.map_or(time, |first| first.min(time)));
            tally.last_shown = tally.last_shown.max(Some(time));
        });
    }

    pub(super) fn sweep(&mut self, is_freed: &[bool]) {
        for (tally, _) in self.by_slot.iter_mut().zip(is_freed).filter(|(_, is_freed)| **is_freed) {
            *tally = Tally::default();
        }
        self.leaders.iter_mut().for_each(|leaders| leaders.retain(|slot| !is_freed[slot.index()]));
    }

    fn count(&mut self, slot: Slot, time: Timestamp, add: impl Fn(&mut Tally, &Scales)) {
        if let Some(factors) = self.decay.make_room(time) {
            for tally in self.by_slot.iter_mut().chain([&mut self.total]) {
                let Tally { reads, openings, showings, picks, chances, experience, .. } = tally;
                for counts in [reads, openings, showings, picks, chances, experience] {
                    rescale(counts, &factors);
                }
            }
        }
        let weights = self.decay.weights(time);
        add(self.of_mut(slot), &weights);
        add(&mut self.total, &weights);
    }

    fn of_mut(&mut self, slot: Slot) -> &mut Tally {
        if self.by_slot.len() <= slot.index() {
            self.by_slot.resize_with(slot.index() + 1, Tally::default);
        }
        &mut self.by_slot[slot.index()]
    }
}
