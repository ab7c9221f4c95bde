//! Made-up corpora whose topics are known.

use newsvane_topics::{Corpus, Fit, Parameters, fit};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub const THEMES: u32 = 5;
pub const WORDS_PER_THEME: u32 = 20;

/// Document `d` takes nine tokens in ten from theme `d % THEMES`. Themes share no words.
pub fn documents() -> Vec<Vec<u32>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    let document = |number: u32| {
        let length = random.random_range(20..60);
        let token = |_| {
            let theme =
                if random.random_bool(0.9) { number % THEMES } else { random.random_range(0..THEMES) };
            theme * WORDS_PER_THEME + random.random_range(0..WORDS_PER_THEME)
        };
        (0..length).map(token).collect()
    };
    (0..200).map(document).collect()
}

pub fn corpus_of(documents: &[Vec<u32>]) -> Corpus {
    let mut corpus = Corpus::new();
    documents.iter().for_each(|document| corpus.push(document.iter().copied()));
    corpus
}

pub fn parameters() -> Parameters {
    Parameters { topics: THEMES as usize, ..Parameters::default() }
}

pub fn fitted(documents: &[Vec<u32>], parameters: Parameters) -> Fit {
    fit(&corpus_of(documents), &parameters, |_| {}).expect("the parameters are valid")
}

pub fn largest(mix: &[f32]) -> usize {
    (0..mix.len()).max_by(|&a, &b| mix[a].total_cmp(&mix[b])).expect("there is a topic")
}
