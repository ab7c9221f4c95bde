//! The kinds of choice that the service stores. These names are in exported logs.

/// Kinds that start so belong to a reader, whose id is the key.
pub const OF_READER: &str = "reader.";
/// Kinds that start so grant access, and are exported and imported only on request.
pub const OF_ACCESS: &str = "access.";

/// Subscriptions are choices only in a log. The store has a table for them.
pub const FEEDS: &str = "reader.feeds";
pub const SITE_FEEDS: &str = "site.feeds";

pub const PREFERENCES: &str = "reader.preferences";
pub const SAVED: &str = "reader.saved";
pub const ATOM: &str = "reader.atom";
pub const INVITED: &str = "reader.invited";
pub const CURATION: &str = "article.curation";
pub const DELETION: &str = "article.deletion";
pub const EXPERIMENT: &str = "experiment";
pub const KEY: &str = "access.key";
pub const SECRET: &str = "access.secret";
/// Erasures too are choices only in a log.
pub const ERASURE: &str = "access.erasure";
pub const SIGN_OUT: &str = "access.sign_out";
pub const LATEST_SIGN_OUT: &str = "access.latest_sign_out";
