//! The stored articles that this process has had to do without. One such article costs only itself.

use std::collections::BTreeMap;

use newsvane_records::{FeedId, Id};
use parking_lot::Mutex;

/// More than this are logged, but not remembered.
const REMEMBERED: usize = 100;

/// What went wrong with an article.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// What is stored cannot be read, so the article is left out of everything.
    Unreadable,
    /// Its text could not be cut into words, so it is recommended without them.
    Unanalysable,
    /// The sentence model failed on its text, so it is recommended without a vector.
    Unembeddable,
}

/// An article that something went wrong with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FaultyArticle {
    /// Its id, which may be a private link.
    pub id: Id,
    /// The feeds that carry it.
    pub feeds: Vec<FeedId>,
    /// What went wrong.
    pub failure: Failure,
}

/// The faulty articles that have been met since the store was opened.
#[derive(Default)]
pub struct Faults(Mutex<BTreeMap<Id, FaultyArticle>>);

impl Faults {
    /// Logs a fault, unless it is known.
    pub fn note(&self, faulty: FaultyArticle) {
        let mut known = self.0.lock();
        if known.get(&faulty.id) != Some(&faulty) {
            tracing::error!(article = %faulty.id, failure = ?faulty.failure, "an article cannot be used: send it again or delete it");
            if known.len() < REMEMBERED {
                known.insert(faulty.id.clone(), faulty);
            }
        }
    }

    /// Forgets the fault of an article that has been replaced or deleted.
    pub fn clear(&self, id: &Id) {
        self.0.lock().remove(id);
    }

    /// In order of id.
    pub fn all(&self) -> Vec<FaultyArticle> {
        self.0.lock().values().cloned().collect()
    }
}
