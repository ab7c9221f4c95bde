use std::ops::Range;
use std::sync::Arc;

use newsvane_records::{Article, FeedId, Timestamp};
use newsvane_text::{Counts, Term, Vector};
use serde::{Deserialize, Serialize};

use super::{Analyzed, DateKey};
use crate::meaning::Meaning;

/// The fingerprint of an article's id. It is the same on every node and never changes, so readers and cursors
/// name articles by it.
pub type ArticleKey = u64;

/// An article as the engine knows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Document {
    pub key: ArticleKey,
    #[serde(with = "as_json")]
    pub article: Arc<Article>,
    pub date: Timestamp,
    showing_period: Range<Timestamp>,
    /// Only a live article knows this.
    pub(super) is_hidden: bool,
    /// It can be recommended. One that is not has come from the archive, for one request.
    pub is_live: bool,
    /// The feeds that carry it.
    pub feeds: Arc<[FeedId]>,
    pub(super) counts: Counts,
    pub vector: Vector,
    pub meaning: Option<Arc<Meaning>>,
    /// Its first and last category, which on most sites are the section and the subsection.
    pub categories: [Option<Term>; 2],
    pub source: Option<Term>,
    /// The key of the first article of its story, if another source tells the same.
    pub story: Option<ArticleKey>,
}

impl Document {
    /// It has no vector of words, and its meaning has no place, until the corpus weighs it.
    pub fn new(analyzed: &Analyzed) -> Self {
        let article = &analyzed.article;
        let term = |name: Option<&str>| name.map(Term::of);
        Self {
            key: article.id.fingerprint(),
            article: article.clone(),
            date: analyzed.date,
            showing_period: article.showing_period(),
            is_hidden: false,
            is_live: false,
            feeds: if analyzed.feeds.is_empty() { Arc::default() } else { analyzed.feeds.as_slice().into() },
            counts: analyzed.bag.counts(),
            vector: Vector::default(),
            meaning: analyzed.meaning.clone(),
            categories: [term(article.categories.first()), term(article.categories.last())],
            source: term(article.source.as_deref()),
            story: None,
        }
    }

    pub fn date_key(&self) -> DateKey {
        (self.date, self.key)
    }

    /// Whether it is neither embargoed, expired nor hidden.
    pub fn is_out(&self, now: Timestamp) -> bool {
        !self.is_hidden && self.showing_period.contains(&now)
    }

    /// The text's terms, even those too light for the vector.
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.counts.iter().map(|(term, _)| term)
    }

    /// Whether a reader's profile would learn the same from either.
    pub(super) fn teaches_the_same_as(&self, other: &Self) -> bool {
        let means_the_same = match (&self.meaning, &other.meaning) {
            (Some(own), Some(other)) => own.is_same_as(other),
            (own, other) => own.is_none() && other.is_none(),
        };
        self.counts == other.counts
            && means_the_same
            && self.date == other.date
            && self.categories == other.categories
            && self.source == other.source
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let terms = self.counts.bytes() + 8 * self.vector.len();
        800 + terms + self.meaning.as_ref().map_or(0, |meaning| meaning.len()) + self.article.bytes()
    }
}

/// An article's attributes are free-form JSON, which compact binary formats cannot hold.
mod as_json {
    use serde::{Deserializer, Serializer, de, ser};

    use super::{Arc, Article, Deserialize};

    pub fn serialize<S: Serializer>(article: &Arc<Article>, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&serde_json::to_string(article).map_err(ser::Error::custom)?)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Article>, D::Error> {
        serde_json::from_str(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
