//! Fitted topics.

use std::cmp::Reverse;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::fold_in::fold_in;
use crate::lanes::{Block, LANES, Row, row_from_fn};
use crate::{Corpus, Parameters, Topic};

/// How often each word was assigned to each topic: all that a stored model holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counts {
    pub topics: usize,
    pub alpha: f32,
    beta: f32,
    vocabulary: usize,
    /// For each topic, its (word, count) pairs, commonest first.
    words: Vec<Vec<(u32, u32)>>,
}

impl Counts {
    pub fn new(corpus: &Corpus, assignments: &[Topic], parameters: &Parameters) -> Self {
        let &Parameters { topics, alpha, beta, .. } = parameters;
        let mut tokens = vec![Vec::new(); topics];
        for (&word, &topic) in corpus.words().iter().zip(assignments) {
            tokens[usize::from(topic)].push(word);
        }
        let tally = |mut tokens: Vec<u32>| {
            tokens.sort_unstable();
            let mut words: Vec<_> = tokens.chunk_by(u32::eq).map(|run| (run[0], run.len() as u32)).collect();
            words.sort_by_key(|&(_, count)| Reverse(count));
            words
        };
        let words = tokens.into_iter().map(tally).collect();
        Self { topics, alpha, beta, vocabulary: corpus.vocabulary(), words }
    }

    fn check<E: de::Error>(&self) -> Result<(), E> {
        let &Self { topics, alpha, beta, vocabulary, .. } = self;
        let parameters = Parameters { topics, alpha, beta, ..Parameters::default() };
        parameters.check_for_vocabulary(vocabulary).map_err(E::custom)?;
        let known = self.words.iter().flatten().all(|&(word, _)| (word as usize) < vocabulary);
        if !known || self.words.len() != topics {
            return Err(E::custom("a topic model's counts do not match its size"));
        }
        Ok(())
    }
}

/// Topics as distributions over words.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    counts: Counts,
    shares: Vec<f32>,
    /// `(C_wk + beta) / (C_k + V * beta)`, a row for each word. A word that never occurred has zeros.
    phi: Vec<Block>,
}

impl Model {
    pub(crate) fn new(counts: Counts) -> Self {
        let Counts { topics, beta, vocabulary, .. } = counts;
        let size = |words: &Vec<(u32, u32)>| words.iter().map(|&(_, count)| f64::from(count)).sum::<f64>();
        let sizes: Vec<f64> = counts.words.iter().map(size).collect();
        let tokens: f64 = sizes.iter().sum();
        let share = |size: &f64| if tokens > 0.0 { (size / tokens) as f32 } else { 1.0 / topics as f32 };
        let scale = |topic: usize| 1.0 / (sizes[topic] as f32 + vocabulary as f32 * beta);

        let prior = row_from_fn(topics, |topic| beta * scale(topic));
        let mut phi = vec![Block::default(); vocabulary * prior.len()];
        for (topic, words) in counts.words.iter().enumerate() {
            for &(word, count) in words {
                let row = &mut phi[word as usize * prior.len()..][..prior.len()];
                if row.at(0) == 0.0 {
                    row.copy_from_slice(&prior);
                }
                *row.at_mut(topic) = (count as f32 + beta) * scale(topic);
            }
        }
        Self { shares: sizes.iter().map(share).collect(), counts, phi }
    }

    /// The number of topics.
    pub fn topics(&self) -> usize {
        self.counts.topics
    }

    /// Up to `n` of the words assigned to a topic, likeliest first, with their probabilities in it.
    pub fn top_words(&self, topic: usize, n: usize) -> Vec<(u32, f32)> {
        let words = self.counts.words.get(topic).into_iter().flatten().take(n);
        words.filter_map(|&(word, _)| Some((word, self.row(word)?.at(topic)))).collect()
    }

    /// The fraction of the corpus's tokens that a topic holds.
    pub fn topic_share(&self, topic: usize) -> f32 {
        self.shares.get(topic).copied().unwrap_or(0.0)
    }

    /// Theta for a new document of (word, count) pairs: one share for each topic, summing to 1.
    ///
    /// Words that the corpus did not have and counts that are not positive and finite are ignored.
    /// With nothing left, every topic has the same share. No randomness is involved.
    pub fn fold_in(&self, words: &[(u32, f32)]) -> Vec<f32> {
        let usable = words.iter().filter(|(_, count)| count.is_finite() && *count > 0.0);
        let mut rows = Vec::with_capacity(words.len());
        rows.extend(usable.filter_map(|&(word, count)| Some((self.row(word)?, count))));
        fold_in(&rows, self.topics(), self.counts.alpha)
    }

    fn row(&self, word: u32) -> Option<&[Block]> {
        self.phi.chunks_exact(self.topics().div_ceil(LANES)).nth(word as usize).filter(|row| row.at(0) > 0.0)
    }
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.counts.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let counts = Counts::deserialize(deserializer)?;
        counts.check()?;
        Ok(Self::new(counts))
    }
}
