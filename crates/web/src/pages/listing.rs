//! The plain column of stories that several pages are.

use askama::Template;
use newsvane_service::Shelf;

use crate::address::with_query;
use crate::failure::Reply;
use crate::layout::Page;
use crate::story::Story;
use crate::words::Words;

#[derive(Template)]
#[template(path = "listing.html")]
pub struct Listing<'a> {
    pub t: Words,
    pub heading: &'a str,
    pub about: &'a str,
    /// What goes between the heading and the stories.
    pub controls: Option<&'a dyn std::fmt::Display>,
    pub stories: Vec<Story<'a>>,
    pub if_empty: &'a str,
    pub next: Option<String>,
}

impl Listing<'_> {
    pub fn page(&self) -> Reply {
        Ok(Page::new(self.heading, self)?.for_reader())
    }
}

/// The address of a shelf's next page.
pub fn after(shelf: &Shelf, path: &str, query: &[(&str, &str)]) -> Option<String> {
    let from = shelf.next?.to_string();
    Some(with_query(path, &[query, &[("from", &from)]].concat()))
}
