//! Full-text search over every stored article, on [tantivy].
//!
//! A [`SearchIndex`] lives on disk and follows the store's change log, so it is the same on any database and
//! on every node. It is a cache: one that is damaged, or of another format or store, is built again. It holds
//! hashes of terms and of ids, and no text.
//!
//! `index` shares the work out among threads, `follower` decides what is to be indexed, and `segments` drives
//! tantivy, whose files `directory` and `slot` place.

mod checkpoint;
mod directory;
mod error;
mod follower;
mod index;
mod query;
mod schema;
mod segments;
mod slot;
mod tokens;

pub use error::{Error, Result};
pub use index::SearchIndex;
pub use query::is_exact;
