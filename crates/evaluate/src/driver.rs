//! An engine that is fed from a log.

use newsvane_engine::{Analyzed, Answers, Engine, Learning, List, Mark, Method, Pace, Settings, Writer};
use newsvane_records::{Event, Id, Timestamp};

use crate::Log;
use crate::log::ArticleNumber;
use crate::told::Told;

/// The most articles that are put at once, as over HTTP.
const ARTICLE_BATCH: usize = 1000;

/// Writes to an engine as a server does. The engine loads readers and articles by its own code, as it does there.
pub(crate) struct Driver<'a> {
    pub engine: Engine,
    pub told: Told<'a>,
    log: &'a Log,
    /// The date of each article that has been revealed.
    dates: Vec<Option<Timestamp>>,
    /// Revealed, but not yet put.
    waiting: Vec<(ArticleNumber, Timestamp)>,
}

impl<'a> Driver<'a> {
    pub fn new(log: &'a Log, settings: &Settings, methods: &[Method]) -> Self {
        let engine = Engine::new(settings.clone());
        let driver = Self {
            engine,
            told: Told::new(log),
            log,
            dates: vec![None; log.articles.len()],
            waiting: Vec::new(),
        };
        driver.writer().set_learning(Learning::for_methods(methods));
        driver
    }

    pub fn writer(&self) -> Writer<'_, Told<'a>> {
        self.engine.write(&self.told, Pace::InStep)
    }

    pub fn answers(&self) -> Answers<'_, Told<'a>> {
        self.engine.answers(self.engine.main(), &self.told)
    }

    /// Makes an article known, unless it is already. One that is read before its date dates from `now`.
    pub fn reveal(&mut self, article: ArticleNumber, now: Timestamp) {
        self.dates[article as usize].get_or_insert_with(|| {
            let date = self.log.article(article).published.map_or(now, |published| published.min(now));
            self.waiting.push((article, date));
            date
        });
    }

    pub fn date(&self, article: ArticleNumber) -> Option<Timestamp> {
        self.dates[article as usize]
    }

    /// Puts the articles that were revealed since the last time, and fits whatever falls due.
    pub fn put_revealed(&mut self) {
        for batch in std::mem::take(&mut self.waiting).chunks(ARTICLE_BATCH) {
            let articles = Analyzed::all(self.told.add_articles(batch));
            let Ok(()) = self.writer().put_articles(articles);
        }
    }

    /// Applies events, and fits whatever falls due.
    pub fn tell(&mut self, events: &[Event]) {
        let Ok(_) = self.writer().apply(events, Mark::default());
        self.told.add_events(events);
    }

    /// Adds events to one reader's past, and leaves the crowd as it is.
    pub fn tell_in_private(&mut self, reader: &Id, events: &[Event]) {
        if !events.is_empty() {
            self.told.add_events(events);
            self.writer().outdate_history(reader.fingerprint());
        }
    }

    /// The articles of one of the engine's lists, best first.
    pub fn articles_of(&self, list: &List) -> Vec<ArticleNumber> {
        list.items.iter().filter_map(|item| self.log.number_of(&item.id)).collect()
    }
}
