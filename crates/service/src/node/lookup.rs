//! How an engine looks things up in the store.

use newsvane_engine::{ArticleKey, Choices, Mark, Source};
use newsvane_records::{Action, DatedArticle, FeedId, Id, Preferences};
use newsvane_store::{EventMark, Store, View};

use super::Model;
use crate::access::invited;
use crate::readers::preferences;
use crate::{Clock, Error, Result};

pub(crate) struct Lookup<'a> {
    reach: Reach<'a>,
    clock: Clock,
    /// What gives readers' subjects their vectors. The writer has none, as no write may wait for it.
    model: Option<&'a Model>,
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

impl<'a> Lookup<'a> {
    pub(super) fn new(reach: Reach<'a>, clock: Clock) -> Self {
        Self { reach, clock, model: None }
    }

    pub(super) fn with_model(self, model: Option<&'a Model>) -> Self {
        Self { model, ..self }
    }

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
        let (choices, model) = self.read(|view| {
            let choices = Choices {
                embeddings: Vec::new(),
                preferences: preferences::stored(view, reader)?,
                feeds: view.subscriptions(Some(reader))?,
                is_private: invited::is_invited(view, reader)?,
            };
            let Preferences { followed, muted, .. } = &choices.preferences;
            match self.model.filter(|_| !followed.is_empty() || !muted.is_empty()) {
                Some(model) if model.is_in_use(view)? => Ok((choices, Some(model))),
                _ => Ok((choices, None)),
            }
        })?;
        let embeddings = model.map(|model| model.embed_subjects(&choices.preferences));
        Ok(Choices { embeddings: embeddings.unwrap_or_default(), ..choices })
    }

    fn readers_feeds(&self) -> Result<Vec<Vec<FeedId>>> {
        self.read(|view| Ok(view.readers_feeds()?))
    }
}
