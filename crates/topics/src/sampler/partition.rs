//! Cuts the documents and the words into one shard for each thread.

use std::cmp::Reverse;
use std::ops::Range;

use crate::Corpus;

/// A shard of documents and a shard of words should have about this many tokens in common, or more.
/// A corpus too small for that uses fewer threads.
const MIN_TILE: usize = 512;

/// Where a word's counts are kept.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub shard: u32,
    pub row: u32,
}

/// Shards that hold about the same number of tokens.
pub(super) struct Partition {
    /// For each shard of documents, the tokens of those that have any.
    documents: Vec<Vec<Range<usize>>>,
    /// For each shard of words, how often the word in each row occurs.
    frequencies: Vec<Vec<u32>>,
    places: Vec<Place>,
}

impl Partition {
    pub fn new(corpus: &Corpus, threads: usize) -> Self {
        let shards = (corpus.tokens() / MIN_TILE).isqrt().clamp(1, threads);
        let mut documents = vec![Vec::new(); shards];
        // Dealt out one by one, so that each thread has a like sample of a corpus in order of date.
        let mut loads = vec![0; shards];
        for span in corpus.spans().filter(|span| !span.is_empty()) {
            documents[add_to_lightest(&mut loads, span.len())].push(span);
        }

        let mut words = Vec::from_iter(corpus.frequencies().into_iter().enumerate());
        // Commonest first, which balances the shards and keeps the busy rows together in memory.
        words.retain(|&(_, frequency)| frequency > 0);
        words.sort_by_key(|&(_, frequency)| Reverse(frequency));
        let mut frequencies = vec![Vec::new(); shards];
        let mut places = vec![Place::default(); corpus.vocabulary()];
        loads.fill(0);
        for (word, frequency) in words {
            let shard = add_to_lightest(&mut loads, frequency as usize);
            places[word] = Place { shard: shard as u32, row: frequencies[shard].len() as u32 };
            frequencies[shard].push(frequency);
        }
        Self { documents, frequencies, places }
    }

    pub fn documents(&self, shard: usize) -> &[Range<usize>] {
        &self.documents[shard]
    }

    pub fn frequencies(&self) -> impl Iterator<Item = &[u32]> {
        self.frequencies.iter().map(Vec::as_slice)
    }

    pub fn place(&self, word: u32) -> Place {
        self.places[word as usize]
    }
}

fn add_to_lightest(loads: &mut [usize], tokens: usize) -> usize {
    let shard = (0..loads.len()).min_by_key(|&shard| loads[shard]).unwrap_or(0);
    loads[shard] += tokens;
    shard
}
