use axum::Json;
use axum::http::StatusCode;
use newsvane_records::{Article, Curation};
use newsvane_service::{Admin, ArticleCounts, Curated};
use utoipa_axum::routes;

use super::Routes;
use crate::app::App;
use crate::extract::{PathId, Proof};
use crate::gate::Payload;
use crate::problem::Reply;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(put_articles))
        .routes(routes!(get_article, delete_article))
        .routes(routes!(curate))
        .routes(routes!(list_curation))
}

/// Add or replace articles
///
/// The batch is taken whole or not at all. If an id comes twice, the last one wins. Admin only.
#[utoipa::path(post, path = "/v1/articles", tag = "articles", request_body = Vec<Article>,
    responses((status = OK, description = "Stored", body = ArticleCounts)))]
async fn put_articles(app: App, Proof(admin): Proof<Admin>, body: Payload) -> Reply<Json<ArticleCounts>> {
    app.blocking(move |service| {
        let articles = body.parse_batch(|count| {
            service.articles.admit_batch(count)?;
            service.articles.admit_json(&body.0)
        })?;
        Ok(Json(service.articles.put(&admin, articles)?))
    })
    .await
}

/// Get an article as it was sent
///
/// Admin only.
#[utoipa::path(get, path = "/v1/articles/{id}", tag = "articles", params(("id" = String, Path)),
    responses((status = OK, description = "The article", body = Article)))]
async fn get_article(app: App, Proof(admin): Proof<Admin>, PathId(id): PathId) -> Reply<Json<Article>> {
    app.call(move |service| service.articles.get(&admin, &id)).await
}

/// Delete an article
///
/// No feed or import brings it back, but posting it again does. Admin only.
#[utoipa::path(delete, path = "/v1/articles/{id}", tag = "articles", params(("id" = String, Path)),
    responses((status = NO_CONTENT, description = "Deleted, or never stored")))]
async fn delete_article(app: App, Proof(admin): Proof<Admin>, PathId(id): PathId) -> Reply<StatusCode> {
    app.perform(move |service| service.articles.delete(&admin, &id)).await
}

/// Pin, boost or hide an article
///
/// This replaces what was decided before, so `{}` clears it. Admin only.
#[utoipa::path(put, path = "/v1/articles/{id}/curation", tag = "articles", params(("id" = String, Path)),
    request_body = Curation, responses((status = NO_CONTENT, description = "In force")))]
async fn curate(
    app: App,
    Proof(admin): Proof<Admin>,
    PathId(id): PathId,
    body: Payload,
) -> Reply<StatusCode> {
    let curation = body.parse()?;
    app.perform(move |service| service.articles.curate(&admin, &id, curation)).await
}

/// List pins, boosts and hidden articles
///
/// Admin only.
#[utoipa::path(get, path = "/v1/curation", tag = "articles",
    responses((status = OK, description = "All of them, lapsed or not", body = Vec<Curated>)))]
async fn list_curation(app: App, Proof(admin): Proof<Admin>) -> Reply<Json<Vec<Curated>>> {
    app.call(move |service| service.articles.curated(&admin)).await
}
