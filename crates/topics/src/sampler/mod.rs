//! Collapsed Gibbs sampling: each token in turn leaves the counts and draws a topic in proportion to
//! `(C_wk + beta) * (C_dk + alpha) / (C_k + V * beta)`.
//!
//! [`partition`] cuts the corpus so that threads never share a document or a word, and [`dense`] and
//! [`sparse`] are two ways for one thread to sample its part.

mod dense;
mod document;
mod draw;
mod partition;
mod sparse;
#[cfg(test)]
mod tests;
mod word_topics;

use fearless_simd::Level;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use rayon::prelude::*;

use self::dense::Dense;
use self::partition::Partition;
use self::sparse::Sparse;
use crate::lanes::{Block, LANES};
use crate::{Corpus, Parameters, Topic};

/// A batch holds at most one token in this many, so a small corpus is sampled strictly one by one.
const TOKENS_PER_ABSENTEE: usize = 256;
/// The dense sampler keeps counts for every document. Past a gibibyte of them, the sparse one takes over.
const MAX_DOCUMENT_BLOCKS: usize = (1 << 30) / size_of::<Block>();

/// What every worker starts from.
struct Start<'a> {
    corpus: &'a Corpus,
    partition: Partition,
    assignments: Vec<Topic>,
    priors: Priors,
    /// The most tokens that a worker may take out of the counts at once.
    batch_limit: usize,
    level: Level,
}

/// The constants of the sampling formula.
#[derive(Clone, Copy)]
struct Priors {
    topics: usize,
    alpha: f32,
    beta: f32,
    /// `V * beta`.
    all_betas: f32,
}

/// The owner of one shard of the documents.
trait Worker: Send {
    /// The topic counts of one shard of the words.
    type Words: Send;

    /// Empty counts for words that occur this often.
    fn words(frequencies: &[u32], topics: usize) -> Self::Words;

    /// Takes a shard of the documents, and counts its tokens into every shard of the words.
    fn new(start: &Start, shard: usize, words: &mut [Self::Words], random: Random) -> Self;

    /// Samples those of its tokens whose words are in `shard`. `sizes` is `C_k`.
    fn sample(&mut self, shard: usize, words: &mut Self::Words, sizes: &mut [i32]);

    /// Writes its tokens' topics to their places in the corpus.
    fn finish(self, assignments: &mut [Topic]);
}

/// Every token's topic after the last sweep.
pub(crate) fn sample(
    corpus: &Corpus,
    parameters: &Parameters,
    progress: &mut dyn FnMut(usize),
) -> Vec<Topic> {
    let blocks = parameters.topics.div_ceil(LANES);
    // Each width is compiled for each kind of processor, so only some are offered.
    let run = match blocks {
        _ if corpus.documents().saturating_mul(blocks) > MAX_DOCUMENT_BLOCKS => run::<Sparse>,
        _ if corpus.largest_count() > dense::MAX_COUNT => run::<Sparse>,
        1 => run::<Dense<1>>,
        2 => run::<Dense<2>>,
        3..=4 => run::<Dense<4>>,
        5..=7 => run::<Dense<7>>,
        8..=10 => run::<Dense<10>>,
        11..=13 => run::<Dense<13>>,
        14..=16 => run::<Dense<16>>,
        _ => run::<Sparse>,
    };
    run(corpus, parameters, Level::new(), progress)
}

fn run<W: Worker>(
    corpus: &Corpus,
    parameters: &Parameters,
    level: Level,
    progress: &mut dyn FnMut(usize),
) -> Vec<Topic> {
    let &Parameters { topics, alpha, beta, iterations, threads, seed } = parameters;
    let mut random = Random::seed_from_u64(seed);
    let start = Start {
        corpus,
        partition: Partition::new(corpus, threads),
        assignments: corpus.words().iter().map(|_| random.random_range(0..topics as Topic)).collect(),
        priors: Priors { topics, alpha, beta, all_betas: corpus.vocabulary() as f32 * beta },
        batch_limit: (corpus.tokens() / TOKENS_PER_ABSENTEE).max(1),
        level,
    };
    let mut sizes = vec![0; topics];
    for &topic in &start.assignments {
        sizes[usize::from(topic)] += 1;
    }
    let mut words: Vec<_> = start.partition.frequencies().map(|shard| W::words(shard, topics)).collect();
    let mut workers: Vec<_> = (0..words.len())
        .map(|shard| W::new(&start, shard, &mut words, Random::from_rng(&mut random)))
        .collect();

    for done in 1..=iterations {
        sweep(&mut workers, &mut words, &mut sizes);
        progress(done);
    }
    let mut assignments = start.assignments;
    workers.into_iter().for_each(|worker| worker.finish(&mut assignments));
    assignments
}

/// Passes the shards of words round the workers. Within a round each worker sees only its own changes
/// to the topics' sizes, so the result does not depend on how the threads are scheduled.
fn sweep<W: Worker>(workers: &mut [W], words: &mut [W::Words], sizes: &mut [i32]) {
    if let ([worker], [words]) = (&mut *workers, &mut *words) {
        return worker.sample(0, words, sizes);
    }
    let shards = workers.len();
    for round in 0..shards {
        let before = sizes.to_vec();
        let sample = |(number, (worker, words)): (usize, (&mut W, &mut W::Words))| {
            let mut sizes = before.clone();
            worker.sample((number + round) % shards, words, &mut sizes);
            sizes
        };
        let results: Vec<_> = workers.par_iter_mut().zip(&mut *words).enumerate().map(sample).collect();
        for after in results {
            for ((size, before), after) in sizes.iter_mut().zip(&before).zip(after) {
                *size += after - before;
            }
        }
        words.rotate_left(1);
    }
}
