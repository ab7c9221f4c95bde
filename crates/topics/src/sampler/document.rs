//! A document while the sparse sampler has it open.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use rand::RngExt;

use super::{Priors, Random};
use crate::Topic;
use crate::lanes::LANES;

/// A document's pull toward each topic, `(C_dk + alpha) / (C_k + V * beta)`.
///
/// `C_k` is read when the document is opened, and again whenever one of its tokens joins or leaves `k`.
pub(super) struct OpenDocument {
    counts: Vec<i32>,
    /// Zero from the last topic on, with at least one such place.
    pulls: Vec<f32>,
    /// Wide, because a topic that is nearly empty can outweigh the rest for a moment.
    total: f64,
    priors: Priors,
}

impl OpenDocument {
    pub fn new(priors: Priors) -> Self {
        let padded = (priors.topics + 1).next_multiple_of(LANES);
        Self { counts: vec![0; priors.topics], pulls: vec![0.0; padded], total: 0.0, priors }
    }

    /// Turns to the document whose tokens have these topics.
    #[inline(always)]
    pub fn open<S: Simd>(&mut self, simd: S, topics: impl Iterator<Item = Topic>, sizes: &[i32]) {
        self.counts.fill(0);
        for topic in topics {
            self.counts[usize::from(topic)] += 1;
        }
        for ((place, &count), &size) in self.pulls.iter_mut().zip(&self.counts).zip(sizes) {
            *place = pull(self.priors, count, size);
        }
        self.total = self.column_pulls(simd).reduce_sum().into();
    }

    /// Counts a token into or out of a topic, here and in `sizes`.
    #[inline(always)]
    pub fn count(&mut self, topic: Topic, change: i32, sizes: &mut [i32]) {
        let topic = usize::from(topic);
        self.counts[topic] += change;
        sizes[topic] += change;
        let pull = pull(self.priors, self.counts[topic], sizes[topic]);
        self.total += f64::from(pull) - f64::from(self.pulls[topic]);
        self.pulls[topic] = pull;
    }

    /// The pull toward each of these topics.
    #[inline(always)]
    pub fn pulls<S: Simd>(&self, simd: S, topics: &[i32; LANES]) -> f32x16<S> {
        let mut pulls = [0.0; LANES];
        for (pull, &topic) in pulls.iter_mut().zip(topics) {
            *pull = self.pulls[topic.cast_unsigned() as usize];
        }
        f32x16::load_array(simd, pulls)
    }

    #[inline(always)]
    pub fn total_pull(&self) -> f32 {
        self.total.max(0.0) as f32
    }

    /// Draws a topic in proportion to its pull alone.
    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, random: &mut Random) -> Topic {
        let columns = self.column_pulls(simd);
        let column = pick(columns.iter().copied(), random.random::<f32>() * columns.reduce_sum());
        let blocks = self.pulls.as_chunks::<LANES>().0.iter().map(|block| block[column]);
        (pick(blocks, random.random::<f32>() * columns[column]) * LANES + column) as Topic
    }

    #[inline(always)]
    fn column_pulls<S: Simd>(&self, simd: S) -> f32x16<S> {
        let mut sums = f32x16::splat(simd, 0.0);
        for block in self.pulls.as_chunks().0 {
            sums += f32x16::load_array_ref(simd, block);
        }
        sums
    }
}

#[inline(always)]
fn pull(priors: Priors, count: i32, size: i32) -> f32 {
    (count as f32 + priors.alpha) / (size as f32 + priors.all_betas)
}

/// The weight that takes the running total past `target`, or the first if rounding leaves it short.
#[inline(always)]
fn pick(mut weights: impl Iterator<Item = f32>, target: f32) -> usize {
    let mut total = 0.0;
    let passes = |weight| {
        total += weight;
        total > target
    };
    weights.position(passes).unwrap_or(0)
}
