use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{FeedError, Result};

/// Makes a panic the feed's own error. Feeds come from strangers, and pass through several parsers.
pub(super) fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    // The work shares nothing but the store, which rolls back.
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(FeedError::Bug.into()))
}
