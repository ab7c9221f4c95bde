/// Why a search, or work on the index, failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The index is being built, or is far behind the store.
    #[error("the articles are still being indexed")]
    NotReady,
    /// The store failed.
    #[error(transparent)]
    Store(#[from] newsvane_store::Error),
    /// The index's folder cannot be used.
    #[error("cannot keep the search index in {}: {cause}", folder.display())]
    Folder {
        /// That folder.
        folder: std::path::PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The index cannot be read or written.
    #[error("the search index failed: {0}")]
    Index(#[from] tantivy::TantivyError),
}

/// The result of using the index.
pub type Result<T, E = Error> = std::result::Result<T, E>;
