//! What a fit is asked for, and the limits on it.

use std::ops::RangeInclusive;

use crate::Corpus;

const TOPICS: RangeInclusive<usize> = 1..=10_000;
const THREADS: RangeInclusive<usize> = 1..=Parameters::MAX_THREADS;
/// Within this range no product of priors and counts leaves the normal range of `f32`.
const PRIOR: RangeInclusive<f32> = 1e-6..=1e6;
const MAX_TOKENS: usize = i32::MAX as usize;
/// The table of words by topics is dense, so this is 4 GiB.
const MAX_CELLS: usize = 1 << 30;

/// The settings of one fit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameters {
    /// How many topics to find.
    pub topics: usize,
    /// The prior weight of each topic in a document. Smaller values give a document fewer topics.
    pub alpha: f32,
    /// The prior weight of each word in a topic. Smaller values give a topic fewer words.
    pub beta: f32,
    /// How many times every token is sampled.
    pub iterations: usize,
    /// How many threads sample. Like the seed, it decides which fit comes out.
    pub threads: usize,
    /// The source of all randomness.
    pub seed: u64,
}

impl Default for Parameters {
    fn default() -> Self {
        Self { topics: 50, alpha: 0.12, beta: 0.01, iterations: 200, threads: 1, seed: 1 }
    }
}

/// Why a fit was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum InvalidParameters {
    /// Too few or too many topics.
    #[error("topics must be from {min} to {max}, not {0}", min = TOPICS.start(), max = TOPICS.end())]
    Topics(usize),
    /// Too few or too many threads.
    #[error("threads must be from {min} to {max}, not {0}", min = THREADS.start(), max = THREADS.end())]
    Threads(usize),
    /// The named prior is out of range.
    #[error("{0} must be from {min} to {max}, not {1}", min = PRIOR.start(), max = PRIOR.end())]
    Prior(&'static str, f32),
    /// The corpus is too long.
    #[error("a corpus may have {MAX_TOKENS} tokens, not {0}")]
    Tokens(usize),
    /// The model would not fit in memory.
    #[error("{words} words by {topics} topics is over the limit of {MAX_CELLS}: ask for fewer topics")]
    TooLarge {
        /// The size of the vocabulary.
        words: usize,
        /// The number of topics.
        topics: usize,
    },
}

impl Parameters {
    /// The most threads that a fit may ask for.
    pub const MAX_THREADS: usize = 256;

    /// Checks all that can be checked without a corpus, for callers that want to fail before loading one.
    pub fn check(&self) -> Result<(), InvalidParameters> {
        if !TOPICS.contains(&self.topics) {
            return Err(InvalidParameters::Topics(self.topics));
        }
        if !THREADS.contains(&self.threads) {
            return Err(InvalidParameters::Threads(self.threads));
        }
        for (name, prior) in [("alpha", self.alpha), ("beta", self.beta)] {
            if !PRIOR.contains(&prior) {
                return Err(InvalidParameters::Prior(name, prior));
            }
        }
        Ok(())
    }

    pub(crate) fn check_for_vocabulary(&self, words: usize) -> Result<(), InvalidParameters> {
        self.check()?;
        if words.saturating_mul(self.topics.next_multiple_of(crate::lanes::LANES)) > MAX_CELLS {
            return Err(InvalidParameters::TooLarge { words, topics: self.topics });
        }
        Ok(())
    }

    pub(crate) fn check_for(&self, corpus: &Corpus) -> Result<(), InvalidParameters> {
        if corpus.tokens() > MAX_TOKENS {
            return Err(InvalidParameters::Tokens(corpus.tokens()));
        }
        self.check_for_vocabulary(corpus.vocabulary())
    }
}
