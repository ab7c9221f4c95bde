use std::sync::Arc;

use newsvane_records::{Article, DatedArticle, FeedId, Timestamp};
use newsvane_text::{Analyzer, Bag};
use rayon::prelude::*;

use crate::excerpt::{self, excerpt};

/// A headline says more about an article than a sentence of its body does.
const TITLE_WEIGHT: f32 = 2.0;
/// Bounds what one article costs in memory, however long it is.
const MAX_TERMS: usize = 192;
/// Fewer articles than this are not worth waiting for another thread.
const PARALLEL_BATCH: usize = 16;

/// An article whose text has been cut into words. That is the slow part of taking one in, and it needs no engine.
#[derive(Debug)]
pub struct Analyzed {
    /// Without its body, and with no more of its title and summary than lists carry.
    pub(crate) article: Arc<Article>,
    pub(crate) date: Timestamp,
    /// When it came into the world, as far as can be told. An embargo may lie in the future; this does not.
    pub(crate) arrival: Timestamp,
    pub(crate) feeds: Vec<FeedId>,
    pub(crate) bag: Bag,
}

impl Analyzed {
    /// Analyses articles, on all cores if they are many.
    pub fn all(articles: Vec<DatedArticle>) -> Vec<Self> {
        if articles.len() < PARALLEL_BATCH {
            articles.into_iter().map(Self::new).collect()
        } else {
            articles.into_par_iter().with_min_len(PARALLEL_BATCH / 2).map(Self::new).collect()
        }
    }

    /// When it was published, or else first seen.
    pub fn date(&self) -> Timestamp {
        self.date
    }

    fn new(dated: DatedArticle) -> Self {
        let date = dated.date();
        let DatedArticle { mut article, first_seen, feeds } = dated;
        let body = article.body.take();
        article.body_html = None;
        let analyzer = Analyzer::new(article.language.as_deref());
        let mut bag = Bag::default();
        if let Some(title) = &article.title {
            bag.add(&analyzer, title, TITLE_WEIGHT);
        }
        for text in article.tags.iter().chain(article.summary.as_deref()).chain(body.as_deref()) {
            bag.add(&analyzer, text, 1.0);
        }
        let bag = bag.keep_commonest(MAX_TERMS);
        article.title = article.title.map(|title| excerpt(&title, excerpt::TITLE));
        article.summary = article.summary.map(|summary| excerpt(&summary, excerpt::SUMMARY));
        Self { article: Arc::new(article), date, arrival: date.min(first_seen), feeds, bag }
    }
}
