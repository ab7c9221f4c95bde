//! How an engine looks things up in the store.

use newsvane_engine::{ArticleKey, Choices, Mark, Source};
use newsvane_records::{Action, DatedArticle, FeedId, Id};
use newsvane_store::{EventMark, Store, View};

use crate::access::invited;
use crate::readers::preferences;
use crate::{Clock, Error, Result};

pub(crate) struct Lookup<'a> {
    pub(super) reach: Reach<'a>,
    pub(super) clock: Clock,
}

#[derive(Clone, Copy)]
pub(super) enum Reach<'a> {
    /// The store as it is at each question.
    Store(&'a Store),
    /// One moment of it, for the writer, which hears of every later change.
    View(&'a View),
    /// Nothing, for a thread that must not block or a store that is away.
    Memory,
}

impl Lookup<'_> {
    fn read<T>(&self, read: impl FnOnce(&View) -> Result<T>) -> Result<T> {
        match self.reach {
            Reach::Store(store) => read(&store.read()?),
            Reach::View(view) => read(view),
            Reach::Memory => Err(newsvane_store::Error::Busy.into()),
        }
    }
}

impl Source for Lookup<'_> {
    type Error = Error;

    fn articles(&self, keys: &[ArticleKey]) -> Result<Vec<DatedArticle>> {
        self.read(|view| Ok(view.articles_by_key(keys)?))
    }

    fn histories(&self, readers: &[&Id], before: Mark, limit: usize) -> Result<Vec<Vec<Action>>> {
        let mut histories = self.read(|view| Ok(view.histories(readers, EventMark(before), limit)?))?;
        self.clock.keep_to_the_past(histories.iter_mut().flatten().map(|action| &mut action.time));
        Ok(histories)
    }

    fn choices(&self, reader: &Id) -> Result<Choices> {
        self.read(|view| {
            Ok(Choices {
                embeddings: Vec::new(),
                preferences: preferences::stored(view, reader)?,
                feeds: view.subscriptions(Some(reader))?,
                is_private: invited::is_invited(view, reader)?,
            })
        })
    }

    fn readers_feeds(&self) -> Result<Vec<Vec<FeedId>>> {
        self.read(|view| Ok(view.readers_feeds()?))
    }
}
