//! The engine's only way to what it does not hold.

use newsvane_records::{Action, DatedArticle, FeedId, Id};

use crate::{ArticleKey, Choices};

/// Events are numbered as they are stored. A mark parts those that an engine has taken in from those to come.
pub type Mark = i64;

/// The log, as far as the engine looks things up in it: a store when serving, and a file's records in evaluation.
///
/// Each answer must be of a moment no earlier than the question, or the engine could cache what it has
/// just been told to drop.
pub trait Source {
    /// Why there is no answer. One that may not block can refuse every question, and be asked again elsewhere.
    type Error;

    /// Those of these articles that exist.
    fn articles(&self, keys: &[ArticleKey]) -> Result<Vec<DatedArticle>, Self::Error>;

    /// For each reader, their latest `limit` actions from before the mark, oldest first.
    fn histories(&self, readers: &[&Id], before: Mark, limit: usize)
    -> Result<Vec<Vec<Action>>, Self::Error>;

    /// What a reader has chosen.
    fn choices(&self, reader: &Id) -> Result<Choices, Self::Error>;

    /// The feeds of each reader who follows any.
    fn readers_feeds(&self) -> Result<Vec<Vec<FeedId>>, Self::Error>;
}
