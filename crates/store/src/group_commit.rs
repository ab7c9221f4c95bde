use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use crate::{Error, Result};

type Outcome<R> = Arc<OnceLock<Result<R>>>;

/// Lets one thread commit the work of all those that are waiting, so they share a flush to disk.
pub struct GroupCommit<T, R> {
    waiting: Mutex<Vec<(T, Outcome<R>)>>,
    leader: Mutex<()>,
}

impl<T, R> Default for GroupCommit<T, R> {
    fn default() -> Self {
        Self { waiting: Mutex::default(), leader: Mutex::default() }
    }
}

impl<T, R: Clone> GroupCommit<T, R> {
    /// `commit` takes a group of items and gives a result for each. Any waiting thread's may be the one used.
    pub fn submit(&self, item: T, commit: impl FnOnce(&[T]) -> Result<Vec<R>>) -> Result<R> {
        let outcome = Outcome::default();
        self.waiting.lock().push((item, outcome.clone()));
        let _leader = self.leader.lock();
        if outcome.get().is_none() {
            let (items, outcomes): (Vec<_>, Vec<_>) = self.waiting.lock().drain(..).unzip();
            let results = commit(&items);
            for (k, outcome) in outcomes.iter().enumerate() {
                outcome.get_or_init(|| results.as_ref().map(|all| all[k].clone()).map_err(Error::clone));
            }
        }
        outcome.get().cloned().unwrap_or_else(|| Err(Error::Failed("a shared commit was abandoned".into())))
    }
}
