//! Scoring: one number for each candidate, by the request's method.

use std::cmp::Reverse;

use newsvane_ranker::{Network, Table};

use super::{Query, features};
use crate::corpus::Slot;
use crate::math::{HOUR, add_scaled, sort_key};
use crate::profile::{Matcher, VectorSet};
use crate::{Contribution, Method};

/// The ranker that learnt from shown lists judges about as many articles as a screen holds, or a page if that is more.
const SHORTLIST: usize = 30;

/// Candidates with their scores, and what is needed to account for them.
pub(super) struct Scored<'a> {
    pub slots: Vec<Slot>,
    pub scores: Vec<f32>,
    /// For `blend`, whose scores are the mean of these.
    opinions: Vec<Opinion<'a>>,
}

struct Opinion<'a> {
    network: &'a Network,
    table: Table,
    /// Each candidate's row in the table.
    rows: Vec<usize>,
}

impl<'a> Scored<'a> {
    /// Scores retrieved candidates.
    pub fn retrieved(query: &Query<'a>, slots: Vec<Slot>) -> Self {
        let mut scored = Self::new(query, slots, &query.models.reads);
        if let Some(clicks) = query.models.clicks.as_ref().filter(|_| query.is_blend()) {
            scored.second_opinion(query, clicks);
        }
        scored.boost(query);
        scored
    }

    /// Scores articles that the caller is about to show.
    pub fn given(query: &Query<'a>, slots: Vec<Slot>) -> Self {
        Self::new(query, slots, query.models.clicks.as_ref().unwrap_or(&query.models.reads))
    }

    pub fn by(slots: Vec<Slot>, score: impl Fn(Slot) -> f32) -> Self {
        Self { scores: slots.iter().map(|&slot| score(slot)).collect(), slots, opinions: Vec::new() }
    }

    /// The candidates, best first. Where a method sees no difference, the more read and then the newer leads.
    pub fn order(&self, query: &Query<'_>) -> Vec<usize> {
        let heat = |slot| if query.request.method == Method::Newest { 0.0 } else { query.heat(slot) };
        let date = |slot: Slot| query.corpus[slot].date_key();
        // Plain integers sort several times as fast: the falling score in the high half, and the candidate in the low.
        let key = |(candidate, &score): (usize, &f32)| i64::from(!sort_key(score)) << 32 | candidate as i64;
        let mut keys = Vec::from_iter(self.scores.iter().enumerate().map(key));
        keys.sort_unstable();
        for tied in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|tied| tied.len() > 1) {
            tied.sort_by_cached_key(|&key| {
                let slot = self.slots[key as u32 as usize];
                Reverse((sort_key(heat(slot)), date(slot)))
            });
        }
        keys.into_iter().map(|key| key as u32 as usize).collect()
    }

    /// For each of some candidates, what each signal added to its score, the largest first. Only `blend` has signals.
    pub fn contributions(&self, candidates: &[usize]) -> Vec<Vec<Contribution>> {
        if self.opinions.is_empty() {
            return vec![Vec::new(); candidates.len()];
        }
        let mut sums = vec![0.0; candidates.len() * features::WIDTH];
        for Opinion { network, table, rows } in &self.opinions {
            let rows: Vec<usize> = candidates.iter().map(|&candidate| rows[candidate]).collect();
            add_scaled(&mut sums, 1.0 / self.opinions.len() as f32, &network.contributions(table, &rows));
        }
        let by_signal = |row| {
            let mut signals = features::by_signal(row);
            signals.retain(|signal| signal.value.abs() > 1e-4);
            signals.sort_by_key(|signal| Reverse(sort_key(signal.value)));
            signals
        };
        sums.chunks(features::WIDTH).map(by_signal).collect()
    }

    fn new(query: &Query<'a>, slots: Vec<Slot>, network: &'a Network) -> Self {
        let vector = |slot: Slot| &query.corpus[slot].vector;
        let tracked = |matcher: &Matcher, slots| {
            let decay = matcher.interests.decay_since_last_read(query.request.now, &query.settings.mtt);
            Self::by(slots, |slot| matcher.best_match(vector(slot)).map_or(0.0, |best| best.score * decay))
        };
        match query.request.method {
            Method::Blend => {
                let table = features::table(query, &slots);
                let (scores, rows) = (network.score(&table), (0..slots.len()).collect());
                Self { slots, scores, opinions: vec![Opinion { network, table, rows }] }
            }
            Method::Mtt => tracked(query.persona.interests(), slots),
            Method::MttStatic => tracked(query.persona.static_interests(), slots),
            Method::Rocchio => {
                let profile = VectorSet::of_sums([query.persona.rocchio()].into_iter());
                Self::by(slots, |slot| profile.products(vector(slot))[0])
            }
            Method::Lda => Self::by(slots, |slot| query.topic_fit(slot)),
            Method::LdaCf => Self::by(slots, |slot| query.lda_cf_score(slot)),
            Method::Trending => Self::by(slots, |slot| query.heat(slot)),
            Method::CoRead => Self::by(slots, |slot| query.covisited().score(slot)),
            Method::Newest => {
                Self::by(slots, |slot| 1.0 / (1.0 + query.since(query.corpus[slot].date) / HOUR as f32))
            }
        }
    }

    /// Keeps the best few and those that a rule may yet place, and averages their scores with another network's.
    fn second_opinion(&mut self, query: &Query<'_>, network: &'a Network) {
        let mut kept = self.order(query);
        let rest = kept.split_off(kept.len().min(SHORTLIST.max(2 * query.request.count)));
        let promoted: Vec<Slot> = query.promotions.iter().map(|&(slot, _)| slot).collect();
        let mut sources: Vec<_> =
            kept.iter().map(|&candidate| query.corpus[self.slots[candidate]].source).collect();
        let unexplored = rest.iter().copied().find(|&candidate| query.is_unexplored(self.slots[candidate]));
        kept.extend(rest.into_iter().filter(|&candidate| {
            let source = query.corpus[self.slots[candidate]].source;
            let is_first_of_source = !sources.contains(&source);
            sources.extend(is_first_of_source.then_some(source));
            is_first_of_source || Some(candidate) == unexplored || promoted.contains(&self.slots[candidate])
        }));
        let table = self.opinions[0].table.select(&kept);
        self.scores = kept
            .iter()
            .zip(network.score(&table))
            .map(|(&candidate, score)| f32::midpoint(self.scores[candidate], score))
            .collect();
        self.slots = kept.iter().map(|&candidate| self.slots[candidate]).collect();
        self.opinions.push(Opinion { network, table, rows: (0..kept.len()).collect() });
        self.opinions[0].rows = kept;
    }

    fn boost(&mut self, query: &Query<'_>) {
        for (slot, factor) in query.boosts() {
            if let Some(candidate) = self.slots.iter().position(|&other| other == slot) {
                let score = &mut self.scores[candidate];
                *score = if query.is_blend() { *score + factor.ln() } else { score.max(0.0) * factor };
            }
        }
    }
}

impl Query<'_> {
    /// The drift paper's step 5, among the neighbours' reads.
    pub(super) fn lda_cf_score(&self, slot: Slot) -> f32 {
        let weighted =
            |&votes: &f32| self.topic_fit(slot) * if self.settings.lda.votes { votes } else { 1.0 };
        self.votes().get(slot).map_or(0.0, weighted)
    }

    /// The editors' boosts that have not lapsed.
    pub(super) fn boosts(&self) -> impl Iterator<Item = (Slot, f32)> {
        self.promotions.iter().filter_map(|&(slot, curation)| {
            let boost =
                curation.boost.filter(|boost| self.request.now < boost.until && !boost.factor.is_nan())?;
            Some((slot, boost.factor.clamp(1e-6, 1e6)))
        })
    }
}
