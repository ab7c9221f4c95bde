//! From a document to articles. Each syntax fills in drafts, and `draft.rs` holds the rules for all.

mod date;
mod draft;
mod json;
mod syndication;

use newsvane_records::{Article, Timestamp};
use url::Url;

use crate::address::as_base;
use crate::{Document, Error};

/// What a feed held when it was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Feed {
    /// Its name, or else its site's, which is its articles' source.
    pub title: Option<String>,
    /// The site that it belongs to.
    pub site: Option<Url>,
    /// Its entries in its own order, each with a different id.
    pub entries: Vec<Entry>,
}

/// An entry of a feed.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The feed's own name for it, which outlasts a change of its link. No other entry has the same.
    pub guid: Option<String>,
    /// Its id is its link, or its GUID where it has no link of its own.
    pub article: Article,
}

impl Feed {
    /// Reads RSS, Atom or JSON Feed. An entry that is dated after `arrival` dates from then.
    pub fn read(document: &Document, arrival: Timestamp) -> Result<Self, Error> {
        let (text, base) = (document.text()?, document.address.as_ref().map(as_base));
        let is_json = text.trim_start().starts_with('{');
        let channel = if is_json { json::read(&text, base) } else { syndication::read(&text, base) };
        Ok(channel?.finish(arrival))
    }
}
