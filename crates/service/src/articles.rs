use newsvane_records::{Article, Id, Timestamp};
use newsvane_store::View;
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::at_most;
use crate::{Error, Limits, Result, Service, kinds};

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

/// What to do with an article that was deleted and comes again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deleted {
    /// Its publisher is sending it on purpose.
    ComesBack,
    /// It comes from a feed or a file that knows nothing of the deletion.
    StaysDeleted,
}

impl Service {
    /// Adds or replaces articles, all or none.
    pub fn put_articles(&self, articles: Vec<Article>, deleted: Deleted) -> Result<ArticleCounts> {
        let (limits, received) = (&self.settings.limits, articles.len());
        limits.admit_articles(received)?;
        for (index, article) in articles.iter().enumerate() {
            check_size(article, limits).map_err(|error| error.at(index))?;
        }
        let now = self.now();
        self.write(|writer| {
            let mut arrivals = Vec::with_capacity(received);
            for article in articles {
                if deleted == Deleted::ComesBack {
                    writer.delete_choice(kinds::DELETION, &article.id)?;
                } else if was_deleted(writer, &article.id)? {
                    continue;
                }
                arrivals.push((article, now));
            }
            let new = writer.put_articles(&arrivals)?;
            Ok(ArticleCounts { received, new, replaced: arrivals.len() - new })
        })
    }

    /// A stored article as it was sent, even if it is embargoed, expired or hidden. For admins.
    pub fn article(&self, id: &Id) -> Result<Article> {
        let found = self.store.read()?.articles(&[id])?.pop();
        found.map(|dated| dated.article).ok_or(Error::NotFound("article"))
    }

    /// Deletes an article, or one yet to come, so that no feed or import brings it back.
    pub fn delete_article(&self, id: &Id) -> Result<()> {
        self.write(|writer| {
            writer.delete_articles(&[id])?;
            Ok(writer.set_choice(kinds::DELETION, id, &Timestamp::now())?)
        })
    }
}

pub(crate) fn was_deleted(view: &View, id: &Id) -> Result<bool> {
    Ok(view.choice::<Timestamp>(kinds::DELETION, id)?.is_some())
}

/// Names the largest field of an article that has too much text.
pub(crate) fn check_size(article: &Article, limits: &Limits) -> Result<()> {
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
