//! What a database has to supply for embeddings.

use std::ops::Range;

use super::Space;
use crate::Result;
use crate::tables::Number;

/// A computed vector as it is stored.
pub struct EmbeddingRow {
    pub article: Number,
    /// Of the model and the text.
    pub digest: i64,
    pub numbers: Vec<u8>,
}

/// A stored vector is *usable* if every article has been listed, and its own is not in the backlog.
pub trait EmbeddingTables {
    fn space(&self) -> Result<Space>;
    fn set_space(&self, model: Option<&str>, listed_from: Option<Number>) -> Result<()>;

    /// Notes the length of each article's supplied vector, or that it has none. The articles are distinct.
    fn set_supplied(&self, lengths: &[(Number, Option<i64>)]) -> Result<()>;
    /// The lowest numbers of the articles that have a supplied vector.
    fn supplied(&self, limit: i64) -> Result<Vec<Number>>;
    fn count_supplied(&self) -> Result<i64>;

    /// A number above every article's.
    fn next_article(&self) -> Result<Number>;
    /// Adds to the backlog those of these articles that are stored and have no supplied vector.
    fn add_to_backlog(&self, articles: &[Number]) -> Result<()>;
    /// The same for a range.
    fn list_in_backlog(&self, articles: Range<Number>) -> Result<()>;
    /// The latest entry first.
    fn backlog(&self, limit: i64) -> Result<Vec<Number>>;
    fn count_backlog(&self) -> Result<i64>;

    /// Deletes these articles' computed vectors, and their places in the backlog.
    fn delete_embeddings(&self, articles: &[Number]) -> Result<()>;
    fn insert_embeddings(&self, rows: &[EmbeddingRow]) -> Result<()>;
    /// For each digest, the numbers of any row that has it.
    fn embeddings_by_digest(&self, digests: &[i64]) -> Result<Vec<Option<Vec<u8>>>>;
    /// The fingerprint and the numbers of each of these articles whose vector is usable, in order.
    fn usable_embeddings(&self, articles: &[Number]) -> Result<Vec<(i64, Vec<u8>)>>;
    fn count_usable_embeddings(&self) -> Result<i64>;
}

/// The query that [`space`] reads.
pub const SELECT_SPACE: &str =
    "SELECT model, listed_from, (SELECT length FROM supplied_embeddings ORDER BY article LIMIT 1) FROM store";

pub fn space(model: Option<String>, listed_from: Option<Number>, length: Option<i64>) -> Space {
    Space { model, listed_from, supplied_length: length.map(|length| length as usize) }
}
