//! Fading counts of what the crowd has done with each article.

use std::sync::Arc;

use newsvane_records::Timestamp;
use serde::{Deserialize, Serialize};

use super::FirstRead;
use super::decay::{Decay, Scales, rescale};
use super::leaders::Leaders;
use crate::corpus::{Renumbering, Slot};
use crate::math::add_scaled;
use crate::paged::Paged;

/// The counts' half-lives, as multiples of `trending`'s: by default 3 and 15 minutes, 1 and 6 hours, a day and a week.
const HALF_LIVES: [f32; 6] = [0.05, 0.25, 1.0, 6.0, 24.0, 168.0];

/// Positions in a count's [`Scales`], named for their default half-lives.
pub(crate) mod scale {
    pub const MINUTES: usize = 0;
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
    /// Reads that began a session.
    pub openings: Scales,
    pub impressions: Scales,
    /// Reads from a list.
    pub clicks: Scales,
    /// The clicks that it would have had by chance: its share of one for each list that showed it.
    pub expected_clicks: Scales,
    /// Reads weighted by the log of how much their readers had read before.
    pub experience: Scales,
    /// By the articles with like words, and by those with a like meaning.
    pub cold_start: ColdStart,
    pub prior_by_meaning: ColdStart,
    pub last_event: Option<Timestamp>,
    pub last_read: Option<Timestamp>,
    pub first_shown: Option<Timestamp>,
    pub last_shown: Option<Timestamp>,
}

/// How the articles most like one had done when it arrived, in natural logarithms and centred on about zero.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ColdStart {
    pub weekly_reads: f32,
    pub recent_reads: f32,
    pub click_lift: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Counts {
    pub decay: Decay<6>,
    by_slot: Paged<Tally>,
    pub total: Tally,
    /// The tally of an article that nothing has happened to.
    pub untouched: Tally,
    leaders: Arc<[Leaders; 6]>,
}

impl Counts {
    pub(super) fn new(half_life: f32) -> Self {
        Self {
            decay: Decay::new(HALF_LIVES.map(|multiple| multiple * half_life)),
            by_slot: Paged::default(),
            total: Tally::default(),
            untouched: Tally::default(),
            leaders: Arc::default(),
        }
    }

    #[inline]
    pub fn of(&self, slot: Slot) -> &Tally {
        self.by_slot.get(slot.index()).unwrap_or(&self.untouched)
    }

    /// The most read articles at a scale from the quarter hour up, best first.
    pub fn leaders(&self, scale: usize) -> impl Iterator<Item = Slot> {
        self.leaders[scale].iter()
    }

    /// Judges a new article by those that are like it, given with their cosines.
    pub fn set_cold_start(&mut self, slot: Slot, alike: &[(Slot, f32)], now: Timestamp) {
        self.by_slot.get_mut(slot.index()).cold_start = self.prior(slot, alike, now);
    }

    /// The same, for those that are like it in meaning.
    pub fn set_prior_by_meaning(&mut self, slot: Slot, alike: &[(Slot, f32)], now: Timestamp) {
        self.by_slot.get_mut(slot.index()).prior_by_meaning = self.prior(slot, alike, now);
    }

    fn prior(&self, slot: Slot, alike: &[(Slot, f32)], now: Timestamp) -> ColdStart {
        let fading = self.decay.factors(now);
        let ln = |counts: &Scales, scale: usize| (counts[scale] * fading[scale]).ln_1p();
        let others = || alike.iter().filter(|&&(other, cosine)| other != slot && cosine > 0.0);
        // The total starts above zero, so that a faint likeness says little.
        let total = 0.3 + others().map(|(_, cosine)| cosine).sum::<f32>();
        let mut prior = ColdStart::default();
        for &(other, cosine) in others() {
            let (tally, share) = (self.of(other), cosine / total);
            let lift = ln(&tally.clicks, scale::WEEK) - ln(&tally.expected_clicks, scale::WEEK);
            prior.weekly_reads += share * (ln(&tally.reads, scale::WEEK) - 1.5);
            prior.recent_reads += share * ln(&tally.reads, scale::HOURS);
            prior.click_lift += share * 2.0 * lift;
        }
        prior
    }

    /// Notes an event that counts for nothing, but keeps its article live.
    pub(super) fn touch(&mut self, slot: Slot, time: Timestamp) {
        let tally = self.by_slot.get_mut(slot.index());
        tally.last_event = tally.last_event.max(Some(time));
    }

    pub(super) fn count_read(&mut self, slot: Slot, time: Timestamp, read: &FirstRead) {
        let experience = (read.earlier_reads as f32).ln_1p();
        self.count(slot, time, |tally, weights| {
            add_scaled(&mut tally.reads, read.weight, weights);
            add_scaled(&mut tally.experience, read.weight * experience, weights);
            if read.opens_session {
                add_scaled(&mut tally.openings, read.weight, weights);
            }
            if read.is_click {
                add_scaled(&mut tally.clicks, read.weight, weights);
            }
            tally.last_read = tally.last_read.max(Some(time));
        });
        let leaders = Arc::make_mut(&mut self.leaders);
        for scale in [scale::QUARTER_HOUR, scale::HOUR, scale::DAY, scale::WEEK] {
            let reads = |slot: Slot| self.by_slot.get(slot.index()).map_or(0.0, |tally| tally.reads[scale]);
            leaders[scale].promote(slot, reads);
        }
    }

    pub(super) fn count_impression(&mut self, slot: Slot, time: Timestamp, weight: f32, share: f32) {
        self.count(slot, time, |tally, weights| {
            add_scaled(&mut tally.impressions, weight, weights);
            add_scaled(&mut tally.expected_clicks, weight * share, weights);
            tally.first_shown = Some(tally.first_shown.map_or(time, |first| first.min(time)));
            tally.last_shown = tally.last_shown.max(Some(time));
        });
    }

    pub(super) fn take_expected_clicks(&mut self, slot: Slot, time: Timestamp, clicks: f32) {
        self.count(slot, time, |tally, weights| {
            add_scaled(&mut tally.expected_clicks, -clicks, weights);
            // Rounding could leave less than nothing.
            tally.expected_clicks = tally.expected_clicks.map(|count| count.max(0.0));
        });
    }

    pub(super) fn renumber(&mut self, slots: &Renumbering) {
        self.by_slot = slots.compact(&self.by_slot);
        Arc::make_mut(&mut self.leaders).iter_mut().for_each(|leaders| leaders.renumber(slots));
    }

    fn count(&mut self, slot: Slot, time: Timestamp, add: impl Fn(&mut Tally, &Scales)) {
        if let Some(factors) = self.decay.make_room(time) {
            for tally in self.by_slot.iter_mut().chain([&mut self.total]) {
                let Tally { reads, openings, impressions, clicks, expected_clicks, experience, .. } = tally;
                for counts in [reads, openings, impressions, clicks, expected_clicks, experience] {
                    rescale(counts, &factors);
                }
            }
        }
        let weights = self.decay.weights(time);
        for tally in [self.by_slot.get_mut(slot.index()), &mut self.total] {
            add(tally, &weights);
            tally.last_event = tally.last_event.max(Some(time));
        }
    }
}
