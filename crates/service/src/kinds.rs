//! The kinds of choice that the service stores. These names are in exported logs.

/// Kinds that start so belong to a reader, whose id is the key.
pub const OF_READER: &str = "reader.";
/// Kinds that start so grant access, and are exported and imported only on request.
pub const OF_ACCESS: &str = "access.";

pub const PREFERENCES: &str = "reader.preferences";
pub const CURATION: &str = "article.curation";
pub const DELETION: &str = "article.deletion";
pub const EXPERIMENT: &str = "experiment";
pub const KEY: &str = "access.key";
pub const SECRET: &str = "access.secret";
