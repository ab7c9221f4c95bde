use std::hash::{Hash, Hasher};

use newsvane_engine::{Item, Method, Request};
use serde::Serialize;
use utoipa::ToSchema;

use super::item::{self, ListItem};

/// Articles, best first.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct List {
    /// The list's id. Send it with the events that the list leads to.
    pub list: String,
    /// The method that made it.
    #[schema(schema_with = super::method_schema)]
    pub method: Method,
    /// The part that it plays in an experiment, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub experiment: Option<Enrolment>,
    /// The page.
    #[serde(serialize_with = "item::serialize_all")]
    #[schema(value_type = Vec<ListItem>)]
    pub items: Vec<Item>,
    /// Asks for the next page. It is null on the empty page that ends a list, and where there is no paging.
    pub cursor: Option<String>,
    /// Present, and true, if the database did not answer: the list may be stale or impersonal.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    pub degraded: bool,
}

/// An arm of an experiment.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Enrolment {
    /// The experiment's name.
    pub name: String,
    /// The arm's name.
    pub arm: String,
}

impl List {
    /// The id says what made the list, so results can be told from events alone and no list is stored.
    pub(super) fn new(
        request: &Request,
        maker: &str,
        experiment: Option<Enrolment>,
        page: newsvane_engine::List,
    ) -> Self {
        let mut hasher = std::hash::DefaultHasher::new();
        (&request.reader, request.now, &request.context).hash(&mut hasher);
        page.items.iter().for_each(|item| item.id.hash(&mut hasher));
        let serial = hasher.finish();
        let list = match &experiment {
            Some(Enrolment { name, arm }) => format!("{serial:016x}.{maker}.{name}.{arm}"),
            None => format!("{serial:016x}.{maker}"),
        };
        Self {
            list,
            method: request.method,
            experiment,
            items: page.items,
            cursor: page.cursor.as_ref().map(ToString::to_string),
            degraded: false,
        }
    }
}

/// The method that made the list with this id, if it is one of ours.
pub(crate) fn method_of_list(list: &str) -> Option<Method> {
    let mut parts = list.split('.');
    parts.next().filter(|serial| serial.len() == 16)?;
    parts.next()?.parse().ok()
}

/// The arm of `experiment` that made the list with this id.
pub(crate) fn arm_of_list<'a>(list: &'a str, experiment: &str) -> Option<&'a str> {
    let mut parts = list.split('.').skip(2);
    (parts.next()? == experiment).then(|| parts.next())?
}
