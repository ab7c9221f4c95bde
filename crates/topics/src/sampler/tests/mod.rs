//! The tuned workers against the oracle and the exact posterior.

mod oracle;

use fearless_simd::Level;
use rand::{RngExt, SeedableRng};

use super::{Dense, Random, Sparse, Worker, run};
use crate::{Corpus, Parameters, Topic};

type Sampler = fn(&Corpus, &Parameters) -> Vec<Topic>;

fn best<W: Worker>(corpus: &Corpus, parameters: &Parameters) -> Vec<Topic> {
    run::<W>(corpus, parameters, Level::new(), &mut |_| {})
}

/// With the instructions that every processor of this kind has.
fn baseline<W: Worker>(corpus: &Corpus, parameters: &Parameters) -> Vec<Topic> {
    run::<W>(corpus, parameters, Level::baseline(), &mut |_| {})
}

const TINY_TOKENS: usize = 5;
const DRAWS: usize = 8000;

/// Copies of a two-document corpus. No two copies share a word.
fn tiny(copies: usize) -> Corpus {
    let mut corpus = Corpus::new();
    for first in (0..3 * copies as u32).step_by(3) {
        corpus.push([first, first + 1, first]);
        corpus.push([first + 1, first + 2]);
    }
    corpus
}

/// Priors under which the sampler soon forgets where it started.
fn mixing(topics: usize) -> Parameters {
    Parameters { topics, alpha: 2.0 / topics as f32, beta: 0.5, iterations: 20, ..Parameters::default() }
}

/// Pearson's test, failing at five standard deviations.
fn assert_frequencies(cells: impl ExactSizeIterator<Item = (usize, f64)>, case: &str) {
    let freedom = cells.len() as f64 - 1.0;
    let term = |(seen, probability): (usize, f64)| {
        let expected = probability * DRAWS as f64;
        (seen as f64 - expected).powi(2) / expected
    };
    let chi_squared: f64 = cells.map(term).sum();
    assert!(chi_squared < freedom + 5.0 * (2.0 * freedom).sqrt(), "{case}: {chi_squared} on {freedom}");
}

/// Checks draws of the tiny corpus's topics, laid end to end.
fn assert_follows(draws: &[Topic], posterior: &[(Vec<Topic>, f64)], topics: usize, case: &str) {
    let patterns: Vec<_> = draws.chunks(TINY_TOKENS).map(oracle::pattern).collect();
    let seen = |pattern| patterns.iter().filter(|&drawn| drawn == pattern).count();
    assert_frequencies(posterior.iter().map(|(pattern, probability)| (seen(pattern), *probability)), case);

    let seen = |topic| draws.iter().step_by(TINY_TOKENS).filter(|&&drawn| drawn == topic).count();
    assert_frequencies((0..topics as Topic).map(|topic| (seen(topic), 1.0 / topics as f64)), case);
}

#[test]
fn independent_runs_on_a_tiny_corpus_follow_the_exact_posterior() {
    let cases: [(&str, Sampler, usize); 5] = [
        ("oracle", oracle::sample, 3),
        ("one block", best::<Dense<1>>, 3),
        ("four blocks", best::<Dense<4>>, 40),
        ("sparse, few topics", best::<Sparse>, 3),
        ("sparse", best::<Sparse>, 40),
    ];
    let corpus = tiny(1);
    for (case, sample, topics) in cases {
        let draw = |seed| sample(&corpus, &Parameters { seed, ..mixing(topics) });
        let draws: Vec<_> = (0..DRAWS as u64).flat_map(draw).collect();
        assert_follows(&draws, &oracle::posterior(&corpus, &mixing(topics)), topics, case);
    }
}

/// Among many copies the topics' sizes are level and drop out, so each copy is an independent draw.
#[test]
fn full_batches_and_threads_follow_the_exact_posterior() {
    let cases: [(&str, Sampler); 4] = [
        ("dense", best::<Dense<2>>),
        ("dense, baseline", baseline::<Dense<2>>),
        ("sparse", best::<Sparse>),
        ("sparse, baseline", baseline::<Sparse>),
    ];
    // A wide vocabulary levels the sizes in the same way.
    let mut alone = Corpus::new();
    alone.push([0, 1, 0]);
    alone.push([1, 3 * DRAWS as u32]);
    let posterior = oracle::posterior(&alone, &mixing(20));
    for (case, sample) in cases {
        for threads in [1, 3] {
            let draws = sample(&tiny(DRAWS), &Parameters { threads, ..mixing(20) });
            assert_follows(&draws, &posterior, 20, &format!("{case} on {threads} threads"));
        }
    }
}

/// Common words spread over dozens of topics here, so their lists grow and shrink by whole chunks.
#[test]
fn likelihoods_match_the_oracle_when_words_have_many_topics() {
    let mut random = Random::seed_from_u64(3);
    let mut corpus = Corpus::new();
    for _ in 0..300 {
        let length = random.random_range(0..60);
        corpus.push((0..length).map(|_| 200_f32.powf(random.random()) as u32));
    }
    let per_token = |sample: Sampler, threads| {
        let of_seed = |seed| {
            let parameters = Parameters { topics: 100, alpha: 0.3, beta: 0.1, iterations: 30, threads, seed };
            oracle::log_probability(&corpus, &parameters, &sample(&corpus, &parameters))
        };
        (0..24).map(of_seed).sum::<f64>() / (24 * corpus.tokens()) as f64
    };
    let expected = per_token(oracle::sample, 1);
    for (case, sample) in [("dense", best::<Dense<7>> as Sampler), ("sparse", best::<Sparse>)] {
        for threads in [1, 2] {
            let found = per_token(sample, threads);
            // The difference has a standard error of about 0.008.
            assert!((found - expected).abs() < 0.03, "{case} on {threads} threads: {found}, not {expected}");
        }
    }
}
