use std::sync::Arc;

use axum::http::StatusCode;
use axum::{Extension, Json};
use newsvane_records::{Id, Kind};
use newsvane_service::{ActingFor, EventCounts, NewEvent, Role};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::app::App;
use crate::extract::{Proof, Query, Who};
use crate::gate::{ClientAddress, Payload};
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
    from: Option<Extension<ClientAddress>>,
    body: Payload,
) -> Reply<Json<EventCounts>> {
    let shared = Arc::clone(&app);
    app.blocking(move |service| {
        let mut events = body.parse_batch(|count| service.events.admit_batch(&caller, count))?;
        if let (Role::Site, Some(Extension(ClientAddress(address)))) = (caller.role(), from) {
            let (now, allowed) = (service.node.now(), service.events.allowed_times(&caller));
            for event in &mut events {
                shared.repeats.fold(address, event, now, &allowed);
            }
        }
        Ok(Json(service.events.add(&caller, events)?))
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
