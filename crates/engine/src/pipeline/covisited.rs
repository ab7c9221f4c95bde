//! The articles that the crowd links to a reader's last reads.

use super::Query;
use crate::corpus::{Corpus, Document, Slot, SlotMap, SlotSet};
use crate::crowd::{Outgoing, adjacent, together, weighted_sum};
use crate::math::{add_scaled, best};

/// Each step back among the reader's last reads, one counts this much.
const FADING: f32 = 0.7;
/// Links are followed on from this many of the likeliest next reads. Where paths are few, that finds the
/// other articles of the same page.
const STEPPING_STONES: usize = 5;

/// Thousands of articles may be linked, so each gets a score here, and only candidates get a whole [`Link`].
pub(super) struct CoVisited<'a> {
    /// Latest first.
    recent: Vec<Origin<'a>>,
    stones: Vec<Origin<'a>>,
    /// The score of `co-read`, and the share of what is read next to the stepping stones.
    scores: SlotMap<[f32; 2]>,
}

struct Origin<'a> {
    document: Option<&'a Document>,
    adjacent: Outgoing<'a, 4>,
    together: Outgoing<'a, 2>,
    weight: f32,
}

/// One article's shares of the links from a reader's last reads.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    pub from_last: Shares,
    pub from_earlier: Shares,
    /// Its mean share of what is read with each of the last reads, however long ago.
    pub from_all: f32,
    /// Its share of what is read next to the likeliest next reads.
    pub two_steps_adjacent: f32,
    /// Its share of what is read with them.
    pub two_steps_together: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shares {
    pub adjacent: [f32; 4],
    pub together: [f32; 2],
}

impl<'a> CoVisited<'a> {
    /// From the reader's last `reads` reads.
    pub fn new(query: &Query<'a>, reads: usize) -> Self {
        let links = &query.crowd.covisitation;
        let (adjacent_to, together_with) = (links.adjacent.at(query.moment), links.together.at(query.moment));
        let origin = |slot: Option<Slot>, document, weight| Origin {
            document,
            adjacent: adjacent_to(slot),
            together: together_with(slot),
            weight,
        };
        let recent = query.recent_reads.iter().take(reads).zip(0..);
        let recent =
            Vec::from_iter(recent.map(|(read, steps)| origin(read.slot, read.document, FADING.powi(steps))));
        let mut scores: SlotMap<[f32; 2]> = query.corpus.slot_map(recent.len().min(1) * 1_024);
        if let Some(last) = recent.first() {
            scores.update(last.adjacent.weighted(adjacent::NEXT), |[score, _], share| *score += share);
        }
        for origin in &recent {
            let weights = together::BOTH.map(|each| each * 0.5 * origin.weight);
            scores.update(origin.together.weighted(weights), |[score, _], share| *score += share);
        }
        let stones = best(scores.iter().map(|(slot, [score, _])| (slot, score)), STEPPING_STONES);
        let total = stones.iter().map(|&(_, score)| score).sum::<f32>() + 0.2;
        let stones =
            Vec::from_iter(stones.into_iter().map(|(stone, score)| origin(Some(stone), None, score / total)));
        for stone in &stones {
            let weights = adjacent::EITHER_SIDE.map(|each| each * stone.weight);
            scores.update(stone.adjacent.weighted(weights), |[_, beyond], share| *beyond += share);
        }
        Self { recent, stones, scores }
    }

    /// The score of `co-read`: an article's share of what comes next, and of what is read with all the last reads.
    pub fn score(&self, slot: Slot) -> f32 {
        self.scores.get(slot).map_or(0.0, |&[score, _]| score)
    }

    /// Every article's score, plus `two_steps` times its share of what is two steps away.
    pub fn scores(&self, two_steps: f32) -> impl Iterator<Item = (Slot, f32)> + Clone {
        self.scores.iter().map(move |(slot, [score, beyond])| (slot, score + two_steps * beyond))
    }

    /// The links to each of some articles.
    pub fn to(&self, slots: &[Slot], corpus: &Corpus) -> SlotMap<Link> {
        let (mut found, mut wanted) = (corpus.slot_map(slots.len()), SlotSet::new(corpus));
        for &slot in slots {
            found.get_or_insert_with(slot, Link::default);
            wanted.insert(slot);
        }
        let per_read = 1.0 / self.recent.len() as f32;
        for (steps, origin) in self.recent.iter().enumerate() {
            let is_last = steps == 0;
            wanted.find_among(origin.adjacent.targets, |slot, position| {
                let shares = found.get_or_insert_with(slot, Link::default).shares(is_last);
                add_scaled(&mut shares.adjacent, origin.weight, &origin.adjacent.shares(position));
            });
            wanted.find_among(origin.together.targets, |slot, position| {
                let (link, shares) =
                    (found.get_or_insert_with(slot, Link::default), origin.together.shares(position));
                add_scaled(&mut link.shares(is_last).together, origin.weight, &shares);
                link.from_all += per_read * shares[together::EVER];
            });
        }
        for stone in &self.stones {
            wanted.find_among(stone.adjacent.targets, |slot, position| {
                let share = weighted_sum(&stone.adjacent.shares(position), &adjacent::EITHER_SIDE);
                found.get_or_insert_with(slot, Link::default).two_steps_adjacent += stone.weight * share;
            });
            wanted.find_among(stone.together.targets, |slot, position| {
                let share = weighted_sum(&stone.together.shares(position), &together::BOTH);
                found.get_or_insert_with(slot, Link::default).two_steps_together += stone.weight * share;
            });
        }
        found
    }

    /// All that has been counted as next to the last read.
    pub fn total_from_last(&self) -> [f32; 4] {
        self.recent.first().map(|last| last.adjacent.total).unwrap_or_default()
    }

    /// The last read, if an article owes most of its score to being read next after that.
    pub fn followed_on_from(&self, slot: Slot) -> Option<&'a Document> {
        let last = self.recent.first()?;
        let as_next = weighted_sum(&last.adjacent.shares_of(slot)?, &adjacent::NEXT);
        last.document.filter(|_| as_next > 0.5 * self.score(slot))
    }

    /// The one of the last reads that links to an article most strongly.
    pub fn anchor(&self, slot: Slot) -> Option<&'a Document> {
        let strength = |origin: &Origin<'a>| {
            Some((origin.document?, origin.weight * origin.together.shares_of(slot)?[together::EVER]))
        };
        self.recent.iter().filter_map(strength).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(anchor, _)| anchor)
    }
}

impl Link {
    fn shares(&mut self, is_from_last: bool) -> &mut Shares {
        if is_from_last { &mut self.from_last } else { &mut self.from_earlier }
    }
}
