use std::ops::Range;
use std::sync::{Arc, OnceLock};

use newsvane_records::{Article, Id, Timestamp};
use newsvane_text::{Counts, Term, Vector};
use serde::{Deserialize, Serialize};

use crate::Request;
use crate::topics::{ArticleTopics, Audience};

/// An article's place in the catalogue. It is reused once nothing refers to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Slot(pub(super) u32);

impl Slot {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Its place among `slots`. A scan in blocks compiles to vector instructions, and for a few hundred
    /// that beats keeping them sorted or hashed.
    #[inline]
    pub fn place_in(self, slots: &[Self]) -> Option<usize> {
        let has_it = |block: &[Self; 16]| block.iter().fold(false, |found, &each| found | (each == self));
        let start = 16 * slots.as_chunks().0.iter().take_while(|block| !has_it(block)).count();
        slots[start..].iter().position(|&each| each == self).map(|place| start + place)
    }
}

/// What the engine knows of an article. Events can name one before it arrives or after it is deleted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub id: Id,
    /// Names the article in cursors and breaks ties, the same way on every node.
    pub key: u64,
    #[serde(with = "as_json")]
    pub article: Option<Arc<Article>>,
    pub date: Timestamp,
    pub(super) is_dated_by_publisher: bool,
    /// From the end of its embargo to its expiry; empty if it is absent or hidden.
    pub(super) visible: Range<Timestamp>,
    /// Its date or its latest event.
    pub(super) active: Timestamp,
    pub is_live: bool,
    /// The feeds that carry it.
    pub feeds: Vec<newsvane_records::FeedId>,
    /// It was put since the last sweep, perhaps for a request that is still on its way.
    pub(super) is_newly_put: bool,
    pub(super) counts: Counts,
    pub vector: Vector,
    /// Its first and last category, which on most sites are the section and the subsection.
    pub categories: [Option<Term>; 2],
    pub source: Option<Term>,
    /// The key of the first article of its story, if another source tells the same.
    pub story: Option<u64>,
    pub audience: Audience,
    #[serde(skip)]
    pub topics: OnceLock<ArticleTopics>,
}

impl Entry {
    pub(super) fn absent(id: Id, first_seen: Timestamp) -> Self {
        Self {
            key: id.fingerprint(),
            id,
            article: None,
            date: first_seen,
            is_dated_by_publisher: false,
            visible: Timestamp::MAX..Timestamp::MAX,
            active: first_seen,
            is_live: false,
            feeds: Vec::new(),
            is_newly_put: false,
            counts: Counts::default(),
            vector: Vector::default(),
            categories: [None; 2],
            source: None,
            story: None,
            audience: Audience::default(),
            topics: OnceLock::new(),
        }
    }

    pub fn is_visible(&self, now: Timestamp) -> bool {
        self.visible.contains(&now)
    }

    /// Whether the text has a term, even one too light for the vector.
    pub fn mentions(&self, term: Term) -> bool {
        self.counts.iter().any(|&(held, _)| held == term)
    }

    /// The article, if it may be shown at `now`.
    pub fn shown_at(&self, now: Timestamp) -> Option<&Arc<Article>> {
        self.article.as_ref().filter(|_| self.is_visible(now))
    }

    /// The article, if the request may learn of it, whatever else it asks for.
    pub fn known_to(&self, request: &Request) -> Option<&Arc<Article>> {
        self.shown_at(request.now).filter(|_| request.filter.reveals(&self.feeds))
    }

    pub(super) fn set_visibility(&mut self, is_hidden: bool) {
        self.visible = match &self.article {
            Some(article) if !is_hidden => {
                article.published.unwrap_or(Timestamp::MIN)..article.expires.unwrap_or(Timestamp::MAX)
            }
            _ => Timestamp::MAX..Timestamp::MAX,
        };
    }
}

/// An article's attributes are free-form JSON, which compact binary formats cannot hold.
mod as_json {
    use serde::{Deserializer, Serializer, de, ser};

    use super::{Arc, Article, Deserialize};

    pub fn serialize<S: Serializer>(
        article: &Option<Arc<Article>>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&serde_json::to_string(article).map_err(ser::Error::custom)?)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Arc<Article>>, D::Error> {
        serde_json::from_str(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
