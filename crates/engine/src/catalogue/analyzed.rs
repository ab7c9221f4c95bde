use newsvane_records::DatedArticle;
use newsvane_text::{Analyzer, Bag};
use rayon::prelude::*;

/// A headline says more about an article than a sentence of its body does.
const TITLE_WEIGHT: f32 = 2.0;
/// Bounds what one article costs in memory, however long it is.
const MAX_TERMS: usize = 192;

/// An article whose text has been cut into words. That is the slow part of taking one in, and it needs no engine.
#[derive(Debug)]
pub struct Analyzed {
    pub(super) dated: DatedArticle,
    pub(super) bag: Bag,
}

impl Analyzed {
    /// Analyses articles on all cores.
    pub fn all(articles: Vec<DatedArticle>) -> Vec<Self> {
        articles.into_par_iter().with_min_len(8).map(Self::new).collect()
    }

    fn new(mut dated: DatedArticle) -> Self {
        let body = dated.article.body.take();
        dated.article.body_html = None;
        let article = &dated.article;
        let analyzer = Analyzer::new(article.language.as_deref());
        let mut bag = Bag::default();
        if let Some(title) = &article.title {
            bag.add(&analyzer, title, TITLE_WEIGHT);
        }
        for text in article.tags.iter().chain(&article.summary).chain(&body) {
            bag.add(&analyzer, text, 1.0);
        }
        Self { dated, bag: bag.keep_commonest(MAX_TERMS) }
    }

    /// When the article came into the world, as far as can be told. An embargo may lie in the future; this does not.
    pub(crate) fn arrival(&self) -> newsvane_records::Timestamp {
        self.dated.date().min(self.dated.first_seen)
    }
}
