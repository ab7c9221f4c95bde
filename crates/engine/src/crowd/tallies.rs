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
        if self.by_slot.len() <= slot.index() {
            self.by_slot.resize_with(slot.index() + 1, Tally::default);
        }
        let weights = self.decay.weights(time);
        add(&mut self.by_slot[slot.index()], &weights);
        add(&mut self.total, &weights);
    }
}
