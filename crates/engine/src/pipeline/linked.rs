use super::Query;
use crate::catalogue::{Slot, SlotMap};
use crate::crowd::{Scales, channel};
use crate::math::{add_scaled, best};

/// Each step back in the reader's trail, a read counts this much.
const FADING: f32 = 0.7;
/// Links are followed on from this many of the likeliest next reads. Where paths are few, that finds the
/// other articles of the same page.
const STEPPING_STONES: usize = 5;

/// The articles that the crowd links to a reader's last reads.
pub(super) struct Linked(SlotMap<Link>);

/// One article's shares of the links from a reader's trail.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    pub from_last: Scales,
    pub from_earlier: Scales,
    /// Its mean share of what is read with each read of the trail, however long ago.
    pub from_all: f32,
    /// Its share of what is read next to, and with, the likeliest next reads.
    pub two_steps: [f32; 2],
}

impl Linked {
    /// From the reader's last `reads` reads.
    pub fn new(query: &Query<'_>, reads: usize) -> Self {
        let shares_from = |slot| query.engine.crowd.links.shares(slot, query.moment);
        let trail = query.taste.reader.trail().take(reads);
        let per_read = 1.0 / trail.clone().count() as f32;
        let mut links: SlotMap<Link> = SlotMap::with_capacity(if per_read > 1.0 { 0 } else { 768 });
        for (steps, read) in trail.enumerate() {
            let weight = FADING.powi(steps as i32);
            for (target, shares) in shares_from(read.article) {
                let link = links.get_or_default(target);
                add_scaled(
                    if steps == 0 { &mut link.from_last } else { &mut link.from_earlier },
                    weight,
                    &shares,
                );
                link.from_all += per_read * shares[channel::TOGETHER_EVER];
            }
        }
        let stones = best(links.items().iter().map(|(slot, link)| (*slot, link.score())), STEPPING_STONES);
        let total = stones.iter().map(|&(_, score)| score).sum::<f32>() + 0.2;
        for (stone, score) in stones {
            let weight = score / total;
            for (target, shares) in shares_from(stone) {
                let next_to =
                    shares[channel::NEXT_TODAY] + shares[channel::NEXT_EVER] + shares[channel::PREVIOUS_EVER];
                add_scaled(
                    &mut links.get_or_default(target).two_steps,
                    weight,
                    &[next_to, together(&shares)],
                );
            }
        }
        Self(links)
    }

    pub fn get(&self, slot: Slot) -> Link {
        self.0.get(slot).copied().unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Slot, Link)> {
        self.0.items().iter()
    }
}

impl Link {
    /// How often it comes next after the last read.
    pub fn next(&self) -> f32 {
        self.from_last[channel::NEXT_NOW..=channel::NEXT_EVER].iter().sum()
    }

    /// The score of `co-read`: its share of what comes next, and of what is read with the whole trail.
    pub fn score(&self) -> f32 {
        self.next() + 0.5 * (together(&self.from_last) + together(&self.from_earlier))
    }
}

impl Query<'_> {
    /// The read of the trail that links to an article most strongly.
    pub(super) fn anchor(&self, slot: Slot) -> Option<Slot> {
        let trail = self.taste.reader.trail().take(self.engine.settings.crowd.linked_reads).enumerate();
        let strengths = trail.filter_map(|(steps, read)| {
            let share = self.engine.crowd.links.share_together(read.article, slot)?;
            Some((read.article, FADING.powi(steps as i32) * share))
        });
        strengths.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(anchor, _)| anchor)
    }
}

fn together(shares: &Scales) -> f32 {
    shares[channel::TOGETHER_TODAY] + shares[channel::TOGETHER_EVER]
}
