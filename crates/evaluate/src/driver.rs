//! An engine that is fed from a log.

use newsvane_engine::{Engine, List, Method, Settings};
use newsvane_records::{Article, DatedArticle, Event, Timestamp};

use crate::Log;
use crate::log::ArticleNumber;

/// The most articles that are put at once, as over HTTP.
const ARTICLE_BATCH: usize = 1000;

/// Does for an engine what the server and its store do, with a log in the store's place.
pub(crate) struct Driver<'a> {
    pub engine: Engine,
    /// Whether articles stay on offer past their expiry, for questions that are asked in hindsight.
    pub ignores_expiry: bool,
    log: &'a Log,
    /// The date of each article that has been revealed.
    dates: Vec<Option<Timestamp>>,
    /// Revealed, but not yet put.
    waiting: Vec<ArticleNumber>,
    /// The server's log clock, by which articles arrive, is the first of these that has a time.
    latest_event: Option<Timestamp>,
    latest_article: Option<Timestamp>,
}

impl<'a> Driver<'a> {
    pub fn new(log: &'a Log, settings: &Settings, methods: &[Method]) -> Self {
        let mut engine = Engine::new(settings.clone());
        engine.fit_only_for(methods);
        Self {
            engine,
            ignores_expiry: false,
            log,
            dates: vec![None; log.articles.len()],
            waiting: Vec::new(),
            latest_event: None,
            latest_article: None,
        }
    }

    /// Makes an article known, unless it is already. One that is read before its date dates from `now`.
    pub fn reveal(&mut self, article: ArticleNumber, now: Timestamp) {
        self.dates[article as usize].get_or_insert_with(|| {
            self.waiting.push(article);
            self.log.article(article).published.map_or(now, |published| published.min(now))
        });
    }

    pub fn date(&self, article: ArticleNumber) -> Option<Timestamp> {
        self.dates[article as usize]
    }

    /// Puts the articles that were revealed since the last time, and fits whatever falls due.
    pub fn put_revealed(&mut self) {
        for batch in std::mem::take(&mut self.waiting).chunks(ARTICLE_BATCH) {
            self.put(batch);
            self.latest_article =
                batch.iter().map(|&article| self.date(article)).fold(self.latest_article, Ord::max);
            self.engine.fit_due();
        }
    }

    /// Puts again those of `articles` that have left the engine's bounded memory.
    pub fn restore(&mut self, articles: impl IntoIterator<Item = ArticleNumber>) {
        let lacks = |&article: &ArticleNumber| self.engine.lacks_article(&self.log.article(article).id);
        let mut lacking: Vec<_> = articles.into_iter().filter(lacks).collect();
        lacking.sort_unstable();
        lacking.dedup();
        self.put(&lacking);
    }

    fn put(&mut self, articles: &[ArticleNumber]) {
        if !articles.is_empty() {
            let dated = articles.iter().filter_map(|&number| {
                let date = self.date(number)?;
                let mut article = Article { published: Some(date), ..self.log.article(number).clone() };
                article.expires.take_if(|_| self.ignores_expiry);
                Some(DatedArticle {
                    article,
                    first_seen: self.latest_event.or(self.latest_article).unwrap_or(date),
                    feeds: Vec::new(),
                })
            });
            self.engine.put_articles(dated.collect());
        }
    }

    /// Applies events, and fits whatever falls due.
    pub fn tell(&mut self, events: &[Event]) {
        if let Some(last) = events.last() {
            self.latest_event = self.latest_event.max(Some(last.time));
            self.engine.apply_in_step(events);
        }
    }

    /// The articles of one of the engine's lists, best first.
    pub fn articles_of(&self, list: &List) -> Vec<ArticleNumber> {
        list.items.iter().filter_map(|item| self.log.number_of(&item.id)).collect()
    }
}
