use askama::Template;
use serde::Deserialize;

use super::figures::Count;
use super::words::Words;

const ROWS: usize = 50;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    page: usize,
}

/// Links to the other pages of a long table.
#[derive(Template)]
#[template(path = "console/pager.html")]
pub struct Pager {
    t: Words,
    page: usize,
    pages: usize,
}

impl Wanted {
    /// The rows of this page or, if the table has shrunk, of the last.
    pub fn of<T>(self, rows: Vec<T>, t: Words) -> (Vec<T>, Pager) {
        let pages = rows.len().div_ceil(ROWS).max(1);
        let page = self.page.clamp(1, pages);
        (rows.into_iter().skip((page - 1) * ROWS).take(ROWS).collect(), Pager { t, page, pages })
    }
}

impl askama::filters::HtmlSafe for Pager {}
