use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize};

use crate::{FeedId, Id, Timestamp};

/// A piece of news as its publisher describes it. Only the id is required.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Article {
    /// Sending an id again replaces the article.
    pub id: Id,
    /// The headline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// A standfirst or abstract.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// The full text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// The full text with its markup, only for showing. Sanitise it first, as it is stored as it was sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body_html: Option<String>,
    /// Where to read it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The address of its picture.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    /// The outlet or feed that it came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// A BCP 47 tag, such as `zh` or `en-GB`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// Its sections, the main one first.
    #[serde(default, deserialize_with = "null_as_empty", skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<String>,
    /// Keywords, which count as part of its text.
    #[serde(default, deserialize_with = "null_as_empty", skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// A time in the future is an embargo.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub published: Option<Timestamp>,
    /// From this time on it is shown nowhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<Timestamp>,
    /// The publisher's own fields, which come back on items and can be filtered on.
    #[serde(default, deserialize_with = "null_as_empty", skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, serde_json::Value>,
}

impl Article {
    /// An article of which only the id is known.
    pub fn new(id: Id) -> Self {
        Self {
            id,
            title: None,
            summary: None,
            body: None,
            body_html: None,
            url: None,
            image: None,
            source: None,
            language: None,
            categories: Vec::new(),
            tags: Vec::new(),
            published: None,
            expires: None,
            attributes: BTreeMap::new(),
        }
    }

    /// From the end of its embargo to its expiry.
    pub fn showing_period(&self) -> Range<Timestamp> {
        self.published.unwrap_or(Timestamp::MIN)..self.expires.unwrap_or(Timestamp::MAX)
    }
}

/// An article with the time that it became known, which dates it if its publisher did not.
#[derive(Clone, Debug, PartialEq)]
pub struct DatedArticle {
    /// The article as it was sent.
    pub article: Article,
    /// Its first arrival or the first event that names it, whichever is earlier.
    pub first_seen: Timestamp,
    /// The feeds that carry it, first the one that its source is named after. The publisher's own has none.
    pub feeds: Vec<FeedId>,
}

impl DatedArticle {
    /// The time from which the article's age is counted.
    pub fn date(&self) -> Timestamp {
        self.article.published.unwrap_or(self.first_seen)
    }
}

fn null_as_empty<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}
