//! The values that articles are filtered by, as keys of an inverted index.

use newsvane_records::FeedId;
use newsvane_text::Term;
use serde::{Deserialize, Serialize};

use super::Document;

/// An article with more categories or attribute values is not indexed by them: each such filter looks at it.
const MAX_VALUES: usize = 64;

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
    ManyCategories,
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

    pub fn attribute(fingerprint: u64) -> Self {
        Self::Attribute(Term::from_bits(fingerprint as u32))
    }

    /// An article's facets. One may come twice.
    pub(super) fn all_of(document: &Document) -> Vec<Self> {
        let article = &document.article;
        let mut facets = Vec::from_iter(document.feeds.iter().copied().map(Self::Feed));
        if facets.is_empty() {
            facets.push(Self::NoFeed);
        }
        if article.categories.iter().nth(MAX_VALUES).is_some() {
            facets.push(Self::ManyCategories);
        } else {
            facets.extend(article.categories.iter().map(Self::category));
        }
        facets.extend(document.source.map(Self::Source));
        facets.extend(article.language.as_deref().map(Self::language));
        match article.attributes.fingerprints() {
            many if many.len() > MAX_VALUES => facets.push(Self::ManyAttributes),
            few => facets.extend(few.iter().copied().map(Self::attribute)),
        }
        facets
    }
}
