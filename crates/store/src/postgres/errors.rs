//! The driver's errors, as the store's.

use std::error::Error as _;
use std::io;

use tokio_postgres::error::SqlState;

use crate::Error;

impl From<tokio_postgres::Error> for Error {
    fn from(error: tokio_postgres::Error) -> Self {
        let is_network = error.is_closed() || error.source().is_some_and(|cause| cause.is::<io::Error>());
        match error.code() {
            Some(&SqlState::DISK_FULL) => Self::Full,
            Some(&SqlState::LOCK_NOT_AVAILABLE | &SqlState::QUERY_CANCELED) => Self::Busy,
            Some(&SqlState::DATA_CORRUPTED | &SqlState::INDEX_CORRUPTED) => Self::Damaged(describe(&error)),
            Some(code) if ends_the_session(code) => Self::Unavailable(describe(&error)),
            None if is_network => Self::Unavailable(describe(&error)),
            _ => Self::Failed(describe(&error)),
        }
    }
}

/// Class 08 is a broken connection, and 57 a server that is stopping or starting.
fn ends_the_session(code: &SqlState) -> bool {
    code.code().starts_with("08")
        || code.code().starts_with("57")
        || [SqlState::READ_ONLY_SQL_TRANSACTION, SqlState::IDLE_IN_TRANSACTION_SESSION_TIMEOUT].contains(code)
}

/// Leaves out the server's details, which can quote a row and so a reader's id.
pub fn describe(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(refusal), _) => refusal.message().into(),
        (None, Some(cause)) => format!("{error}: {cause}"),
        (None, None) => error.to_string(),
    }
}
