//! A log in memory, in a store's place.

use std::cell::Cell;
use std::collections::HashMap;
use std::convert::Infallible;

use newsvane_engine::{ArticleKey, Choices, Mark, Source};
use newsvane_records::{Action, DatedArticle, Event, FeedId, Id};

#[derive(Clone, Default)]
pub struct Log {
    pub articles: HashMap<ArticleKey, DatedArticle>,
    /// An event's number is its position here.
    pub events: Vec<Event>,
    pub choices: HashMap<Id, Choices>,
    /// The articles that have been asked for.
    pub lookups: Cell<usize>,
}

impl Source for Log {
    type Error = Infallible;

    fn articles(&self, keys: &[ArticleKey]) -> Result<Vec<DatedArticle>, Infallible> {
        self.lookups.set(self.lookups.get() + keys.len());
        Ok(keys.iter().filter_map(|key| self.articles.get(key)).cloned().collect())
    }

    fn histories(&self, readers: &[&Id], before: Mark, limit: usize) -> Result<Vec<Vec<Action>>, Infallible> {
        let history = |&reader: &&Id| {
            let own =
                self.events[..before as usize].iter().filter(|event| event.reader.as_ref() == Some(reader));
            let mut actions = Vec::from_iter(own.map(Action::from));
            actions.sort_by_key(|action| action.time);
            actions.split_off(actions.len().saturating_sub(limit))
        };
        Ok(readers.iter().map(history).collect())
    }

    fn choices(&self, reader: &Id) -> Result<Choices, Infallible> {
        Ok(self.choices.get(reader).cloned().unwrap_or_default())
    }

    fn readers_feeds(&self) -> Result<Vec<Vec<FeedId>>, Infallible> {
        Ok(self.choices.values().map(|choices| choices.feeds.keys().copied().collect()).collect())
    }
}

/// A log that lets something happen before each answer, as other threads would.
pub struct Interrupted<'a, F>(pub &'a Log, pub F);

impl<F: Fn()> Source for Interrupted<'_, F> {
    type Error = Infallible;

    fn articles(&self, keys: &[ArticleKey]) -> Result<Vec<DatedArticle>, Infallible> {
        self.1();
        self.0.articles(keys)
    }

    fn histories(&self, readers: &[&Id], before: Mark, limit: usize) -> Result<Vec<Vec<Action>>, Infallible> {
        self.1();
        self.0.histories(readers, before, limit)
    }

    fn choices(&self, reader: &Id) -> Result<Choices, Infallible> {
        self.0.choices(reader)
    }

    fn readers_feeds(&self) -> Result<Vec<Vec<FeedId>>, Infallible> {
        self.1();
        self.0.readers_feeds()
    }
}
