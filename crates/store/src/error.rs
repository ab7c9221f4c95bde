use std::io;

/// Why the store could not do something. A write that fails has changed nothing, unless it says otherwise.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// There is no room to write.
    #[error("the disk is full: free some space and try again")]
    Full,
    /// Something else held the store for too long.
    #[error("the store is busy with other work, such as an import or a backup: try again when that is done")]
    Busy,
    /// The database cannot be reached. A write that was cut off as it committed may have been stored, whole.
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    /// A write came with a [`Pass`](crate::Pass) that is void.
    #[error("the reader has been erased")]
    Erased,
    /// There is no store to open.
    #[error("there is no store in {0}: check --data")]
    Missing(String),
    /// There is a store where a new one was to go.
    #[error("{0} already holds a store: choose an empty folder")]
    Occupied(String),
    /// A store in a folder has a server already.
    #[error("another newsvane is serving {0}: stop it first, or use PostgreSQL to run several")]
    Served(String),
    /// A later version of the program has migrated the store.
    #[error("the store has format {found}, and this newsvane knows formats up to {known}: upgrade it")]
    Newer {
        /// The store's format.
        found: usize,
        /// The latest format that this program knows.
        known: usize,
    },
    /// What was read is not what was written.
    #[error("stored data is damaged: {0}")]
    Damaged(String),
    /// Any other failure of the database or the file system.
    #[error("the store failed: {0}")]
    Failed(String),
}

/// The result of using the store.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        // One of ours may have come through a stream.
        error.downcast().unwrap_or_else(|error| match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::Full,
            _ => Self::Failed(error.to_string()),
        })
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}
