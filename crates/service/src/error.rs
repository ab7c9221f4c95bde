use std::fmt;

/// Why the service refused something or could not do it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The input is wrong.
    #[error("{0}")]
    Invalid(Fault),
    /// The input is past a limit.
    #[error("{0}")]
    TooLarge(Fault),
    /// The caller has used up what it may do in an hour.
    #[error("{0}")]
    OverQuota(&'static str),
    /// The key or token is missing, unknown, revoked or expired.
    #[error("{0}")]
    Unauthenticated(&'static str),
    /// The caller is known but may not do this.
    #[error("{0}")]
    Forbidden(&'static str),
    /// There is no such thing of the sort named.
    #[error("there is no such {0}")]
    NotFound(&'static str),
    /// It clashes with what is stored.
    #[error("{0}")]
    Conflict(String),
    /// [`Service::load`](crate::Service::load) has not finished, or the search index is being built.
    #[error("the server is still loading its data")]
    NotReady,
    /// The engine lacks writes that have been acknowledged.
    #[error("this node is not following the log, so its lists are out of date: see its own log")]
    Behind,
    /// A feed, or a list of feeds, cannot be had.
    #[error(transparent)]
    Feed(#[from] newsvane_feeds::Error),
    /// The store failed.
    #[error(transparent)]
    Store(newsvane_store::Error),
    /// A file to import or export is at fault.
    #[error(transparent)]
    File(#[from] newsvane_ingest::Error),
    /// An import beside a server failed after it had stored some records.
    #[error("the import was cut short, and running it again will complete it: {0}")]
    Incomplete(Box<Error>),
    /// Something that is neither the caller's fault nor the store's.
    #[error("{0}")]
    Internal(String),
}

/// The result of using the service.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What is wrong with some input, and where.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fault {
    /// The place in the batch, from 0.
    pub index: Option<usize>,
    /// The field's name, or its path if it is nested.
    pub field: Option<String>,
    /// What to do about it.
    pub message: String,
}

impl Error {
    pub(crate) fn invalid(field: &str, message: impl fmt::Display) -> Self {
        Self::Invalid(Fault { index: None, field: Some(field.into()), message: message.to_string() })
    }

    pub(crate) fn internal(cause: impl fmt::Display) -> Self {
        Self::Internal(cause.to_string())
    }

    /// Whether the database cannot be reached.
    pub fn is_outage(&self) -> bool {
        matches!(self, Self::Store(newsvane_store::Error::Unavailable(_)))
    }

    /// Whether the same request may well succeed shortly.
    pub fn is_temporary(&self) -> bool {
        self.is_outage() || matches!(self, Self::NotReady | Self::Store(newsvane_store::Error::Busy))
    }

    /// Places a fault in a batch.
    pub(crate) fn at(mut self, index: usize) -> Self {
        if let Self::Invalid(fault) | Self::TooLarge(fault) = &mut self {
            fault.index = Some(index);
        }
        self
    }
}

impl From<newsvane_store::Error> for Error {
    fn from(error: newsvane_store::Error) -> Self {
        match error {
            newsvane_store::Error::Erased => Self::Unauthenticated("the token's reader has been erased"),
            other => Self::Store(other),
        }
    }
}

impl From<newsvane_search::Error> for Error {
    fn from(error: newsvane_search::Error) -> Self {
        match error {
            newsvane_search::Error::NotReady => Self::NotReady,
            newsvane_search::Error::Store(error) => Self::Store(error),
            other => Self::internal(other),
        }
    }
}

/// Refuses `found` `things` where at most `limit` are allowed.
pub(crate) fn at_most(limit: usize, things: &str, found: usize, field: Option<&str>) -> Result<()> {
    if found <= limit {
        return Ok(());
    }
    let message = format!("the limit is {limit} {things}, and there are {found}");
    Err(Error::TooLarge(Fault { index: None, field: field.map(Into::into), message }))
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(index) = self.index {
            write!(f, "item {index}: ")?;
        }
        if let Some(field) = &self.field {
            write!(f, "{field}: ")?;
        }
        f.write_str(&self.message)
    }
}
