use axum::Json;
use newsvane_records::{Id, Timestamp};
use newsvane_service::{List, ListRequest, Method, Question, RankRequest, Topics};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::app::App;
use crate::extract::{PathId, Query, Who};
use crate::gate::Payload;
use crate::problem::{Problem, Reply};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(recommend))
        .routes(routes!(rank))
        .routes(routes!(related))
        .routes(routes!(trending))
        .routes(routes!(topics))
}

/// Get a personal list
///
/// Nothing is recorded: send `shown` events for what was on screen. A site key cannot name a reader.
#[utoipa::path(post, path = "/v1/recommend", tag = "lists", request_body = ListRequest,
    responses((status = OK, description = "A page, which is empty after the last", body = List)))]
async fn recommend(app: App, Who(caller): Who, body: Payload) -> Reply<Json<List>> {
    answer(
        &app,
        app.service.lists.recommend(&caller, body.parse_with_room(app.service.lists.most_values())?)?,
    )
    .await
}

/// Order your own candidates
///
/// Every id comes back once. Those that are unknown or cannot be shown come last, without display fields.
#[utoipa::path(post, path = "/v1/rank", tag = "lists", request_body = RankRequest,
    responses((status = OK, description = "The articles, best first", body = List)))]
async fn rank(app: App, Who(caller): Who, body: Payload) -> Reply<Json<List>> {
    answer(&app, app.service.lists.rank(&caller, body.parse_with_room(app.service.lists.most_values())?)?)
        .await
}

/// Get articles related to one
#[utoipa::path(get, path = "/v1/articles/{id}/related", tag = "lists", params(("id" = String, Path), ListQuery),
    responses((status = OK, description = "One page, with no cursor", body = List)))]
async fn related(
    app: App,
    Who(caller): Who,
    PathId(id): PathId,
    Query(query): Query<ListQuery>,
) -> Reply<Json<List>> {
    answer(&app, app.service.lists.related(&caller, id, query.request(Method::Blend)?)?).await
}

/// Get what is being read now
#[utoipa::path(get, path = "/v1/trending", tag = "lists", params(ListQuery),
    responses((status = OK, description = "A page, which is empty after the last", body = List)))]
async fn trending(app: App, Who(caller): Who, Query(query): Query<ListQuery>) -> Reply<Json<List>> {
    answer(&app, app.service.lists.recommend(&caller, query.request(Method::Trending)?)?).await
}

/// Get the topics in the news
///
/// There are none until the first model is fitted. It takes an admin key or a reader token.
#[utoipa::path(get, path = "/v1/topics", tag = "lists",
    responses((status = OK, description = "The topics", body = Topics)))]
async fn topics(app: App, Who(caller): Who) -> Reply<Json<Topics>> {
    app.call(move |service| service.lists.topics(&caller)).await
}

/// Most lists need only memory, and for those a change of threads would cost more than the work.
async fn answer(app: &App, mut question: Question) -> Reply<Json<List>> {
    match app.service.lists.answer_at_once(&mut question) {
        Some(list) => Ok(Json(list?)),
        None => app.answer(question).await,
    }
}

/// A [`ListRequest`] as a query string.
#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default, deny_unknown_fields)]
struct ListQuery {
    /// Leave out what this reader has read, dismissed or muted.
    #[param(value_type = Option<String>)]
    reader: Option<Id>,
    /// The length of the page. The default is 10.
    count: Option<usize>,
    /// The `cursor` of the page before.
    cursor: Option<String>,
    /// Stands in for now. Admin only.
    #[param(value_type = Option<String>, format = DateTime)]
    at: Option<Timestamp>,
    /// Only articles in one of these.
    #[serde(alias = "category")]
    categories: Vec<String>,
    /// Only articles from one of these.
    #[serde(alias = "source")]
    sources: Vec<String>,
    /// Only articles in one of these.
    #[serde(alias = "language")]
    languages: Vec<String>,
    /// Only articles no older than this.
    max_age_hours: Option<f64>,
    /// Only articles with these attributes, given as a JSON object.
    attributes: Option<String>,
    /// None of these articles.
    #[param(value_type = Vec<String>)]
    exclude: Vec<Id>,
}

impl ListQuery {
    fn request(self, method: Method) -> Reply<ListRequest> {
        let attributes =
            self.attributes.as_deref().map(serde_json::from_str).transpose().map_err(|error| {
                Problem::invalid(
                    "attributes",
                    format!(r#"give a JSON object such as {{"access":"free"}}: {error}"#),
                )
            })?;
        Ok(ListRequest {
            reader: self.reader,
            method: Some(method),
            count: self.count,
            cursor: self.cursor,
            at: self.at,
            categories: Some(self.categories),
            sources: Some(self.sources),
            languages: Some(self.languages),
            max_age_hours: self.max_age_hours,
            attributes,
            exclude: Some(self.exclude),
            ..ListRequest::default()
        })
    }
}
