//! The values that articles are filtered by, as keys of an inverted index.

use newsvane_records::FeedId;
use newsvane_text::Term;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Document;
use crate::request::values;

/// An article with more attribute values than this is looked at by every filter on attributes.
const MAX_ATTRIBUTE_VALUES: usize = 64;

/// Labels are hashes, so a facet may hold too many articles, but never too few.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Facet {
    /// The publisher's own articles, which came by no feed.
    NoFeed,
    Feed(FeedId),
    Category(Term),
    Source(Term),
    Language(Term),
    Attribute(Term),
    ManyAttributes,
}

impl Facet {
    pub fn category(name: &str) -> Self {
        Self::Category(Term::of(name))
    }

    pub fn source(name: &str) -> Self {
        Self::Source(Term::of(name))
    }

    /// By the primary subtag alone.
    pub fn language(tag: &str) -> Self {
        Self::Language(Term::of(&tag.split(['-', '_']).next().unwrap_or(tag).to_ascii_lowercase()))
    }

    pub fn attribute(name: &str, value: &Value) -> Self {
        Self::Attribute(Term::of(&format!("{name}={value}")))
    }

    /// An article's facets. One may come twice.
    pub(super) fn all_of(document: &Document) -> Vec<Self> {
        let article = &document.article;
        let mut facets = Vec::from_iter(document.feeds.iter().copied().map(Self::Feed));
        if facets.is_empty() {
            facets.push(Self::NoFeed);
        }
        facets.extend(article.categories.iter().map(|name| Self::category(name)));
        facets.extend(document.source.map(Self::Source));
        facets.extend(article.language.as_deref().map(Self::language));
        if article.attributes.values().map(|held| values(held).len()).sum::<usize>() > MAX_ATTRIBUTE_VALUES {
            facets.push(Self::ManyAttributes);
        } else {
            for (name, held) in &article.attributes {
                facets.extend(values(held).iter().map(|value| Self::attribute(name, value)));
            }
        }
        facets
    }
}
