use axum::Json;
use newsvane_service::{Admin, Arm, Experiment, Report};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::app::App;
use crate::extract::{PathId, Proof};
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
async fn start_experiment(app: App, Proof(admin): Proof<Admin>, body: Payload) -> Reply<Json<Experiment>> {
    let Design { name, arms } = body.parse()?;
    app.call(move |service| service.experiments.start(&admin, &name, arms)).await
}

/// List A/B tests
///
/// Admin only.
#[utoipa::path(get, path = "/v1/experiments", tag = "experiments",
    responses((status = OK, description = "Running and stopped", body = Vec<Experiment>)))]
async fn list_experiments(app: App, Proof(admin): Proof<Admin>) -> Reply<Json<Vec<Experiment>>> {
    app.call(move |service| service.experiments.all(&admin)).await
}

/// Get an A/B test's click-through rates
///
/// They come from `shown` and `read` events that carry the `list` we returned. Admin only.
#[utoipa::path(get, path = "/v1/experiments/{id}", tag = "experiments",
    params(("id" = String, Path, description = "The experiment's name")),
    responses((status = OK, description = "Rates by arm and placement", body = Report)))]
async fn get_experiment(app: App, Proof(admin): Proof<Admin>, PathId(name): PathId) -> Reply<Json<Report>> {
    app.call(move |service| service.experiments.report(&admin, &name)).await
}

/// Stop an A/B test
///
/// Admin only.
#[utoipa::path(post, path = "/v1/experiments/{id}/stop", tag = "experiments",
    params(("id" = String, Path, description = "The experiment's name")),
    responses((status = OK, description = "Stopped", body = Experiment)))]
async fn stop_experiment(
    app: App,
    Proof(admin): Proof<Admin>,
    PathId(name): PathId,
) -> Reply<Json<Experiment>> {
    app.call(move |service| service.experiments.stop(&admin, &name)).await
}
