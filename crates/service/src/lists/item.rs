//! The JSON of an item, which borrows from the engine's.

use newsvane_engine::{Contribution, Item, Reason, ReasonCode};
use newsvane_records::{Article, Attributes, Id, Labels, Timestamp};
use serde::{Serialize, Serializer};
use utoipa::ToSchema;

/// One place in a list, with the article's display fields if it can be shown.
#[derive(Serialize, ToSchema)]
pub struct ListItem<'a> {
    id: &'a Id,
    /// Scores compare only within one page.
    score: f32,
    /// Why it is here, in English.
    #[serde(serialize_with = "serialize_text")]
    #[schema(value_type = String)]
    reason: &'a Reason,
    /// The kind of reason, for wording it yourself.
    #[schema(value_type = String)]
    reason_code: ReasonCode,
    /// The words, title, category or source that the reason speaks of.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    reason_subjects: &'a [String],
    /// When it was published, or else first seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    published: Option<Timestamp>,
    #[serde(flatten)]
    display: DisplayFields<'a>,
    /// The same story from other sources.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    duplicates: Vec<Duplicate<'a>>,
    /// With `explain`, each `signal` and the `value` that it added to the score.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    #[schema(value_type = Vec<Object>)]
    contributions: &'a [Contribution],
}

#[derive(Serialize, ToSchema)]
struct Duplicate<'a> {
    id: &'a Id,
    #[serde(flatten)]
    display: DisplayFields<'a>,
}

/// The parts of an article that a page shows. Those that it lacks are left out.
#[derive(Default, Serialize, ToSchema)]
struct DisplayFields<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Vec<String>, required = false)]
    categories: Option<&'a Labels>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Vec<String>, required = false)]
    tags: Option<&'a Labels>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<std::collections::BTreeMap<String, serde_json::Value>>)]
    attributes: Option<&'a Attributes>,
}

impl<'a> From<&'a Article> for DisplayFields<'a> {
    fn from(article: &'a Article) -> Self {
        Self {
            title: article.title.as_deref(),
            summary: article.summary.as_deref(),
            url: article.url.as_deref(),
            image: article.image.as_deref(),
            source: article.source.as_deref(),
            language: article.language.as_deref(),
            categories: Some(&article.categories).filter(|labels| !labels.is_empty()),
            tags: Some(&article.tags).filter(|labels| !labels.is_empty()),
            attributes: Some(&article.attributes).filter(|attributes| !attributes.is_empty()),
        }
    }
}

impl<'a> From<&'a Item> for ListItem<'a> {
    fn from(item: &'a Item) -> Self {
        let duplicates =
            item.duplicates.iter().map(|other| Duplicate { id: &other.id, display: (&**other).into() });
        Self {
            id: &item.id,
            score: item.score,
            reason: &item.reason,
            reason_code: item.reason.code,
            reason_subjects: &item.reason.subjects,
            published: item.date,
            display: item.article.as_deref().map(Into::into).unwrap_or_default(),
            duplicates: duplicates.collect(),
            contributions: &item.contributions,
        }
    }
}

pub fn serialize_all<S: Serializer>(items: &[Item], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(items.iter().map(ListItem::from))
}

fn serialize_text<S: Serializer>(reason: &Reason, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(reason)
}
