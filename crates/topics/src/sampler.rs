//! Collapsed Gibbs sampling.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{Corpus, Parameters, Topic};

/// Every token's topic after the last sweep.
pub(crate) fn sample(
    corpus: &Corpus,
    parameters: &Parameters,
    progress: &mut dyn FnMut(usize),
) -> Vec<Topic> {
    let &Parameters { topics, alpha, beta, iterations, seed, .. } = parameters;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let words = corpus.words();
    let mut assignments: Vec<Topic> = words.iter().map(|_| random.random_range(0..topics as Topic)).collect();
    let mut by_word = vec![0.0_f32; corpus.vocabulary() * topics];
    let mut sizes = vec![corpus.vocabulary() as f32 * beta; topics];
    for (&word, &topic) in words.iter().zip(&assignments) {
        by_word[word as usize * topics + usize::from(topic)] += 1.0;
        sizes[usize::from(topic)] += 1.0;
    }
    let (mut in_document, mut weights) = (vec![0.0_f32; topics], vec![0.0_f32; topics]);
    for sweep in 1..=iterations {
        for span in corpus.spans() {
            in_document.fill(0.0);
            assignments[span.clone()].iter().for_each(|&topic| in_document[usize::from(topic)] += 1.0);
            for token in span {
                let in_word = &mut by_word[words[token] as usize * topics..][..topics];
                let old = usize::from(assignments[token]);
                for counts in [&mut *in_word, &mut in_document, &mut sizes] {
                    counts[old] -= 1.0;
                }
                for (((weight, word), document), size) in
                    weights.iter_mut().zip(&*in_word).zip(&in_document).zip(&sizes)
                {
                    *weight = (word + beta) * (document + alpha) / size;
                }
                let mut left = random.random::<f32>() * weights.iter().sum::<f32>();
                let spent = |weight: &f32| {
                    left -= weight;
                    left < 0.0
                };
                let new = weights.iter().position(spent).unwrap_or(old);
                for counts in [in_word, &mut in_document, &mut sizes] {
                    counts[new] += 1.0;
                }
                assignments[token] = new as Topic;
            }
        }
        progress(sweep);
    }
    assignments
}
