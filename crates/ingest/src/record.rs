use newsvane_records::{Article, Event, Id, Timestamp};
use serde::Serialize;

/// One thing read from a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    /// An article. One that comes again replaces the earlier one.
    Article {
        /// The article as its publisher describes it.
        article: Article,
        /// What the store that exported it knew besides.
        provenance: Provenance,
    },
    /// Something that a reader did.
    Event(Event),
    /// A verdict for evaluation.
    Judgement(Judgement),
    /// A data set's own labels, for evaluation.
    Labels(Labels),
    /// Somebody's choice.
    State(State),
}

impl From<Article> for Record {
    fn from(article: Article) -> Self {
        Self::Article { article, provenance: Provenance::default() }
    }
}

/// How an article came to the store that exported it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Provenance {
    /// When it became known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_seen: Option<Timestamp>,
    /// It came by no feed, although its `feed` attribute lists web addresses.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub publishers_own: bool,
}

/// Whether an article is relevant to a reader, who stands for a topic in TREC's format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    /// The reader or topic.
    pub reader: Id,
    /// The article judged.
    pub article: Id,
    /// Above zero is relevant.
    pub relevance: i32,
}

/// The topics that a data set's makers gave an article.
///
/// They are the answers to a test, so they travel apart from the article and no method sees them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Labels {
    /// The article, whose record comes just before.
    pub article: Id,
    /// Never empty.
    pub topics: Vec<String>,
}

/// A keyed JSON document that records a choice, such as a reader's preferences.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct State {
    /// The sort of choice, which only the store interprets.
    pub kind: String,
    /// Whom or what it is about.
    pub key: String,
    /// The choice itself.
    pub value: serde_json::Value,
}
