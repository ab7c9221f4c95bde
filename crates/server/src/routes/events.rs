use axum::Json;
use axum::http::StatusCode;
use newsvane_records::{Id, Kind};
use newsvane_service::{ActingFor, EventCounts, NewEvent};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use super::origin::Origin;
use crate::app::App;
use crate::extract::{Proof, Query, Who};
use crate::gate::Payload;
use crate::problem::Reply;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(add_events)).routes(routes!(retract_events))
}

/// Record events
///
/// The batch is taken whole or not at all, and is on disk and in force when it is acknowledged.
/// A site key can send only events with no reader, and a reader token only that reader's.
#[utoipa::path(post, path = "/v1/events", tag = "events", request_body = Vec<NewEvent>,
    responses((status = OK, description = "Stored", body = EventCounts)))]
async fn add_events(
    app: App,
    Who(caller): Who,
    Origin(address): Origin,
    body: Payload,
) -> Reply<Json<EventCounts>> {
    app.blocking(move |service| {
        let events = body.parse_batch(|count| service.events.admit_batch(&caller, count))?;
        Ok(Json(service.events.add_from(&caller, address, events)?))
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Retraction {
    #[param(value_type = String)]
    article: Id,
    kind: Kind,
}

/// Take back events
///
/// Deletes a reader's events of one kind about one article, as in undoing a dismissal.
#[utoipa::path(delete, path = "/v1/readers/{id}/events", tag = "events",
    params(("id" = String, Path), Retraction),
    responses((status = NO_CONTENT, description = "There are none now")))]
async fn retract_events(
    app: App,
    Proof(reader): Proof<ActingFor>,
    Query(events): Query<Retraction>,
) -> Reply<StatusCode> {
    app.perform(move |service| service.events.retract(&reader, &events.article, events.kind)).await
}
