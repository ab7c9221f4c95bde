//! What a reader tends to read, apart from its words.

use foldhash::HashMap;
use newsvane_text::Term;

use super::Feedback;
use crate::math::HOUR;
use crate::readers::Verdict;

/// Each step back, a read counts this much toward the recent ones.
const FADING: f32 = 0.7;

#[derive(Clone, Debug, Default)]
pub(crate) struct Habits {
    /// For an article's first category and for its last.
    pub categories: [Affinities; 2],
    pub sources: Affinities,
    reads: f32,
    log_ages: f32,
}

/// How a reader's attention is shared among the values of one field.
#[derive(Clone, Debug, Default)]
pub(crate) struct Affinities {
    by_value: HashMap<Term, Affinity>,
    pub total: Affinity,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Affinity {
    pub reads: f32,
    pub recent_reads: f32,
    pub clicks: f32,
    pub skips: f32,
}

impl Habits {
    pub fn learn(&mut self, &Feedback { document, time, verdict, .. }: &Feedback<'_>) {
        let Some(document) = document else { return };
        if verdict.is_for() {
            self.reads += 1.0;
            self.log_ages += ((time.seconds_since(document.date).max(0.0) / HOUR) as f32).ln_1p();
        }
        for (affinities, value) in self.categories.iter_mut().zip(document.categories) {
            affinities.learn(value, verdict);
        }
        self.sources.learn(document.source, verdict);
    }

    /// The mean log age, in hours, of articles when the reader read them.
    pub fn log_age(&self) -> f32 {
        self.log_ages / self.reads.max(1.0)
    }

    pub fn values(&self) -> usize {
        self.categories.iter().chain([&self.sources]).map(|affinities| affinities.by_value.len()).sum()
    }
}

impl Affinities {
    pub fn toward(&self, value: Term) -> Option<Affinity> {
        self.by_value.get(&value).copied()
    }

    fn learn(&mut self, value: Option<Term>, verdict: Verdict) {
        if verdict.is_for() {
            for affinity in self.by_value.values_mut().chain([&mut self.total]) {
                // What has all but vanished goes, as subnormal numbers are slow.
                affinity.recent_reads *= if affinity.recent_reads < 1e-4 { 0.0 } else { FADING };
            }
        }
        let Some(value) = value else { return };
        for affinity in [self.by_value.entry(value).or_default(), &mut self.total] {
            if verdict.is_for() {
                affinity.reads += verdict.strength();
                affinity.recent_reads += verdict.strength();
                affinity.clicks += f32::from(verdict != Verdict::Found);
            } else {
                affinity.skips += verdict.strength();
            }
        }
    }
}
