//! Whose feeds' articles a request may be given.

use std::collections::BTreeMap;
use std::sync::Arc;

use newsvane_records::Article;
use serde_json::Value;

/// The attribute that lists the addresses of the feeds that carry an article.
pub const FEED_ATTRIBUTE: &str = "feed";

/// Feeds by their addresses, each with the name that its subscriber knows it by.
pub type FeedNames = Arc<BTreeMap<String, String>>;

/// The feeds that somebody has a right to. An article that came by no feed is for everyone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Feeds {
    /// The site's, whose articles everyone sees. Their addresses stay secret, as they may hold a token.
    pub site: Option<FeedNames>,
    /// The reader's own.
    pub own: Option<FeedNames>,
}

impl Feeds {
    /// Whether the article may be seen, or so much as named.
    pub fn admits(&self, article: &Article) -> bool {
        let mut carriers = feeds_of(article).peekable();
        carriers.peek().is_none() || carriers.any(|address| self.name(address).is_some())
    }

    /// The article without the address or the name of anybody else's feed.
    pub fn as_seen(&self, article: &Arc<Article>) -> Arc<Article> {
        if feeds_of(article).all(|address| self.is_own(address)) {
            return article.clone();
        }
        let mut seen = Article::clone(article);
        seen.source = self.source_of(article).cloned();
        match Vec::from_iter(feeds_of(article).filter(|address| self.is_own(address))) {
            own if own.is_empty() => seen.attributes.remove(FEED_ATTRIBUTE),
            own => seen.attributes.insert(FEED_ATTRIBUTE.into(), own.into()),
        };
        seen.into()
    }

    /// The article's source or, if that is named after somebody else's feed, the name of one's own that carries it.
    pub(crate) fn source_of<'a>(&'a self, article: &'a Article) -> Option<&'a String> {
        match feeds_of(article).next() {
            Some(first) if self.name(first).is_none() => {
                feeds_of(article).find_map(|address| self.name(address))
            }
            _ => article.source.as_ref(),
        }
    }

    /// Whether to match this attribute would tell that somebody else follows a feed.
    pub(crate) fn conceals(&self, name: &str, value: &Value) -> bool {
        name == FEED_ATTRIBUTE && address(value).is_some_and(|address| self.name(address).is_none())
    }

    fn is_own(&self, address: &str) -> bool {
        self.own.as_ref().is_some_and(|own| own.contains_key(address))
    }

    fn name(&self, address: &str) -> Option<&String> {
        self.own.iter().chain(&self.site).find_map(|names| names.get(address))
    }
}

/// The addresses of the feeds that carry an article, first the one that its source is named after.
///
/// An attribute of that name that is not a list of web addresses is the publisher's own, and means nothing here.
pub fn feeds_of(article: &Article) -> impl Iterator<Item = &str> {
    article.attributes.get(FEED_ATTRIBUTE).and_then(Value::as_array).into_iter().flatten().filter_map(address)
}

fn address(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| text.starts_with("https://") || text.starts_with("http://"))
}
