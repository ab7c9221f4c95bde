use foldhash::HashMap;
use newsvane_text::{Term, Vector};
use parking_lot::RwLock;
use serde::{Deserialize, Serialize};

use crate::Tokens;
use crate::corpus::{ArticleKey, Document};
use crate::math::unit;

const TOP_WORDS: usize = 40;
const REMEMBERED_MIXES: usize = 200_000;

/// Fitted topics.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct TopicModel {
    pub lda: newsvane_topics::Model,
    lexicon: Lexicon,
    top_words: Vec<Vec<(Term, f32)>>,
    /// The articles that have been folded in.
    #[serde(skip)]
    folded: RwLock<HashMap<ArticleKey, Folded>>,
}

#[derive(Debug)]
struct Folded {
    /// An edit or a renewal of the weights gives the article another, which outdates the mix.
    vector: Vector,
    mix: Vec<f32>,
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
    pub(super) fn new(lda: newsvane_topics::Model, lexicon: Lexicon) -> Self {
        let most = if lexicon.tokens == Tokens::Words { TOP_WORDS } else { 0 };
        let term = |(number, probability): (u32, f32)| (lexicon.terms[number as usize], probability);
        let top_words = (0..lda.topics())
            .map(|topic| lda.top_words(topic, most).into_iter().map(term).collect())
            .collect();
        Self { lda, lexicon, top_words, folded: RwLock::default() }
    }

    /// Shows `look` an article's mix at length one. It is empty if the model knows none of the article's tokens.
    pub fn with_mix<T>(&self, document: &Document, look: impl FnOnce(&[f32]) -> T) -> T {
        if let Some(folded) = self.folded.read().get(&document.key)
            && std::ptr::eq(&folded.vector[..], &document.vector[..])
        {
            return look(&folded.mix);
        }
        let mix = self.of_window([document].into_iter()).map(unit).unwrap_or_default();
        let seen = look(&mix);
        let mut folded = self.folded.write();
        if folded.len() < REMEMBERED_MIXES {
            folded.insert(document.key, Folded { vector: document.vector.clone(), mix });
        }
        seen
    }

    /// Folds in a window of reading, unless the model knows nothing of it.
    pub fn of_window<'a>(&self, articles: impl Iterator<Item = &'a Document>) -> Option<Vec<f32>> {
        let terms = articles.flat_map(|document| self.lexicon.terms_of(document));
        let tokens = Vec::from_iter(terms.filter_map(|term| Some((*self.lexicon.numbers.get(&term)?, 1.0))));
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
    pub fn number(&mut self, document: &Document) -> Vec<u32> {
        let terms = self.terms_of(document).into_iter();
        let number = |term| {
            *self.numbers.entry(term).or_insert_with(|| {
                self.terms.push(term);
                self.terms.len() as u32 - 1
            })
        };
        terms.map(number).collect()
    }

    fn terms_of(&self, document: &Document) -> Vec<Term> {
        match self.tokens {
            Tokens::Words => {
                document.vector.heaviest(self.words_per_article).into_iter().map(|(term, _)| term).collect()
            }
            Tokens::Articles => vec![Term::of(&document.article.id)],
        }
    }
}
