use foldhash::HashMap;

use super::Query;
use crate::catalogue::Slot;
use crate::crowd::{Scales, channel};
use crate::math::add_scaled;

/// Each step back in the reader's trail, a read counts this much.
const FADING: f32 = 0.7;

/// The articles that the crowd links to a reader's last reads.
pub(super) struct Linked(HashMap<Slot, Link>);

/// One article's shares of the links from a reader's trail.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    pub from_last: Scales,
    pub from_earlier: Scales,
    /// The read that links to it most strongly, and how strongly.
    pub anchor: Option<(Slot, f32)>,
}

impl Linked {
    /// From the reader's last `reads` reads.
    pub fn new(query: &Query<'_>, reads: usize) -> Self {
        let mut links: HashMap<Slot, Link> = HashMap::default();
        let trail = query.taste.reader.trail().take(reads);
        for (steps, read) in trail.enumerate() {
            let (shares, weight) =
                (query.engine.crowd.links.shares(read.article, query.moment), FADING.powi(steps as i32));
            links.reserve(if steps == 0 { 2 * shares.len() } else { 0 });
            for (target, shares) in shares {
                let link = links.entry(target).or_default();
                add_scaled(
                    if steps == 0 { &mut link.from_last } else { &mut link.from_earlier },
                    weight,
                    &shares,
                );
                let strength = weight * shares[channel::TOGETHER_EVER];
                if link.anchor.is_none_or(|(_, strongest)| strength > strongest) {
                    link.anchor = Some((read.article, strength));
                }
            }
        }
        Self(links)
    }

    pub fn get(&self, slot: Slot) -> Link {
        self.0.get(&slot).copied().unwrap_or_default()
    }

    /// Every linked article with its [`Link::score`].
    pub fn scores(&self) -> impl Iterator<Item = (Slot, f32)> {
        self.0.iter().map(|(&slot, link)| (slot, link.score()))
    }
}

impl Link {
    /// How often it comes next after the last read.
    pub fn next(&self) -> f32 {
        self.from_last[channel::NEXT_NOW..=channel::NEXT_EVER].iter().sum()
    }

    /// The score of `co-read`: its share of what comes next, and of what is read with the whole trail.
    pub fn score(&self) -> f32 {
        let together = |shares: &Scales| shares[channel::TOGETHER_TODAY] + shares[channel::TOGETHER_EVER];
        self.next() + 0.5 * (together(&self.from_last) + together(&self.from_earlier))
    }
}
