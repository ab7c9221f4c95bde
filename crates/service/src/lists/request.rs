use newsvane_engine::{Condition, Filter, Method, Request};
use newsvane_records::{Attributes, Id, Timestamp};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa::openapi::{Object, ObjectBuilder, Type};

use crate::error::at_most;
use crate::{Caller, Error, Limits, Result};

/// A request for a list. Every field is optional.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"reader": "r1", "count": 10})))]
pub struct ListRequest {
    /// Whom it is for. A reader token supplies this.
    pub reader: Option<Id>,
    /// Articles to treat as just read, oldest first, without storing them.
    pub context: Option<Vec<Id>>,
    /// The length of the page. The default is 10.
    pub count: Option<usize>,
    /// The default is the reader's arm of a running experiment, or else `blend`.
    #[schema(schema_with = method_schema, required = false)]
    pub method: Option<Method>,
    /// Stands in for now in this request. Admin only, as it can see past an embargo.
    pub at: Option<Timestamp>,
    /// The `cursor` of the page before. Send the rest of the request unchanged.
    pub cursor: Option<String>,
    /// Only articles in one of these.
    pub categories: Option<Vec<String>>,
    /// Only articles from one of these.
    pub sources: Option<Vec<String>>,
    /// Only articles in one of these; `zh` also admits `zh-TW`.
    pub languages: Option<Vec<String>>,
    /// Only articles no older than this.
    #[schema(minimum = 0)]
    pub max_age_hours: Option<f64>,
    /// Only articles with each of these attributes. A list matches by any of its values.
    #[schema(value_type = Option<std::collections::BTreeMap<String, serde_json::Value>>)]
    pub attributes: Option<Attributes>,
    /// None of these articles.
    pub exclude: Option<Vec<Id>>,
    /// Whether `blend`'s items say what each signal added to their score.
    pub explain: Option<bool>,
}

/// A request to order given articles.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"reader": "r1", "articles": ["a-1", "a-2"]})))]
pub struct RankRequest {
    /// Whom it is for. A reader token supplies this.
    pub reader: Option<Id>,
    /// The articles to order.
    pub articles: Vec<Id>,
    /// Articles to treat as just read, oldest first, without storing them.
    pub context: Option<Vec<Id>>,
    /// The default is the reader's arm of a running experiment, or else `blend`.
    #[schema(schema_with = method_schema, required = false)]
    pub method: Option<Method>,
    /// Stands in for now in this request. Admin only, as it can see past an embargo.
    pub at: Option<Timestamp>,
    /// Whether `blend`'s items say what each signal added to their score.
    pub explain: Option<bool>,
}

pub(crate) fn method_schema() -> Object {
    ObjectBuilder::new().schema_type(Type::String).enum_values(Some(Method::ALL.map(Method::name))).build()
}

impl ListRequest {
    /// The engine's form of the request, but for the time.
    pub(super) fn checked(self, caller: &Caller, limits: &Limits) -> Result<Request> {
        let mut request = Request::new(self.method.unwrap_or_default(), Timestamp::MIN);
        request.reader = caller.reader(self.reader)?;
        if self.at.is_some() && !caller.is_admin() {
            return Err(Error::Forbidden("`at` needs an admin key"));
        }
        request.count = self.count.unwrap_or(request.count);
        at_most(limits.count, "items a page", request.count, Some("count"))?;
        if self.max_age_hours.is_some_and(|hours| !(0.0..).contains(&hours)) {
            return Err(Error::invalid("max_age_hours", "give a number of hours, from 0 up"));
        }
        let attributes = self.attributes.unwrap_or_default();
        let (mut names, mut values) = (0, 0);
        attributes.each(|_, wanted| {
            names += 1;
            wanted.each(|_, _| values += 1);
        });
        at_most(limits.context, "values", values.max(names), Some("attributes"))?;
        request.filter = Filter {
            categories: bounded(self.categories, limits.context, "categories")?.into_iter().collect(),
            sources: bounded(self.sources, limits.context, "sources")?,
            languages: bounded(self.languages, limits.context, "languages")?,
            max_age_seconds: self.max_age_hours.map(|hours| hours * 3600.0),
            attributes: Condition::all_of(&attributes),
            exclude: bounded(self.exclude, limits.ids, "exclude")?,
        };
        request.context = bounded(self.context, limits.context, "context")?;
        let cursor = self.cursor.as_deref().map(str::parse).transpose();
        request.cursor = cursor.map_err(|error| Error::invalid("cursor", error))?;
        request.explain = self.explain.unwrap_or_default();
        Ok(request)
    }
}

fn bounded<T>(values: Option<Vec<T>>, limit: usize, field: &str) -> Result<Vec<T>> {
    let values = values.unwrap_or_default();
    at_most(limit, "values", values.len(), Some(field))?;
    Ok(values)
}
