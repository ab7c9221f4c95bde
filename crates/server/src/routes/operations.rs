use axum::Json;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use newsvane_service::Monitor;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::app::App;
use crate::extract::Proof;
use crate::problem::{Code, Problem, Reply};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(metrics))
}

/// The routes that need no key.
pub fn open_routes() -> Routes {
    Routes::new().routes(routes!(ready)).routes(routes!(live))
}

#[derive(Serialize, ToSchema)]
struct Health {
    status: &'static str,
}

/// Ask whether the data is loaded
#[utoipa::path(get, path = "/health/ready", tag = "operations", security(()),
    responses((status = OK, description = "Ready for requests", body = Health)))]
async fn ready(app: App) -> Reply<Json<Health>> {
    app.service.node.require_whole()?;
    Ok(Json(Health { status: "ready" }))
}

/// Ask whether the process is answering
#[utoipa::path(get, path = "/health/live", tag = "operations", security(()),
    responses((status = OK, description = "Answering, though perhaps still loading", body = Health)))]
async fn live() -> Json<Health> {
    Json(Health { status: "live" })
}

/// Get Prometheus metrics
///
/// It takes an admin or a monitor key.
#[utoipa::path(get, path = "/metrics", tag = "operations",
    responses((status = OK, description = "The metrics", body = String, content_type = "text/plain")))]
async fn metrics(app: App, Proof(monitor): Proof<Monitor>) -> Reply<impl IntoResponse> {
    // This is never shed, as an overload is when the figures are wanted most.
    let status = app.service.node.status(&monitor);
    let text = app.metrics.render(&status).map_err(|error| Problem::new(Code::Internal, error))?;
    Ok(([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text))
}
