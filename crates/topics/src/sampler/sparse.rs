//! The sampler for many topics: it weighs only those that a word already has.
//!
//! As in Yao, Mimno and McCallum (2009), a topic's weight is split into `C_wk * pull` and `beta * pull`, where
//! `pull = (C_dk + alpha) / (C_k + V * beta)`. The first part is zero for most topics. The second is small
//! and its sum is known, so it is seldom searched. Several documents are open at once, and a batch is the
//! next token of each.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16};
use rand::seq::SliceRandom;

use super::document::OpenDocument;
use super::draw::{Uniforms, locate, running_totals};
use super::word_topics::{Chunk, WordTopics};
use super::{Priors, Random, Start, Worker};
use crate::Topic;
use crate::lanes::{LANES, prefetch};

#[derive(Clone, Copy)]
struct Token {
    /// The word's row in its shard.
    word: u32,
    topic: Topic,
}

/// A document's tokens, and those of them whose words are in one shard.
struct Visit {
    document: Range<u32>,
    tokens: Range<u32>,
}

/// An open document, and the tokens that it has yet to sample.
struct Lane {
    document: OpenDocument,
    tokens: Range<usize>,
}

/// A worker for any number of topics.
pub(super) struct Sparse {
    /// Document after document, and within each by shard of words.
    tokens: Vec<Token>,
    /// Where each token is in the corpus.
    positions: Vec<u32>,
    /// For each shard of words, the documents that have any.
    visits: Vec<Vec<Visit>>,
    lanes: usize,
    priors: Priors,
    uniforms: Uniforms,
    random: Random,
    level: Level,
}

impl Worker for Sparse {
    type Words = WordTopics;

    fn words(frequencies: &[u32], topics: usize) -> WordTopics {
        WordTopics::new(frequencies, topics)
    }

    fn new(start: &Start, shard: usize, words: &mut [WordTopics], mut random: Random) -> Self {
        let place = |position: u32| start.partition.place(start.corpus.words()[position as usize]);
        let mut spans = start.partition.documents(shard).to_vec();
        // Or else copies of a document that follow one another would be sampled in step.
        spans.shuffle(&mut random);
        let mut positions = Vec::new();
        let mut visits: Vec<_> = words.iter().map(|_| Vec::new()).collect();
        for span in spans {
            let mut next = positions.len() as u32;
            let document = next..next + span.len() as u32;
            positions.extend(span.start as u32..span.end as u32);
            let added = &mut positions[next as usize..];
            added.sort_by_key(|&position| place(position).shard);
            for run in added.chunk_by(|&a, &b| place(a).shard == place(b).shard) {
                let tokens = next..next + run.len() as u32;
                next = tokens.end;
                visits[place(run[0]).shard as usize].push(Visit { document: document.clone(), tokens });
            }
        }

        let mut tokens = Vec::with_capacity(positions.len());
        dispatch!(start.level, simd => for &position in &positions {
            let (place, topic) = (place(position), start.assignments[position as usize]);
            words[place.shard as usize].add(simd, place.row, topic);
            tokens.push(Token { word: place.row, topic });
        });
        let (lanes, uniforms) = (start.batch_limit.min(LANES), Uniforms::new(&mut random));
        Self { tokens, positions, visits, lanes, priors: start.priors, uniforms, random, level: start.level }
    }

    fn sample(&mut self, shard: usize, words: &mut WordTopics, sizes: &mut [i32]) {
        dispatch!(self.level, simd => self.visit(simd, shard, words, sizes));
    }

    fn finish(self, assignments: &mut [Topic]) {
        for (token, position) in self.tokens.iter().zip(self.positions) {
            assignments[position as usize] = token.topic;
        }
    }
}

impl Sparse {
    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, shard: usize, words: &mut WordTopics, sizes: &mut [i32]) {
        words.compact(simd);
        let closed = |_| Lane { document: OpenDocument::new(self.priors), tokens: 0..0 };
        let mut lanes: Vec<_> = (0..self.lanes).map(closed).collect();
        let mut visited = 0;
        while !lanes.is_empty() {
            for lane in lanes.iter_mut().filter(|lane| lane.tokens.is_empty()) {
                let Some(Visit { document, tokens }) = self.visits[shard].get(visited) else { break };
                visited += 1;
                let all = &self.tokens[document.start as usize..document.end as usize];
                lane.document.open(simd, all.iter().map(|token| token.topic), sizes);
                lane.tokens = tokens.start as usize..tokens.end as usize;
            }
            if visited == self.visits[shard].len() {
                lanes.retain(|lane| !lane.tokens.is_empty());
            }
            self.sample_batch(simd, &mut lanes, words, sizes);
        }
    }

    /// Samples the next token of every lane.
    #[inline(always)]
    fn sample_batch<S: Simd>(
        &mut self,
        simd: S,
        lanes: &mut [Lane],
        words: &mut WordTopics,
        sizes: &mut [i32],
    ) {
        let mut total_pulls = [0.0; LANES];
        for (lane, total_pull) in lanes.iter_mut().zip(&mut total_pulls) {
            lane.document.count(self.tokens[lane.tokens.start].topic, -1, sizes);
            *total_pull = lane.document.total_pull();
            if let Some(next) = self.tokens[lane.tokens.clone()].get(1) {
                let chunk = &words.row(next.word)[0];
                prefetch(simd, &chunk.topics);
                prefetch(simd, &chunk.counts);
            }
        }

        let mut slot_weights = [f32x16::splat(simd, 0.0); LANES];
        let mut slot_chunks = [i32x16::splat(simd, 0); LANES];
        for ((lane, weights), chunks) in lanes.iter().zip(&mut slot_weights).zip(&mut slot_chunks) {
            let Token { word, topic } = self.tokens[lane.tokens.start];
            (*weights, *chunks) =
                weigh_slots(simd, words.row(word), topic, &lane.document, &mut self.uniforms);
        }
        let totals = running_totals(&slot_weights);
        let total = totals[LANES - 1] + f32x16::load_array(simd, total_pulls) * self.priors.beta;
        let slots = *locate(simd, &totals, total * self.uniforms.next(simd));

        // Tokens that drew a slot go first, before a token with a new topic can take it over.
        let mut past_the_slots = 0_u32;
        for (number, (lane, chunks)) in lanes.iter_mut().zip(&slot_chunks).enumerate() {
            let slot = slots[number] as usize;
            if slot >= LANES {
                past_the_slots |= 1 << number;
                continue;
            }
            let token = &mut self.tokens[lane.tokens.start];
            let chunk = &mut words.row(token.word)[chunks[slot] as usize];
            chunk.counts[slot] += 1;
            lane.settle(token, chunk.topics[slot] as Topic, sizes);
        }
        while let Some(lane) = lanes.get_mut(past_the_slots.trailing_zeros() as usize) {
            past_the_slots &= past_the_slots - 1;
            let token = &mut self.tokens[lane.tokens.start];
            let topic = lane.document.draw(simd, &mut self.random);
            words.add(simd, token.word, topic);
            lane.settle(token, topic, sizes);
        }
    }
}

impl Lane {
    #[inline(always)]
    fn settle(&mut self, token: &mut Token, topic: Topic, sizes: &mut [i32]) {
        token.topic = topic;
        self.document.count(topic, 1, sizes);
        self.tokens.start += 1;
    }
}

/// Takes a token out of its word's list. For each slot, gives the weight summed over the list's chunks,
/// and one chunk drawn in proportion to its part of that.
#[inline(always)]
fn weigh_slots<S: Simd>(
    simd: S,
    list: &mut [Chunk],
    topic: Topic,
    document: &OpenDocument,
    uniforms: &mut Uniforms,
) -> (f32x16<S>, i32x16<S>) {
    let mut total = leave_and_weigh(simd, &mut list[0], topic, document);
    let mut chosen = i32x16::splat(simd, 0);
    for (index, chunk) in list.iter_mut().enumerate().skip(1) {
        let before = total;
        total += leave_and_weigh(simd, chunk, topic, document);
        let replaced = (total * uniforms.next(simd)).simd_ge(before);
        chosen = replaced.select(i32x16::splat(simd, index as i32), chosen);
    }
    (total, chosen)
}

/// Takes a token out of `topic` if the chunk has it, and gives each slot's `C_wk * pull`.
#[inline(always)]
fn leave_and_weigh<S: Simd>(simd: S, chunk: &mut Chunk, topic: Topic, document: &OpenDocument) -> f32x16<S> {
    let pulls = document.pulls(simd, &chunk.topics);
    let counts = i32x16::load_array_ref(simd, &chunk.counts);
    let counts =
        i32x16::load_array_ref(simd, &chunk.topics).simd_eq(i32::from(topic)).select(counts - 1, counts);
    chunk.counts = *counts;
    counts.to_float::<f32x16<S>>() * pulls
}
