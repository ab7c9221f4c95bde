use std::collections::BTreeMap;

use newsvane_records::{FEED_ATTRIBUTE, FeedId, Id, Timestamp, Viewer};
use serde_json::Value;

use crate::corpus::Document;
use crate::{Cursor, Method};

/// A question for the engine.
#[derive(Clone, Debug)]
pub struct Request {
    /// Whom the list is for. An unknown reader is like none.
    pub reader: Option<Id>,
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
}

impl Filter {
    /// Whether an article's own fields pass. Age and exclusions are checked by the pipeline.
    #[inline]
    pub(crate) fn admits(&self, document: &Document, viewer: &Viewer) -> bool {
        let article = &document.article;
        let any_or_none =
            |wanted: &[String], test: &dyn Fn(&String) -> bool| wanted.is_empty() || wanted.iter().any(test);
        let has = |(name, wanted): (&String, &Value)| {
            let held = article.attributes.get(name).map(values).unwrap_or_default();
            let is_carried_by =
                |value| feed_named(name, value, viewer).is_some_and(|feed| document.feeds.contains(&feed));
            values(wanted).iter().any(|value| held.contains(value) || is_carried_by(value))
        };
        any_or_none(&self.categories, &|category| article.categories.contains(category))
            && any_or_none(&self.sources, &|source| {
                viewer.source_of(article, &document.feeds) == Some(source)
            })
            && any_or_none(&self.languages, &|range| {
                article.language.as_ref().is_some_and(|tag| is_within(tag, range))
            })
            && self.attributes.iter().all(has)
    }
}

/// The feed that a condition on an attribute names, if the viewer may know of it.
pub(crate) fn feed_named(attribute: &str, value: &Value, viewer: &Viewer) -> Option<FeedId> {
    value.as_str().filter(|_| attribute == FEED_ATTRIBUTE).and_then(|address| viewer.feed_at(address))
}

pub(crate) fn values(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn is_within(tag: &str, range: &str) -> bool {
    tag.split_at_checked(range.len()).is_some_and(|(head, rest)| {
        head.eq_ignore_ascii_case(range) && (rest.is_empty() || rest.starts_with(['-', '_']))
    })
}
