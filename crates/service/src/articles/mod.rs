//! Stored articles: taking them in, curating them and showing them.

pub(crate) mod carriers;
pub(crate) mod curation;
mod length;
mod shown;
mod size;

use std::sync::Arc;

use newsvane_records::{Article, Id, Timestamp};
use newsvane_store::View;
use serde::Serialize;
use utoipa::ToSchema;

use self::carriers::Addresses;
pub use self::curation::Curated;
pub(crate) use self::length::EmbeddingLength;
pub use self::shown::Shelf;
pub(crate) use self::size::check_size;
use crate::error::at_most;
use crate::{Admin, Embeddings, Error, Limits, Node, Result, choice_kinds};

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
    embeddings: Arc<Embeddings>,
    limits: Limits,
}

impl Articles {
    pub(crate) fn new(node: Arc<Node>, embeddings: Arc<Embeddings>, limits: Limits) -> Self {
        Self { node, embeddings, limits }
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
        let new = self.node.write(|writer| {
            for ((article, _), _) in &arrivals {
                writer.delete_choice(choice_kinds::DELETION, &article.id)?;
            }
            carriers::put(writer, arrivals)
        })?;
        self.embeddings.keep_in_step()?;
        Ok(ArticleCounts { received, new, replaced: received - new })
    }

    /// A stored article as it was sent, even if it is embargoed, expired or hidden. A feed's has its addresses.
    ///
    /// There is none that only invited readers' feeds carry.
    pub fn get(&self, _: &Admin, id: &Id) -> Result<Article> {
        let view = self.node.read()?;
        let found =
            view.articles(&[id])?.pop().map(|dated| carriers::as_admins_see(&view, dated)).transpose()?;
        Addresses::new(&view).added_to(found.flatten().ok_or(Error::NotFound("article"))?)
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
