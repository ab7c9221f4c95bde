//! The part of a log that an engine has been told of, which stands in for a server's store.

use std::convert::Infallible;

use foldhash::HashMap;
use newsvane_engine::{ArticleKey, Choices, Mark, ReaderKey, Source};
use newsvane_records::{Action, Article, DatedArticle, Event, FeedId, Id, Timestamp};

use crate::Log;
use crate::log::ArticleNumber;

pub(crate) struct Told<'a> {
    log: &'a Log,
    /// Whether articles stay on offer past their expiry, for questions that are asked in hindsight.
    pub ignores_expiry: bool,
    articles: HashMap<ArticleKey, Arrived>,
    histories: HashMap<ReaderKey, Vec<Action>>,
    /// The server's log clock, by which articles arrive, is the first of these that has a time.
    latest_event: Option<Timestamp>,
    latest_article: Option<Timestamp>,
}

#[derive(Clone, Copy)]
struct Arrived {
    number: ArticleNumber,
    date: Timestamp,
    first_seen: Timestamp,
}

impl<'a> Told<'a> {
    pub fn new(log: &'a Log) -> Self {
        Self {
            log,
            ignores_expiry: false,
            articles: HashMap::default(),
            histories: HashMap::default(),
            latest_event: None,
            latest_article: None,
        }
    }

    /// Stores a batch of articles with their dates, and gives them as a store would.
    pub fn add_articles(&mut self, batch: &[(ArticleNumber, Timestamp)]) -> Vec<DatedArticle> {
        let now = self.latest_event.or(self.latest_article);
        let add = |&(number, date): &(ArticleNumber, Timestamp)| {
            let arrived = Arrived { number, date, first_seen: now.unwrap_or(date) };
            self.articles.insert(self.log.article(number).id.fingerprint(), arrived);
            self.latest_article = self.latest_article.max(Some(date));
            self.dated(arrived)
        };
        batch.iter().map(add).collect()
    }

    /// Stores events that are in time order.
    pub fn add_events(&mut self, events: &[Event]) {
        for event in events {
            self.latest_event = self.latest_event.max(Some(event.time));
            if let Some(reader) = &event.reader {
                self.histories.entry(reader.fingerprint()).or_default().push(event.into());
            }
        }
    }

    fn dated(&self, Arrived { number, date, first_seen }: Arrived) -> DatedArticle {
        let mut article = Article { published: Some(date), ..self.log.article(number).clone() };
        article.expires.take_if(|_| self.ignores_expiry);
        DatedArticle::new(article, first_seen)
    }
}

impl Source for Told<'_> {
    type Error = Infallible;

    fn articles(&self, keys: &[ArticleKey]) -> Result<Vec<DatedArticle>, Infallible> {
        Ok(keys.iter().filter_map(|key| self.articles.get(key)).map(|&arrived| self.dated(arrived)).collect())
    }

    /// Events are stored only once the engine has taken them in, so all are from before any mark.
    fn histories(&self, readers: &[&Id], _: Mark, limit: usize) -> Result<Vec<Vec<Action>>, Infallible> {
        let latest = |reader: &&Id| {
            let all = self.histories.get(&reader.fingerprint()).map_or(&[][..], Vec::as_slice);
            all[all.len().saturating_sub(limit)..].to_vec()
        };
        Ok(readers.iter().map(latest).collect())
    }

    fn choices(&self, _: &Id) -> Result<Choices, Infallible> {
        Ok(Choices::default())
    }

    fn readers_feeds(&self) -> Result<Vec<Vec<FeedId>>, Infallible> {
        Ok(Vec::new())
    }
}
