use foldhash::HashMap;
use newsvane_text::Term;
use serde::{Deserialize, Serialize};

use super::neighbours::Neighbours;
use crate::Tokens;
use crate::catalogue::Entry;
use crate::math::{add_scaled, unit};

const TOP_WORDS: usize = 40;

/// Fitted topics, and the readers whose windows they were fitted on.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct TopicModel {
    pub lda: newsvane_topics::Model,
    lexicon: Lexicon,
    top_words: Vec<Vec<(Term, f32)>>,
    pub neighbours: Neighbours,
}

/// An article as the current model sees it. Both parts are empty if the model knows none of its tokens.
#[derive(Clone, Debug)]
pub(crate) struct ArticleTopics {
    tokens: Box<[(u32, f32)]>,
    /// At length one.
    pub mix: Box<[f32]>,
}

/// Numbers the tokens that articles stand for.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Lexicon {
    tokens: Tokens,
    words_per_article: usize,
    numbers: HashMap<Term, u32>,
    terms: Vec<Term>,
}

impl TopicModel {
    pub(super) fn new(lda: newsvane_topics::Model, lexicon: Lexicon, neighbours: Neighbours) -> Self {
        let most = if lexicon.tokens == Tokens::Words { TOP_WORDS } else { 0 };
        let term = |(number, probability): (u32, f32)| (lexicon.terms[number as usize], probability);
        let top_words = (0..lda.topics())
            .map(|topic| lda.top_words(topic, most).into_iter().map(term).collect())
            .collect();
        Self { lda, lexicon, top_words, neighbours }
    }

    /// Folds an article in, once.
    pub fn of_article<'a>(&self, entry: &'a Entry) -> &'a ArticleTopics {
        entry.topics.get_or_init(|| {
            let known = |term| Some((*self.lexicon.numbers.get(&term)?, 1.0));
            let tokens: Box<[_]> = self.lexicon.terms_of(entry).into_iter().filter_map(known).collect();
            let mix = if tokens.is_empty() { Vec::new() } else { unit(self.lda.fold_in(&tokens)) };
            ArticleTopics { tokens, mix: mix.into() }
        })
    }

    /// The mean mix of some articles at length one, unless the model knows none of them.
    pub fn mean_mix<'a>(&self, articles: impl Iterator<Item = &'a Entry>) -> Option<Vec<f32>> {
        let mut mixes = articles.map(|entry| &self.of_article(entry).mix).filter(|mix| !mix.is_empty());
        let mut sum = mixes.next()?.to_vec();
        mixes.for_each(|mix| add_scaled(&mut sum, 1.0, mix));
        Some(unit(sum))
    }

    /// Folds in a window of reading, unless the model knows nothing of it.
    pub fn of_window<'a>(&self, articles: impl Iterator<Item = &'a Entry>) -> Option<Vec<f32>> {
        let mut tokens = Vec::new();
        articles.for_each(|entry| tokens.extend_from_slice(&self.of_article(entry).tokens));
        (!tokens.is_empty()).then(|| self.lda.fold_in(&tokens))
    }

    /// A topic's likeliest words. There are none where the tokens are articles.
    pub fn top_words(&self, topic: usize) -> &[(Term, f32)] {
        &self.top_words[topic]
    }
}

impl Lexicon {
    pub fn new(tokens: Tokens, words_per_article: usize) -> Self {
        Self { tokens, words_per_article, numbers: HashMap::default(), terms: Vec::new() }
    }

    /// An article's tokens, giving numbers to those that have none yet.
    pub fn number(&mut self, entry: &Entry) -> Vec<u32> {
        let terms = self.terms_of(entry).into_iter();
        let number = |term| {
            *self.numbers.entry(term).or_insert_with(|| {
                self.terms.push(term);
                self.terms.len() as u32 - 1
            })
        };
        terms.map(number).collect()
    }

    fn terms_of(&self, entry: &Entry) -> Vec<Term> {
        match self.tokens {
            Tokens::Words => {
                entry.vector.heaviest(self.words_per_article).into_iter().map(|(term, _)| term).collect()
            }
            Tokens::Articles => vec![Term::of(&entry.id)],
        }
    }
}
