//! Stored articles: taking them in, curating them and showing them.

pub(crate) mod carriers;
pub(crate) mod curation;
mod shown;

use std::sync::Arc;

use newsvane_records::{Article, Id, Timestamp};
use newsvane_store::View;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use self::carriers::Addresses;
pub use self::curation::Curated;
pub use self::shown::Shelf;
use crate::error::at_most;
use crate::{Admin, Error, Limits, Node, Result, choice_kinds};

/// The JSON parser stops at 128 levels, so an article nested that deep could be stored and never read again.
const ATTRIBUTE_LEVELS: usize = 32;

/// What became of a batch of articles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct ArticleCounts {
    /// The articles in the batch.
    pub received: usize,
    /// Those that were not stored before.
    pub new: usize,
    /// Those that replaced an article of the same id.
    pub replaced: usize,
}

/// Stored articles, and what editors decide about them.
pub struct Articles {
    node: Arc<Node>,
    limits: Limits,
}

impl Articles {
    pub(crate) fn new(node: Arc<Node>, limits: Limits) -> Self {
        Self { node, limits }
    }

    /// Refuses a batch of too many articles.
    pub fn admit_batch(&self, count: usize) -> Result<()> {
        at_most(self.limits.articles, "articles a batch", count, None)
    }

    /// Adds or replaces articles, all or none. One that was deleted comes back, as it is sent on purpose.
    pub fn put(&self, _: &Admin, articles: Vec<Article>) -> Result<ArticleCounts> {
        let received = articles.len();
        self.admit_batch(received)?;
        for (index, article) in articles.iter().enumerate() {
            check_size(article, &self.limits).map_err(|error| error.at(index))?;
        }
        let now = self.node.now();
        let arrivals = Vec::from_iter(articles.into_iter().map(|article| ((article, now), Vec::new())));
        self.node.write(|writer| {
            for ((article, _), _) in &arrivals {
                writer.delete_choice(choice_kinds::DELETION, &article.id)?;
            }
            let new = carriers::put(writer, arrivals)?;
            Ok(ArticleCounts { received, new, replaced: received - new })
        })
    }

    /// A stored article as it was sent, even if it is embargoed, expired or hidden. A feed's has its addresses.
    pub fn get(&self, _: &Admin, id: &Id) -> Result<Article> {
        let view = self.node.read()?;
        let found = view.articles(&[id])?.pop().ok_or(Error::NotFound("article"))?;
        Addresses::new(&view).added_to(found)
    }

    /// Deletes an article, or one yet to come, so that no feed or import brings it back.
    pub fn delete(&self, _: &Admin, id: &Id) -> Result<()> {
        self.node.write(|writer| {
            writer.delete_articles(&[id])?;
            Ok(writer.set_choice(choice_kinds::DELETION, id, &Timestamp::now())?)
        })
    }
}

pub(crate) fn was_deleted(view: &View, id: &Id) -> Result<bool> {
    Ok(view.choice::<Timestamp>(choice_kinds::DELETION, id)?.is_some())
}

/// Refuses an article that is nested too deep, or has too much text. It then names the largest field.
pub(crate) fn check_size(article: &Article, limits: &Limits) -> Result<()> {
    let deepest = article.attributes.values().map(levels).max().unwrap_or(0);
    at_most(ATTRIBUTE_LEVELS, "levels of nesting", deepest, Some("attributes"))?;
    let text = |text: &Option<String>| text.as_ref().map_or(0, String::len);
    let texts = |texts: &[String]| texts.iter().map(|text| text.len() + 1).sum();
    let attributes = article.attributes.iter().map(|(name, value)| name.len() + value.to_string().len());
    let sizes = [
        (text(&article.title), "title"),
        (text(&article.summary), "summary"),
        (text(&article.body), "body"),
        (text(&article.body_html), "body_html"),
        (text(&article.url), "url"),
        (text(&article.image), "image"),
        (text(&article.source), "source"),
        (text(&article.language), "language"),
        (texts(&article.categories), "categories"),
        (texts(&article.tags), "tags"),
        (attributes.sum(), "attributes"),
    ];
    let largest = sizes.iter().max().map(|(_, field)| *field);
    at_most(
        limits.article_bytes,
        "bytes of text an article",
        sizes.iter().map(|(size, _)| size).sum(),
        largest,
    )
}

fn levels(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(levels).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(levels).max().unwrap_or(0),
        _ => 0,
    }
}
