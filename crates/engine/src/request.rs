use std::collections::BTreeSet;

use newsvane_records::{Attributes, FEED_ATTRIBUTE, FeedId, Id, Timestamp, Viewer};
use serde::Deserialize;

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
    pub categories: BTreeSet<String>,
    /// It is from one of these.
    pub sources: Vec<String>,
    /// It is in one of these; `zh` also admits `zh-TW`.
    pub languages: Vec<String>,
    /// It is no older than this.
    pub max_age_seconds: Option<f64>,
    /// Its attributes meet each of these.
    pub attributes: Vec<Condition>,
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
        (self.categories.is_empty() || article.categories.iter().any(|name| self.categories.contains(name)))
            && any_or_none(&self.sources, &|source| {
                viewer.source_of(article, &document.feeds) == Some(source)
            })
            && any_or_none(&self.languages, &|range| {
                article.language.as_ref().is_some_and(|tag| is_within(tag, range))
            })
            && self.attributes.iter().all(|condition| condition.is_met(document, viewer))
    }
}

/// The values of which an attribute must have one. A list, on either side, matches by any of its values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Condition {
    pub(crate) fingerprints: Vec<u64>,
    /// A condition on the `feed` attribute is also met by the articles of these feeds.
    addresses: Vec<String>,
}

impl Condition {
    /// One for each of these attributes.
    pub fn all_of(wanted: &Attributes) -> Vec<Self> {
        let mut conditions = Vec::new();
        wanted.each(|name, values| {
            let mut condition = Self::default();
            values.each(|value, fingerprint| {
                condition.fingerprints.push(fingerprint);
                if name == FEED_ATTRIBUTE {
                    condition.addresses.extend(String::deserialize(value).ok());
                }
            });
            conditions.push(condition);
        });
        conditions
    }

    /// The feeds that it names and that the viewer may know of.
    pub(crate) fn feeds(&self, viewer: &Viewer) -> impl Iterator<Item = FeedId> {
        self.addresses.iter().filter_map(|address| viewer.feed_at(address))
    }

    fn is_met(&self, document: &Document, viewer: &Viewer) -> bool {
        let held = document.article.attributes.fingerprints();
        self.fingerprints.iter().any(|wanted| held.binary_search(wanted).is_ok())
            || self.feeds(viewer).any(|feed| document.feeds.contains(&feed))
    }
}

fn is_within(tag: &str, range: &str) -> bool {
    tag.split_at_checked(range.len()).is_some_and(|(head, rest)| {
        head.eq_ignore_ascii_case(range) && (rest.is_empty() || rest.starts_with(['-', '_']))
    })
}
