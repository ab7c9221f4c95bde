use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use crate::PostgresUrl;

/// Where a store is. It never shows a password.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    /// SQLite, in a folder of its own.
    Folder(PathBuf),
    /// PostgreSQL.
    Postgres(PostgresUrl),
}

impl FromStr for Location {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // Otherwise a mistyped URL would become a folder that is named after its password.
        let signs = ["://", "postgres:", "postgresql:", "password="];
        if text.is_empty() || signs.iter().any(|sign| text.contains(sign)) {
            text.parse().map(Self::Postgres)
        } else {
            Ok(Self::Folder(text.into()))
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(folder) => folder.display().fmt(f),
            Self::Postgres(url) => url.fmt(f),
        }
    }
}
