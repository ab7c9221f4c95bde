//! What a file may hold. Input past a limit is refused as soon as the limit is reached.

/// The longest line, table row or story, in bytes.
pub const RECORD_BYTES: usize = 16 << 20;

/// The longest JSON record by default, in bytes. A reader's preferences can come to 39 MB once escaped.
pub const JSON_BYTES: usize = 64 << 20;

/// The largest feed or OPML file, in bytes.
pub const FEED_BYTES: usize = 128 << 20;

/// The deepest nesting of JSON arrays and objects within a record.
pub const NESTING: usize = 128;

/// The most columns in a table, or fields in a JSON record.
pub const COLUMNS: usize = 16_384;

/// The lines at the top of a table among which its header is sought.
pub const HEADER_LINES: usize = 30;

/// How many times its own size a compressed file may grow to, beyond [`FREE_EXPANSION_BYTES`].
pub const EXPANSION: u64 = 200;

/// The size that any compressed file may grow to, however small it is.
pub const FREE_EXPANSION_BYTES: u64 = 32 << 20;
