use axum::Json;
use newsvane_service::{Arm, Experiment, Report};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::app::App;
use crate::extract::{Admin, PathId};
use crate::gate::Payload;
use crate::problem::Reply;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(start_experiment, list_experiments))
        .routes(routes!(get_experiment))
        .routes(routes!(stop_experiment))
}

/// The experiment to start.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "trial", "arms": [{"name": "control"}, {"name": "hot", "method": "trending"}]})))]
struct Design {
    /// Letters, digits, `-` and `_`.
    #[schema(pattern = "^[A-Za-z0-9_-]{1,40}$")]
    name: String,
    /// The first is the control.
    #[schema(min_items = 2, max_items = 16)]
    arms: Vec<Arm>,
}

/// Start an A/B test
///
/// It applies to lists that have a reader and name no method. One runs at a time. Admin only.
#[utoipa::path(post, path = "/v1/experiments", tag = "experiments", request_body = Design,
    responses((status = OK, description = "Running", body = Experiment)))]
async fn start_experiment(app: App, _: Admin, body: Payload) -> Reply<Json<Experiment>> {
    let Design { name, arms } = body.parse()?;
    app.call(move |service| service.start_experiment(&name, arms)).await
}

/// List A/B tests
///
/// Admin only.
#[utoipa::path(get, path = "/v1/experiments", tag = "experiments",
    responses((status = OK, description = "Running and stopped", body = Vec<Experiment>)))]
async fn list_experiments(app: App, _: Admin) -> Reply<Json<Vec<Experiment>>> {
    app.call(|service| service.experiments()).await
}

/// Get an A/B test's click-through rates
///
/// They come from `shown` and `read` events that carry the `list` we returned. Admin only.
#[utoipa::path(get, path = "/v1/experiments/{id}", tag = "experiments",
    params(("id" = String, Path, description = "The experiment's name")),
    responses((status = OK, description = "Rates by arm and placement", body = Report)))]
async fn get_experiment(app: App, _: Admin, PathId(name): PathId) -> Reply<Json<Report>> {
    app.call(move |service| service.experiment_report(&name)).await
}

/// Stop an A/B test
///
/// Admin only.
#[utoipa::path(post, path = "/v1/experiments/{id}/stop", tag = "experiments",
    params(("id" = String, Path, description = "The experiment's name")),
    responses((status = OK, description = "Stopped", body = Experiment)))]
async fn stop_experiment(app: App, _: Admin, PathId(name): PathId) -> Reply<Json<Experiment>> {
    app.call(move |service| service.stop_experiment(&name)).await
}
