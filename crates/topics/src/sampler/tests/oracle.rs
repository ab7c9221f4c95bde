//! LDA written to be read: the sampler and the probability that the tuned workers are checked against.

use std::collections::HashMap;

use rand::{RngExt, SeedableRng};

use crate::sampler::Random;
use crate::{Corpus, Parameters, Topic};

/// The counts of the tokens that are in play.
struct Counts {
    by_word: Vec<Vec<f64>>,
    by_document: Vec<Vec<f64>>,
    sizes: Vec<f64>,
    alpha: f64,
    beta: f64,
}

impl Counts {
    fn new(corpus: &Corpus, parameters: &Parameters) -> Self {
        let zeros = vec![0.0; parameters.topics];
        Self {
            by_word: vec![zeros.clone(); corpus.vocabulary()],
            by_document: vec![zeros.clone(); corpus.documents()],
            sizes: zeros,
            alpha: parameters.alpha.into(),
            beta: parameters.beta.into(),
        }
    }

    fn add(&mut self, (document, word): (usize, usize), topic: usize, change: f64) {
        self.by_word[word][topic] += change;
        self.by_document[document][topic] += change;
        self.sizes[topic] += change;
    }

    fn weight(&self, (document, word): (usize, usize), topic: usize) -> f64 {
        (self.by_word[word][topic] + self.beta) * (self.by_document[document][topic] + self.alpha)
            / (self.sizes[topic] + self.by_word.len() as f64 * self.beta)
    }
}

/// Each token's document and word.
fn tokens(corpus: &Corpus) -> Vec<(usize, usize)> {
    let documents = corpus.spans().enumerate().flat_map(|(document, span)| span.map(move |_| document));
    documents.zip(corpus.words().iter().map(|&word| word as usize)).collect()
}

/// One token at a time, every topic weighed.
pub fn sample(corpus: &Corpus, parameters: &Parameters) -> Vec<Topic> {
    let mut random = Random::seed_from_u64(parameters.seed);
    let mut counts = Counts::new(corpus, parameters);
    let tokens = tokens(corpus);
    let mut topics: Vec<_> = tokens.iter().map(|_| random.random_range(0..parameters.topics)).collect();
    tokens.iter().zip(&topics).for_each(|(&token, &topic)| counts.add(token, topic, 1.0));
    for _ in 0..parameters.iterations {
        for (&token, topic) in tokens.iter().zip(&mut topics) {
            counts.add(token, *topic, -1.0);
            let mut total = 0.0;
            let running_total = |topic| {
                total += counts.weight(token, topic);
                total
            };
            let totals: Vec<_> = (0..parameters.topics).map(running_total).collect();
            let target = random.random::<f64>() * total;
            *topic = totals.partition_point(|&total| total <= target);
            counts.add(token, *topic, 1.0);
        }
    }
    topics.into_iter().map(|topic| topic as Topic).collect()
}

/// The log of the joint probability of words and topics, by the chain rule, less a constant.
pub fn log_probability(corpus: &Corpus, parameters: &Parameters, topics: &[Topic]) -> f64 {
    let mut counts = Counts::new(corpus, parameters);
    let step = |(token, &topic): (_, &Topic)| {
        let weight = counts.weight(token, topic.into());
        counts.add(token, topic.into(), 1.0);
        weight.ln()
    };
    tokens(corpus).into_iter().zip(topics).map(step).sum()
}

/// Topics renumbered in order of first use. Assignments with one pattern are equally probable.
pub fn pattern(topics: &[Topic]) -> Vec<Topic> {
    let mut numbers = HashMap::new();
    let renumber = |&topic| {
        let next = numbers.len() as Topic;
        *numbers.entry(topic).or_insert(next)
    };
    topics.iter().map(renumber).collect()
}

/// Every pattern of a tiny corpus, with its exact posterior probability.
pub fn posterior(corpus: &Corpus, parameters: &Parameters) -> Vec<(Vec<Topic>, f64)> {
    // With each pattern goes the number of assignments that have it.
    let mut patterns = vec![(Vec::<Topic>::new(), 1.0)];
    for _ in 0..corpus.tokens() {
        let extend = |(pattern, ways): (Vec<Topic>, f64)| {
            let used = pattern.iter().max().map_or(0, |last| last + 1);
            let unused = parameters.topics as Topic - used;
            (0..used + unused.min(1)).map(move |topic| {
                (
                    [&pattern[..], &[topic]].concat(),
                    if topic == used { ways * f64::from(unused) } else { ways },
                )
            })
        };
        patterns = patterns.into_iter().flat_map(extend).collect();
    }
    for (pattern, weight) in &mut patterns {
        *weight *= log_probability(corpus, parameters, pattern).exp();
    }
    let total: f64 = patterns.iter().map(|(_, weight)| weight).sum();
    patterns.into_iter().map(|(pattern, weight)| (pattern, weight / total)).collect()
}
