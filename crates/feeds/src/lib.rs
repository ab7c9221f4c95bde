//! Fetches RSS, Atom and JSON feeds, and reads them as newsvane's articles.
//!
//! Everything here comes from strangers, so [`Feed::read`] gives only plain text, sanitised HTML and
//! http(s) addresses, and a [`Fetcher`] reaches only public addresses, within limits of time and size.
//! Nothing is stored: the service decides what to poll and what to keep.
//!
//! ```
//! use newsvane_feeds::{Document, Feed};
//! use newsvane_records::Timestamp;
//!
//! let xml = "<rss><channel><item><title>Q&A</title><link>https://example.com/1</link></item></channel></rss>";
//! let feed = Feed::read(&Document::new(xml), Timestamp::now())?;
//! assert_eq!(feed.entries[0].article.title.as_deref(), Some("Q&A"));
//! # Ok::<_, newsvane_feeds::Error>(())
//! ```

mod address;
mod document;
mod error;
mod fetch;
mod html;
pub mod opml;
mod read;
#[cfg(feature = "test-site")]
pub mod test_site;
mod xml;

pub use address::{is_public, web_address};
pub use document::Document;
pub use error::Error;
pub use fetch::{AddressRule, Fetched, Fetcher, Found, Limits, Proxies, Validators, next_poll};
pub use html::{Body, full_text, sanitise};
pub use ipnetwork::IpNetwork;
pub use read::{Entry, Feed};
pub use url::Url;
