use dom_smoothie::{Config, Readability};
use url::Url;

use super::Body;
use super::cost::{Parsing, is_affordable};
use crate::Document;
use crate::address::as_base;

/// The most elements in a page that is searched for its article.
const ELEMENTS: usize = 50_000;

/// The article in a web page, without the menus around it, if one can be found.
pub fn full_text(page: &Document) -> Option<Body> {
    let base = page.address.as_ref().map(as_base);
    let html = page.text().ok().filter(|html| is_affordable(html, base.as_ref(), Parsing::Page))?;
    let config = Config { max_elements_to_parse: ELEMENTS, ..Config::default() };
    let found = Readability::new(&*html, base.as_ref().map(Url::as_str), Some(config)).ok()?.parse().ok()?;
    Some(Body::from_html(&found.content, base.as_ref())).filter(|body| !body.text.is_empty())
}
