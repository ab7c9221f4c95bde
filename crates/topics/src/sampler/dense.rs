//! The sampler for few topics: it weighs every topic, for a batch of tokens at a time.
//!
//! One draw is a long chain of dependent steps. The tokens of a batch come from distant parts of the
//! corpus, leave the counts together and draw independently, so the processor overlaps their chains.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16};
use rand::RngExt;

use super::draw::{Uniforms, locate, running_totals};
use super::{Priors, Random, Start, Worker};
use crate::Topic;
use crate::lanes::{Block, LANES, Row, prefetch};

/// The most tokens in a batch. With more, their counts would not stay in the first-level cache.
const WIDTH: usize = LANES;
/// Counts are floats, which spares converting them, and are exact up to this.
pub(super) const MAX_COUNT: usize = 1 << f32::MANTISSA_DIGITS;

/// A count for each topic, in `BLOCKS` cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Counts<const BLOCKS: usize>([[f32; LANES]; BLOCKS]);

impl<const BLOCKS: usize> Counts<BLOCKS> {
    const ZERO: Self = Self([[0.0; LANES]; BLOCKS]);

    #[inline(always)]
    fn add(&mut self, topic: u8, change: i8) {
        self.0.as_flattened_mut()[usize::from(topic)] += f32::from(change);
    }

    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, block: usize) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0[block])
    }
}

/// Tokens that are sampled together. Words and documents are given as rows of counts.
#[derive(Clone, Default)]
struct Batch {
    words: [u32; WIDTH],
    documents: [u32; WIDTH],
    topics: [u8; WIDTH],
    len: usize,
}

/// The tokens that a shard of documents has in common with a shard of words.
struct Tile {
    batches: Vec<Batch>,
    /// Where each token of each batch is in the corpus.
    positions: Vec<[u32; WIDTH]>,
}

impl Tile {
    /// Takes each token as its position in the corpus and its document's row.
    fn new(start: &Start, tokens: &mut [(u32, u32)], random: &mut Random) -> Self {
        let steps = tokens.len().div_ceil(start.batch_limit.min(WIDTH));
        let mut tile = Self { batches: vec![Batch::default(); steps], positions: vec![[0; WIDTH]; steps] };
        for stretch in tokens.chunks_mut(steps.max(1)) {
            // Or else a corpus that repeats itself would fill its batches with copies of one token.
            stretch.rotate_left(random.random_range(0..stretch.len() as u32) as usize);
            for ((batch, positions), &(position, document)) in
                tile.batches.iter_mut().zip(&mut tile.positions).zip(&*stretch)
            {
                let token = batch.len;
                batch.words[token] = start.partition.place(start.corpus.words()[position as usize]).row;
                batch.documents[token] = document;
                batch.topics[token] = start.assignments[position as usize] as u8;
                positions[token] = position;
                batch.len += 1;
            }
        }
        tile
    }
}

/// A worker for up to `BLOCKS * LANES` topics.
pub(super) struct Dense<const BLOCKS: usize> {
    tiles: Vec<Tile>,
    documents: Vec<Counts<BLOCKS>>,
    uniforms: Uniforms,
    priors: Priors,
    level: Level,
}

impl<const BLOCKS: usize> Worker for Dense<BLOCKS> {
    type Words = Vec<Counts<BLOCKS>>;

    fn words(frequencies: &[u32], _: usize) -> Self::Words {
        vec![Counts::ZERO; frequencies.len()]
    }

    fn new(start: &Start, shard: usize, words: &mut [Self::Words], mut random: Random) -> Self {
        let spans = start.partition.documents(shard);
        let mut documents = vec![Counts::ZERO; spans.len()];
        let mut tiles = vec![Vec::new(); words.len()];
        for (document, span) in spans.iter().enumerate() {
            for position in span.clone() {
                let place = start.partition.place(start.corpus.words()[position]);
                let topic = start.assignments[position] as u8;
                documents[document].add(topic, 1);
                words[place.shard as usize][place.row as usize].add(topic, 1);
                tiles[place.shard as usize].push((position as u32, document as u32));
            }
        }
        let tiles = tiles.into_iter().map(|mut tokens| Tile::new(start, &mut tokens, &mut random)).collect();
        Self {
            tiles,
            documents,
            uniforms: Uniforms::new(&mut random),
            priors: start.priors,
            level: start.level,
        }
    }

    fn sample(&mut self, shard: usize, words: &mut Self::Words, sizes: &mut [i32]) {
        let mut padded = [[0; LANES]; BLOCKS];
        padded.as_flattened_mut()[..sizes.len()].copy_from_slice(sizes);
        let tables = Tables { words, documents: &mut self.documents, sizes: &mut padded };
        let (batches, uniforms) = (&mut self.tiles[shard].batches, &mut self.uniforms);
        dispatch!(self.level, simd => tables.sample(simd, batches, self.priors, uniforms));
        sizes.copy_from_slice(&padded.as_flattened()[..sizes.len()]);
    }

    fn finish(self, assignments: &mut [Topic]) {
        for (batch, positions) in self.tiles.iter().flat_map(|tile| tile.batches.iter().zip(&tile.positions))
        {
            for (&topic, &position) in batch.topics.iter().zip(positions).take(batch.len) {
                assignments[position as usize] = topic.into();
            }
        }
    }
}

/// The counts that a tile reads and changes.
struct Tables<'a, const BLOCKS: usize> {
    words: &'a mut [Counts<BLOCKS>],
    documents: &'a mut [Counts<BLOCKS>],
    sizes: &'a mut [[i32; LANES]; BLOCKS],
}

impl<const BLOCKS: usize> Tables<'_, BLOCKS> {
    /// A draw has two stages. Topic `k` lies in block `k / LANES` and column `k % LANES`: first every column
    /// draws one of its blocks, then the token draws a column.
    #[inline(always)]
    fn sample<S: Simd>(mut self, simd: S, batches: &mut [Batch], priors: Priors, uniforms: &mut Uniforms) {
        let zero = f32x16::splat(simd, 0.0);
        // Zero in the padding, which therefore has no weight.
        let mut real = [Block::default(); BLOCKS];
        for topic in 0..priors.topics {
            *real.at_mut(topic) = 1.0;
        }
        let mut column_weights = [zero; WIDTH];
        let mut column_blocks = [i32x16::splat(simd, 0); WIDTH];
        for index in 0..batches.len() {
            let next_words = batches[(index + 1).min(batches.len() - 1)].words;
            let batch = &mut batches[index];
            let tokens = 0..batch.len.min(WIDTH);
            for token in tokens.clone() {
                self.count(batch, token, -1);
            }

            let uniform = *uniforms.next(simd);
            let mut scales = [zero; BLOCKS];
            for ((scale, real), sizes) in scales.iter_mut().zip(&real).zip(&*self.sizes) {
                let sizes: f32x16<S> = i32x16::load_array_ref(simd, sizes).to_float();
                *scale = real.load(simd) / (sizes + priors.all_betas);
            }
            for token in tokens.clone() {
                self.look_ahead(simd, next_words[token], batch.documents[token], index);
                let totals = self.weigh(simd, batch, token, &scales, priors);
                column_weights[token] = totals[BLOCKS - 1];
                let target = totals[BLOCKS - 1] * uniform[token];
                column_blocks[token] = locate(simd, &totals[..BLOCKS - 1], target);
            }
            let [totals @ .., total] = running_totals(&column_weights);
            let columns = *locate(simd, &totals, total * uniforms.next(simd));

            for token in tokens {
                let column = columns[token] as usize % LANES;
                batch.topics[token] = (column_blocks[token][column] as usize * LANES + column) as u8;
                self.count(batch, token, 1);
            }
        }
    }

    #[inline(always)]
    fn count(&mut self, batch: &Batch, token: usize, change: i8) {
        let topic = batch.topics[token];
        self.words[batch.words[token] as usize].add(topic, change);
        self.documents[batch.documents[token] as usize].add(topic, change);
        self.sizes.as_flattened_mut()[usize::from(topic)] += i32::from(change);
    }

    /// Fetches the next word's counts, and one line of the next document's: there are many steps to get those.
    #[inline(always)]
    fn look_ahead<S: Simd>(&self, simd: S, next_word: u32, document: u32, step: usize) {
        for line in &self.words[next_word as usize].0 {
            prefetch(simd, line);
        }
        if let Some(next_document) = self.documents.get(document as usize + 1) {
            prefetch(simd, &next_document.0[step % BLOCKS]);
        }
    }

    /// A token's weights, as running totals down each column.
    #[inline(always)]
    fn weigh<S: Simd>(
        &self,
        simd: S,
        batch: &Batch,
        token: usize,
        scales: &[f32x16<S>; BLOCKS],
        priors: Priors,
    ) -> [f32x16<S>; BLOCKS] {
        let word = &self.words[batch.words[token] as usize];
        let document = &self.documents[batch.documents[token] as usize];
        let mut totals = [f32x16::splat(simd, 0.0); BLOCKS];
        for (block, &scale) in scales.iter().enumerate() {
            let pull = (document.block(simd, block) + priors.alpha) * scale;
            let weight = word.block(simd, block) + priors.beta;
            totals[block] = if block == 0 { weight * pull } else { weight.mul_add(pull, totals[block - 1]) };
        }
        totals
    }
}
