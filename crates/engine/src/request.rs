use std::collections::BTreeMap;
use std::sync::Arc;

use newsvane_records::{Article, FEED_ATTRIBUTE, FeedId, Id, Preferences, Timestamp, Viewer};
use serde_json::Value;

use crate::{Cursor, Method};

/// A question for the engine.
#[derive(Clone, Debug)]
pub struct Request {
    /// Whom the list is for. An unknown reader is like none.
    pub reader: Option<Id>,
    /// What that reader has chosen.
    pub preferences: Preferences,
    /// Articles to treat as just read, oldest first.
    pub context: Vec<Id>,
    /// How to choose and order.
    pub method: Method,
    /// The length of a page.
    pub count: usize,
    /// The present. It does not hide events that are dated later.
    pub now: Timestamp,
    /// What every article must satisfy.
    pub filter: Filter,
    /// Where the last page ended.
    pub cursor: Option<Cursor>,
    /// Whether `blend`'s items say what each signal added to their score.
    pub explain: bool,
}

impl Request {
    /// The first ten articles for nobody in particular.
    pub fn new(method: Method, now: Timestamp) -> Self {
        Self {
            reader: None,
            preferences: Preferences::default(),
            context: Vec::new(),
            method,
            count: 10,
            now,
            filter: Filter::default(),
            cursor: None,
            explain: false,
        }
    }
}

/// Conditions that an article must all meet. An empty list sets no condition.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// It is in one of these.
    pub categories: Vec<String>,
    /// It is from one of these.
    pub sources: Vec<String>,
    /// It is in one of these; `zh` also admits `zh-TW`.
    pub languages: Vec<String>,
    /// It is no older than this.
    pub max_age_seconds: Option<f64>,
    /// It has each of these attributes with this value. A list, on either side, matches by any of its values.
    pub attributes: BTreeMap<String, Value>,
    /// It is none of these.
    pub exclude: Vec<Id>,
    /// It came by no feed, or by one of these. An article that fails this is not named in a reason either.
    pub feeds: Option<Viewer>,
}

impl Filter {
    /// Whether an article's own fields pass. Age, feeds and exclusions are checked by the pipeline.
    pub(crate) fn admits(&self, article: &Article, feeds: &[FeedId]) -> bool {
        let any_or_none =
            |wanted: &[String], test: &dyn Fn(&String) -> bool| wanted.is_empty() || wanted.iter().any(test);
        let is_carried_by = |address: &Value| {
            let feed = self
                .feeds
                .as_ref()
                .zip(address.as_str())
                .and_then(|(viewer, address)| viewer.feed_at(address));
            feed.is_some_and(|feed| feeds.contains(&feed))
        };
        let has = |(name, wanted): (&String, &Value)| {
            let held = article.attributes.get(name).map(values).unwrap_or_default();
            values(wanted)
                .iter()
                .any(|value| held.contains(value) || (name == FEED_ATTRIBUTE && is_carried_by(value)))
        };
        any_or_none(&self.categories, &|category| article.categories.contains(category))
            && any_or_none(&self.sources, &|source| self.source_of(article, feeds) == Some(source))
            && any_or_none(&self.languages, &|range| {
                article.language.as_ref().is_some_and(|tag| is_within(tag, range))
            })
            && self.attributes.iter().all(has)
    }

    /// Whether the request may so much as learn of an article.
    pub(crate) fn reveals(&self, feeds: &[FeedId]) -> bool {
        self.feeds.as_ref().is_none_or(|viewer| viewer.may_see(feeds))
    }

    /// An article's source, as the request sees it.
    pub(crate) fn source_of<'a>(&'a self, article: &'a Article, feeds: &[FeedId]) -> Option<&'a str> {
        self.feeds.as_ref().map_or(article.source.as_deref(), |viewer| viewer.source_of(article, feeds))
    }

    /// As much of an article as the request may learn.
    pub(crate) fn as_seen(&self, article: &Arc<Article>, feeds: &[FeedId]) -> Arc<Article> {
        self.feeds.as_ref().map_or_else(|| article.clone(), |viewer| viewer.as_seen(article, feeds))
    }
}

fn values(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn is_within(tag: &str, range: &str) -> bool {
    tag.split_at_checked(range.len()).is_some_and(|(head, rest)| {
        head.eq_ignore_ascii_case(range) && (rest.is_empty() || rest.starts_with(['-', '_']))
    })
}
