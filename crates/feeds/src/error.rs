use serde::{Deserialize, Serialize};

/// Why a feed, a page or a list of feeds could not be had.
///
/// No message quotes an address, which may hold a token.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(tag = "cause", content = "detail", rename_all = "snake_case")]
pub enum Error {
    /// The address is malformed, or not of the web.
    #[error("that is not an http or https address")]
    NotAnAddress,
    /// The address rule forbids the host.
    #[error(
        "the host is on a private network, which is refused unless feeds.allowed_ranges has it or feeds.allow_private_addresses is set"
    )]
    PrivateAddress,
    /// The name is unknown, or the connection failed.
    #[error("the server could not be reached: {0}")]
    Unreachable(String),
    /// The limit of this many seconds has passed.
    #[error("the server did not finish answering within {0} seconds")]
    TimedOut(u64),
    /// The limit of this many bytes was passed.
    #[error("the document is larger than the limit of {0} bytes")]
    TooLarge(u64),
    /// The feed has more entries than this.
    #[error("the feed has more than the limit of {0} entries")]
    TooManyEntries(usize),
    /// Its entries would take many times the memory that its text does.
    #[error("the feed's entries are out of all proportion to its length")]
    OutOfProportion,
    /// This many entries were too large to store. The others were taken.
    #[error("entries left out for being past limits.article_bytes: {0}")]
    EntriesLeftOut(usize),
    /// This many entries were not taken, as none of the feed's followers has room for them.
    #[error("entries put off, as their reader is at feeds.daily_entries or feeds.stored_megabytes: {0}")]
    NoRoom(usize),
    /// There is nothing but white space.
    #[error("the document is empty")]
    Empty,
    /// There were too many redirects, or one led off the web.
    #[error("the server's redirects lead to no document")]
    Redirects,
    /// The server refused or failed.
    #[error("the server answered with HTTP status {status}")]
    Status {
        /// The status code.
        status: u16,
        /// The `Retry-After` header, as it was sent.
        retry_after: Option<String>,
    },
    /// The document names this encoding.
    #[error("the encoding {0:?} is not known")]
    UnknownEncoding(String),
    /// The bytes are not in this encoding.
    #[error("the text is not valid {0}: it is damaged, or does not declare its true encoding")]
    WrongEncoding(String),
    /// The XML or JSON is past repair.
    #[error("line {line}: {problem}")]
    Malformed {
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        problem: String,
    },
    /// The document is something else, such as a web page.
    #[error("this is not an RSS, Atom or JSON feed")]
    NotAFeed,
    /// The address is of a site that offers no feed.
    #[error("this is not a feed, nor a page that links to one")]
    NoFeedFound,
    /// The document is something else, such as a feed.
    #[error("this is not an OPML list of feeds")]
    NotOpml,
    /// Fetching or reading it panicked.
    #[error("newsvane failed on this feed, which is a bug: see the server's log")]
    Bug,
}
