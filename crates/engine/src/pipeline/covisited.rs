//! The articles that the crowd links to a reader's last reads.

use super::Query;
use crate::corpus::{Corpus, Document, Slot, SlotMap};
use crate::crowd::{Outgoing, Scales, channel, weighted_sum};
use crate::math::{add_scaled, best};

/// Each step back among the reader's last reads, one counts this much.
const FADING: f32 = 0.7;
/// Links are followed on from this many of the likeliest next reads. Where paths are few, that finds the
/// other articles of the same page.
const STEPPING_STONES: usize = 5;

/// Sums of a link's channels, as weights.
const NEXT: Scales = sum_of([channel::NEXT_NOW, channel::NEXT_TODAY, channel::NEXT_EVER]);
const NEXT_TO: Scales = sum_of([channel::NEXT_TODAY, channel::NEXT_EVER, channel::PREVIOUS_EVER]);
const TOGETHER: Scales = sum_of([channel::TOGETHER_TODAY, channel::TOGETHER_EVER]);

const fn sum_of<const N: usize>(channels: [usize; N]) -> Scales {
    let (mut weights, mut position) = ([0.0; _], 0);
    while position < N {
        weights[channels[position]] = 1.0;
        position += 1;
    }
    weights
}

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
    links: Outgoing<'a>,
    weight: f32,
}

/// One article's shares of the links from a reader's last reads.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    pub from_last: Scales,
    pub from_earlier: Scales,
    /// Its mean share of what is read with each of the last reads, however long ago.
    pub from_all: f32,
    /// Its share of what is read next to, and with, the likeliest next reads.
    pub two_steps: [f32; 2],
}

impl<'a> CoVisited<'a> {
    /// From the reader's last `reads` reads.
    pub fn new(query: &Query<'a>, reads: usize) -> Self {
        let links = &query.crowd.covisitation;
        let fading = links.fading(query.moment);
        let origin = |slot: Option<Slot>, document, weight| {
            let links = slot.map(|slot| links.from(slot, &fading)).unwrap_or_default();
            Origin { document, links, weight }
        };
        let recent = query.recent_reads.iter().take(reads).zip(0..);
        let recent =
            Vec::from_iter(recent.map(|(read, steps)| origin(read.slot, read.document, FADING.powi(steps))));
        let mut scores: SlotMap<[f32; 2]> = query.corpus.slot_map(recent.len().min(1) * 2_048);
        for (steps, Origin { links, weight, .. }) in recent.iter().enumerate() {
            let mut weights = if steps == 0 { NEXT } else { Scales::default() };
            add_scaled(&mut weights, 0.5 * weight, &TOGETHER);
            scores.update(links.weighted(weights), |[score, _], share| *score += share);
        }
        let stones = best(scores.iter().map(|(slot, [score, _])| (slot, score)), STEPPING_STONES);
        let total = stones.iter().map(|&(_, score)| score).sum::<f32>() + 0.2;
        let stones =
            Vec::from_iter(stones.into_iter().map(|(stone, score)| origin(Some(stone), None, score / total)));
        for Origin { links, weight, .. } in &stones {
            let weights = NEXT_TO.map(|each| each * weight);
            scores.update(links.weighted(weights), |[_, beyond], share| *beyond += share);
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
        let mut found = corpus.slot_map(slots.len());
        slots.iter().for_each(|&slot| _ = found.get_or_insert_with(slot, Link::default));
        let per_read = 1.0 / self.recent.len() as f32;
        for (steps, Origin { links, weight, .. }) in self.recent.iter().enumerate() {
            found.update_known(links.targets, |link, position| {
                let shares = links.shares(position);
                add_scaled(
                    if steps == 0 { &mut link.from_last } else { &mut link.from_earlier },
                    *weight,
                    &shares,
                );
                link.from_all += per_read * shares[channel::TOGETHER_EVER];
            });
        }
        for Origin { links, weight, .. } in &self.stones {
            found.update_known(links.targets, |link, position| {
                let sums =
                    [NEXT_TO, TOGETHER].map(|channels| weighted_sum(&links.shares(position), &channels));
                add_scaled(&mut link.two_steps, *weight, &sums);
            });
        }
        found
    }

    /// All that has been counted from the last read.
    pub fn total_from_last(&self) -> Scales {
        self.recent.first().map(|last| last.links.total).unwrap_or_default()
    }

    /// The last read, if an article owes most of its score to being read next after that.
    pub fn followed_on_from(&self, slot: Slot) -> Option<&'a Document> {
        let last = self.recent.first()?;
        (weighted_sum(&last.links.shares_of(slot)?, &NEXT) > 0.5 * self.score(slot)).then_some(last.document?)
    }

    /// The one of the last reads that links to an article most strongly.
    pub fn anchor(&self, slot: Slot) -> Option<&'a Document> {
        let strengths = self.recent.iter().filter_map(|Origin { document, links, weight }| {
            Some(((*document)?, weight * links.shares_of(slot)?[channel::TOGETHER_EVER]))
        });
        strengths.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(anchor, _)| anchor)
    }
}
