//! Scoring: one number for each candidate, by the request's method.

use std::cmp::Reverse;

use newsvane_ranker::{Network, Table};

use super::{Query, features};
use crate::catalogue::Slot;
use crate::learning::Lesson;
use crate::math::{HOUR, add_scaled, rank};
use crate::taste::Interests;
use crate::{Contribution, Method};

/// The ranker that learnt from shown lists judges about as many articles as a screen holds, or a page if that is more.
const SHORTLIST: usize = 30;

/// Candidates with their scores, and what is needed to account for them.
pub(super) struct Scored<'a> {
    pub slots: Vec<Slot>,
    pub scores: Vec<f32>,
    /// For `blend`, whose scores are the mean of these.
    judgements: Vec<Judgement<'a>>,
}

struct Judgement<'a> {
    network: &'a Network,
    table: Table,
    /// Each candidate's row in the table.
    rows: Vec<usize>,
}

impl<'a> Scored<'a> {
    /// Scores gathered candidates.
    pub fn gathered(query: &Query<'a>, slots: Vec<Slot>) -> Self {
        let mut scored = Self::new(query, slots, Lesson::Reads);
        let lists = query.engine.learning.ranker(Lesson::Lists);
        if query.is_blend() && lists.is_trained() {
            scored.second_opinion(query, lists.network());
        }
        scored.boost(query);
        scored
    }

    /// Scores articles that the caller is about to show.
    pub fn given(query: &Query<'a>, slots: Vec<Slot>) -> Self {
        let has_seen_lists = query.engine.learning.ranker(Lesson::Lists).is_trained();
        Self::new(query, slots, if has_seen_lists { Lesson::Lists } else { Lesson::Reads })
    }

    pub fn by(slots: Vec<Slot>, score: impl Fn(Slot) -> f32) -> Self {
        Self { scores: slots.iter().map(|&slot| score(slot)).collect(), slots, judgements: Vec::new() }
    }

    /// The candidates' places, best first. Where a method sees no difference, the more read and then the newer leads.
    pub fn order(&self, query: &Query<'_>) -> Vec<usize> {
        let heat = |slot| if query.request.method == Method::Newest { 0.0 } else { query.heat(slot) };
        let date = |slot| (query.catalogue[slot].date, query.catalogue[slot].key);
        // Sorting plain integers is several times as fast, and ties are few.
        let key = |(place, &score): (usize, &f32)| i64::from(!rank(score)) << 32 | place as i64;
        let mut keys = Vec::from_iter(self.scores.iter().enumerate().map(key));
        keys.sort_unstable();
        for tied in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|tied| tied.len() > 1) {
            tied.sort_by_cached_key(|&key| {
                let slot = self.slots[key as u32 as usize];
                Reverse((rank(heat(slot)), date(slot)))
            });
        }
        keys.into_iter().map(|key| key as u32 as usize).collect()
    }

    /// For each of `places`, what each signal added to its score, the largest first. Only `blend` has signals.
    pub fn contributions(&self, places: &[usize]) -> Vec<Vec<Contribution>> {
        if self.judgements.is_empty() {
            return vec![Vec::new(); places.len()];
        }
        let mut sums = vec![0.0; places.len() * features::WIDTH];
        for Judgement { network, table, rows } in &self.judgements {
            let rows: Vec<usize> = places.iter().map(|&place| rows[place]).collect();
            add_scaled(&mut sums, 1.0 / self.judgements.len() as f32, &network.contributions(table, &rows));
        }
        let by_signal = |row| {
            let mut signals = features::by_signal(row);
            signals.retain(|signal| signal.value.abs() > 1e-4);
            signals.sort_by_key(|signal| Reverse(rank(signal.value)));
            signals
        };
        sums.chunks(features::WIDTH).map(by_signal).collect()
    }

    fn new(query: &Query<'a>, slots: Vec<Slot>, lesson: Lesson) -> Self {
        let vector = |slot: Slot| &query.catalogue[slot].vector;
        let tracked = |interests: &Interests, slots| {
            let decay = interests.decay_since_last_read(query.request.now);
            Self::by(slots, |slot| interests.best_match(vector(slot)).map_or(0.0, |best| best.score * decay))
        };
        match query.request.method {
            Method::Blend => {
                let (network, table) =
                    (query.engine.learning.ranker(lesson).network(), features::table(query, &slots));
                let (scores, rows) = (network.score(&table), (0..slots.len()).collect());
                Self { slots, scores, judgements: vec![Judgement { network, table, rows }] }
            }
            Method::Mtt => tracked(query.taste.interests(), slots),
            Method::MttStatic => tracked(query.taste.static_interests(), slots),
            Method::Rocchio => Self::by(slots, |slot| query.taste.rocchio().cosines(vector(slot))[0]),
            Method::Lda => Self::by(slots, |slot| query.topic_fit(slot)),
            Method::LdaCf => Self::by(slots, |slot| query.lda_cf_score(slot)),
            Method::Trending => Self::by(slots, |slot| query.heat(slot)),
            Method::CoRead => Self::by(slots, |slot| query.linked().score(slot)),
            Method::Newest => {
                Self::by(slots, |slot| 1.0 / (1.0 + query.since(query.catalogue[slot].date) / HOUR as f32))
            }
        }
    }

    /// Keeps the best few and those that a rule may yet place, and averages their scores with another network's.
    fn second_opinion(&mut self, query: &Query<'_>, network: &'a Network) {
        let mut kept = self.order(query);
        let rest = kept.split_off(kept.len().min(SHORTLIST.max(2 * query.request.count)));
        let promoted: Vec<Slot> = query.catalogue.promotions().map(|(slot, _)| slot).collect();
        let mut sources: Vec<_> =
            kept.iter().map(|&place| query.catalogue[self.slots[place]].source).collect();
        let unexplored = rest.iter().copied().find(|&place| query.is_unexplored(self.slots[place]));
        kept.extend(rest.into_iter().filter(|&place| {
            let source = query.catalogue[self.slots[place]].source;
            let is_first_of_source = !sources.contains(&source);
            sources.extend(is_first_of_source.then_some(source));
            is_first_of_source || Some(place) == unexplored || promoted.contains(&self.slots[place])
        }));
        let table = self.judgements[0].table.select(&kept);
        self.scores = kept
            .iter()
            .zip(network.score(&table))
            .map(|(&place, score)| f32::midpoint(self.scores[place], score))
            .collect();
        self.slots = kept.iter().map(|&place| self.slots[place]).collect();
        self.judgements.push(Judgement { network, table, rows: (0..kept.len()).collect() });
        self.judgements[0].rows = kept;
    }

    fn boost(&mut self, query: &Query<'_>) {
        for (slot, factor) in query.boosts() {
            if let Some(place) = self.slots.iter().position(|&candidate| candidate == slot) {
                let score = &mut self.scores[place];
                *score = if query.is_blend() { *score + factor.ln() } else { score.max(0.0) * factor };
            }
        }
    }
}

impl Query<'_> {
    /// The drift paper's step 5, among the neighbours' reads.
    pub(super) fn lda_cf_score(&self, slot: Slot) -> f32 {
        let weighted =
            |&votes: &f32| self.topic_fit(slot) * if self.engine.settings.lda.votes { votes } else { 1.0 };
        self.votes().get(slot).map_or(0.0, weighted)
    }

    /// The editors' boosts that have not lapsed.
    pub(super) fn boosts(&self) -> impl Iterator<Item = (Slot, f32)> {
        self.catalogue.promotions().filter_map(|(slot, curation)| {
            let boost =
                curation.boost.filter(|boost| self.request.now < boost.until && !boost.factor.is_nan())?;
            Some((slot, boost.factor.clamp(1e-6, 1e6)))
        })
    }
}
