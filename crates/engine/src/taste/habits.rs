use foldhash::HashMap;
use newsvane_text::Term;

use super::Met;
use crate::catalogue::Catalogue;
use crate::math::HOUR;

/// Each step back, a read counts this much toward the recent ones.
const FADING: f32 = 0.7;

/// What a reader tends to read, apart from its words.
#[derive(Clone, Debug, Default)]
pub(crate) struct Habits {
    pub categories: [Leanings; 2],
    pub sources: Leanings,
    /// The mean log age, in hours, of articles when the reader read them.
    pub log_age: f32,
}

/// How a reader's attention is shared among the values of one field.
#[derive(Clone, Debug, Default)]
pub(crate) struct Leanings {
    by_value: HashMap<Term, Leaning>,
    pub total: Leaning,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Leaning {
    pub reads: f32,
    pub recent_reads: f32,
    pub picks: f32,
    pub skips: f32,
}

impl Habits {
    /// From a history that is oldest first.
    pub fn of(history: &[Met], catalogue: &Catalogue) -> Self {
        let mut habits = Self::default();
        let (mut recency, mut reads) = (1.0, 0.0);
        for met in history.iter().rev() {
            let (entry, strength) = (&catalogue[met.article], met.verdict.strength());
            let mut added = Leaning { skips: strength, ..Leaning::default() };
            if met.verdict.is_for() {
                let picks = f32::from(met.verdict != super::Verdict::Found);
                added = Leaning { reads: strength, recent_reads: recency * strength, picks, skips: 0.0 };
                recency = if recency < 1e-4 { 0.0 } else { recency * FADING };
                habits.log_age += ((met.time.seconds_since(entry.date).max(0.0) / HOUR) as f32).ln_1p();
                reads += 1.0;
            }
            habits
                .categories
                .iter_mut()
                .zip(entry.categories)
                .for_each(|(leanings, value)| leanings.add(value, added));
            habits.sources.add(entry.source, added);
        }
        habits.log_age /= f32::max(reads, 1.0);
        habits
    }
}

impl Leanings {
    pub fn toward(&self, value: Option<Term>) -> Leaning {
        value.and_then(|value| self.by_value.get(&value)).copied().unwrap_or_default()
    }

    fn add(&mut self, value: Option<Term>, added: Leaning) {
        let Some(value) = value else { return };
        for leaning in [self.by_value.entry(value).or_default(), &mut self.total] {
            leaning.reads += added.reads;
            leaning.recent_reads += added.recent_reads;
            leaning.picks += added.picks;
            leaning.skips += added.skips;
        }
    }
}
