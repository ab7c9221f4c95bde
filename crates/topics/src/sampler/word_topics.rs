//! `C_wk` as a short list of topics for each word.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use crate::Topic;
use crate::lanes::LANES;

/// Part of a word's list. A slot whose count is zero is free for another topic.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Chunk {
    pub topics: [i32; LANES],
    pub counts: [i32; LANES],
}

/// The lists of one shard of words. No list names a topic twice.
pub(super) struct WordTopics {
    /// Each word has room for all the topics that it could have at once.
    chunks: Vec<Chunk>,
    /// Each word's first chunk, and the number in use.
    rows: Vec<(u32, u32)>,
    /// Its slots name the topic one past the last, which no token has.
    empty: Chunk,
}

impl WordTopics {
    pub fn new(frequencies: &[u32], topics: usize) -> Self {
        let mut end = 0;
        let mut rows = Vec::with_capacity(frequencies.len());
        for &frequency in frequencies {
            rows.push((end as u32, 1));
            end += topics.min(frequency as usize).div_ceil(LANES);
        }
        let empty = Chunk { topics: [topics as i32; LANES], counts: [0; LANES] };
        Self { chunks: vec![empty; end], rows, empty }
    }

    #[inline(always)]
    pub fn row(&mut self, row: u32) -> &mut [Chunk] {
        let (start, len) = self.rows[row as usize];
        &mut self.chunks[start as usize..][..len as usize]
    }

    /// Counts one more token of a word in a topic that it may not have yet.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, row: u32, topic: Topic) {
        let mut free = None;
        for (index, chunk) in self.row(row).iter_mut().enumerate().rev() {
            if let Some(slot) = find(simd, &chunk.topics, topic.into()) {
                chunk.counts[slot] += 1;
                return;
            }
            free = find(simd, &chunk.counts, 0).map(|slot| (index, slot)).or(free);
        }
        let (start, len) = &mut self.rows[row as usize];
        let (index, slot) = free.unwrap_or((*len as usize, 0));
        *len += u32::from(free.is_none());
        let chunk = &mut self.chunks[*start as usize + index];
        (chunk.topics[slot], chunk.counts[slot]) = (topic.into(), 1);
    }

    /// Shortens the lists that have a chunk's worth of free slots.
    #[inline(always)]
    pub fn compact<S: Simd>(&mut self, simd: S) {
        let empty = self.empty;
        for row in 0..self.rows.len() as u32 {
            while let chunks @ [_, .., _] = self.row(row)
                && chunks.iter().flat_map(|chunk| chunk.counts).filter(|&count| count == 0).count() >= LANES
            {
                let last = std::mem::replace(&mut chunks[chunks.len() - 1], empty);
                let mut moving = last.topics.into_iter().zip(last.counts).filter(|&(_, count)| count > 0);
                for chunk in chunks {
                    while let Some(slot) = find(simd, &chunk.counts, 0)
                        && let Some(entry) = moving.next()
                    {
                        (chunk.topics[slot], chunk.counts[slot]) = entry;
                    }
                }
                self.rows[row as usize].1 -= 1;
            }
        }
    }
}

#[inline(always)]
fn find<S: Simd>(simd: S, slots: &[i32; LANES], value: i32) -> Option<usize> {
    let matches = i32x16::load_array_ref(simd, slots).simd_eq(value).to_bitmask();
    (matches != 0).then_some(matches.trailing_zeros() as usize)
}
