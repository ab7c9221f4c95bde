use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use newsvane_records::{Article, DatedArticle, FeedId, Id, Timestamp};
use newsvane_text::{Analyzer, Bag};
use rayon::prelude::*;

use crate::excerpt::{self, excerpt};
use crate::meaning::Meaning;

/// A headline says more about an article than a sentence of its body does.
const TITLE_WEIGHT: f32 = 2.0;
/// Bounds what one article costs in memory, however long it is.
const MAX_TERMS: usize = 192;
/// Fewer articles than this are not worth waiting for another thread.
const PARALLEL_BATCH: usize = 16;

/// An article whose text has been cut into words. That is the slow part of taking one in, and it needs no engine.
#[derive(Debug)]
pub struct Analyzed {
    /// Without its body or its embedding, and with no more of its title and summary than lists carry.
    pub(crate) article: Arc<Article>,
    pub(crate) date: Timestamp,
    /// When it came into the world, as far as can be told. An embargo may lie in the future; this does not.
    pub(crate) arrival: Timestamp,
    pub(crate) feeds: Vec<FeedId>,
    pub(crate) bag: Bag,
    pub(crate) meaning: Option<Arc<Meaning>>,
    has_failed: bool,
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

    /// The article's id.
    pub fn id(&self) -> &Id {
        &self.article.id
    }

    /// The feeds that carry it.
    pub fn feeds(&self) -> &[FeedId] {
        &self.feeds
    }

    /// Whether analysis panicked, so that it has no words.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    fn new(dated: DatedArticle) -> Self {
        Self::by(words_of, dated)
    }

    fn by(analyse: fn(&Article) -> Bag, dated: DatedArticle) -> Self {
        let date = dated.date();
        let DatedArticle { mut article, first_seen, feeds, computed } = dated;
        let meaning = article
            .embedding
            .take()
            .or(computed)
            .and_then(|embedding| Meaning::new(&embedding))
            .map(Arc::new);
        // Stemmers and segmenters are other people's code, run on anybody's text.
        let bag = panic::catch_unwind(AssertUnwindSafe(|| analyse(&article)));
        let (has_failed, bag) = (bag.is_err(), bag.unwrap_or_default());
        (article.body, article.body_html) = (None, None);
        article.title = article.title.map(|title| excerpt(&title, excerpt::TITLE));
        article.summary = article.summary.map(|summary| excerpt(&summary, excerpt::SUMMARY));
        Self {
            article: Arc::new(article),
            date,
            arrival: date.min(first_seen),
            feeds,
            bag,
            meaning,
            has_failed,
        }
    }
}

fn words_of(article: &Article) -> Bag {
    let analyzer = Analyzer::new(article.language.as_deref());
    let mut bag = Bag::default();
    if let Some(title) = &article.title {
        bag.add(&analyzer, title, TITLE_WEIGHT);
    }
    for text in article.tags.iter().chain(article.summary.as_deref()).chain(article.body.as_deref()) {
        bag.add(&analyzer, text, 1.0);
    }
    bag.keep_commonest(MAX_TERMS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_costs_an_article_its_words_and_no_more() {
        let article = Article { title: Some("Ferry fares rise".into()), ..Article::new(1.into()) };
        let dated = DatedArticle::new(article, Timestamp::MIN);
        let [sound, failed] = [Analyzed::new(dated.clone()), Analyzed::by(|_| panic!("a bug"), dated)];
        assert_eq!([sound.has_failed(), failed.has_failed()], [false, true]);
        assert_eq!([&sound, &failed].map(|analyzed| analyzed.bag.counts().iter().count()), [3, 0]);
        assert_eq!(sound.article, failed.article);
    }
}
