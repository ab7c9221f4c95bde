use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize};

use crate::json::each_item;
use crate::{Attributes, Embedding, FEED_ATTRIBUTE, FeedId, Id, Labels, Timestamp};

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
    #[serde(default, deserialize_with = "null_as_empty", skip_serializing_if = "Labels::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<String>))]
    pub categories: Labels,
    /// Keywords, which count as part of its text.
    #[serde(default, deserialize_with = "null_as_empty", skip_serializing_if = "Labels::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<String>))]
    pub tags: Labels,
    /// A time in the future is an embargo.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub published: Option<Timestamp>,
    /// From this time on it is shown nowhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<Timestamp>,
    /// The publisher's own fields, which come back on items and can be filtered on.
    #[serde(default, deserialize_with = "null_as_empty", skip_serializing_if = "Attributes::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = std::collections::BTreeMap<String, serde_json::Value>))]
    pub attributes: Attributes,
    /// Your own vector of what it means, in place of the model's. All must have one length.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Vec<f32>>, min_items = 1, max_items = 4096))]
    pub embedding: Option<Embedding>,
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
            categories: Labels::default(),
            tags: Labels::default(),
            published: None,
            expires: None,
            attributes: Attributes::default(),
            embedding: None,
        }
    }

    /// Takes out the distinct web addresses in a `feed` attribute that is a list, which is how a log names the
    /// feeds that carry an article. If there are none, the attribute stays.
    pub fn take_feed_addresses(&mut self) -> Vec<String> {
        let addresses = self.feed_addresses();
        if !addresses.is_empty() {
            self.attributes.remove(FEED_ATTRIBUTE);
        }
        addresses
    }

    /// What [`take_feed_addresses`](Self::take_feed_addresses) would give.
    pub fn feed_addresses(&self) -> Vec<String> {
        let Some(listed) = self.attributes.get(FEED_ATTRIBUTE) else { return Vec::new() };
        let is_address = |text: &String| text.starts_with("https://") || text.starts_with("http://");
        let (mut addresses, mut met) = (Vec::new(), BTreeSet::new());
        each_item(listed, |item| {
            let address = String::deserialize(item).ok().filter(is_address);
            addresses.extend(address.filter(|_| met.insert(item.get())));
        });
        addresses
    }

    /// The bytes in each field of text, with its name. A label counts one more than its length.
    pub fn text_sizes(&self) -> [(usize, &'static str); 10] {
        let bytes = |text: &Option<String>| text.as_ref().map_or(0, String::len);
        [
            (bytes(&self.title), "title"),
            (bytes(&self.summary), "summary"),
            (bytes(&self.body), "body"),
            (bytes(&self.body_html), "body_html"),
            (bytes(&self.url), "url"),
            (bytes(&self.image), "image"),
            (bytes(&self.source), "source"),
            (bytes(&self.language), "language"),
            (self.categories.bytes(), "categories"),
            (self.tags.bytes(), "tags"),
        ]
    }

    /// About how much memory its fields take.
    pub fn bytes(&self) -> usize {
        self.id.len()
            + self.attributes.bytes()
            + self.text_sizes().iter().map(|(size, _)| size).sum::<usize>()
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
    /// The model's vector of its text, once there is one.
    pub computed: Option<Embedding>,
}

impl DatedArticle {
    /// The publisher's own article, for which nothing has been computed.
    pub fn new(article: Article, first_seen: Timestamp) -> Self {
        Self { article, first_seen, feeds: Vec::new(), computed: None }
    }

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
