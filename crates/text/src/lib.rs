//! Text to terms and TF-IDF vectors, for Chinese, English and other languages.
//!
//! [`Analyzer`] turns text into words, a [`Bag`] counts them, and a [`Vocabulary`] weighs the counts
//! into a [`Vector`].

mod analyzer;
mod bag;
mod chinese;
mod language;
#[cfg(test)]
mod properties;
mod search;
mod stems;
mod term;
mod vector;
mod vocabulary;

pub use analyzer::{Analyzer, Word};
pub use bag::{Bag, Counts};
pub use search::{SearchTerm, search_terms};
pub use term::Term;
pub use vector::Vector;
pub use vocabulary::Vocabulary;

/// A hash map whose clones share all that neither has changed.
pub type SharedMap<K, V> =
    imbl::GenericHashMap<K, V, foldhash::quality::RandomState, imbl::shared_ptr::DefaultSharedPtr>;
