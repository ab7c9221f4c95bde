//! The documents to fit.

use std::ops::Range;

/// Documents as sequences of word ids. Ids should be dense from 0: memory follows the largest.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    words: Vec<u32>,
    /// Where each document ends in `words`.
    ends: Vec<usize>,
    vocabulary: usize,
}

impl Corpus {
    /// A corpus with no documents.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one document, which may be empty.
    pub fn push(&mut self, tokens: impl IntoIterator<Item = u32>) {
        let start = self.words.len();
        self.words.extend(tokens);
        self.ends.push(self.words.len());
        if let Some(&largest) = self.words[start..].iter().max() {
            self.vocabulary = self.vocabulary.max(largest as usize + 1);
        }
    }

    /// The number of tokens in all documents.
    pub fn tokens(&self) -> usize {
        self.words.len()
    }

    /// The number of documents.
    pub fn documents(&self) -> usize {
        self.ends.len()
    }

    /// One more than the largest word id.
    pub fn vocabulary(&self) -> usize {
        self.vocabulary
    }

    /// Each document's words, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.spans().map(|span| &self.words[span])
    }

    /// Every token's word, document after document.
    pub(crate) fn words(&self) -> &[u32] {
        &self.words
    }

    /// How often each word occurs.
    pub(crate) fn frequencies(&self) -> Vec<u32> {
        let mut frequencies = vec![0; self.vocabulary];
        self.words.iter().for_each(|&word| frequencies[word as usize] += 1);
        frequencies
    }

    /// The most tokens that one word or one document has.
    pub(crate) fn largest_count(&self) -> usize {
        let of_words = self.frequencies().into_iter().map(|frequency| frequency as usize);
        of_words.chain(self.spans().map(|span| span.len())).max().unwrap_or(0)
    }

    /// Where each document lies in [`Self::words`].
    pub(crate) fn spans(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        (0..self.ends.len()).map(|document| {
            let start = document.checked_sub(1).map_or(0, |previous| self.ends[previous]);
            start..self.ends[document]
        })
    }
}
