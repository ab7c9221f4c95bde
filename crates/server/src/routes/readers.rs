use axum::Json;
use axum::http::StatusCode;
use newsvane_records::Preferences;
use newsvane_service::{ActingFor, Error, Merged, PreferenceChanges, Profile, ReaderExport, Sender, Visitor};
use utoipa_axum::routes;

use super::Routes;
use super::origin::Origin;
use crate::app::App;
use crate::extract::{Proof, Who};
use crate::gate::Payload;
use crate::problem::Reply;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_reader, erase_reader))
        .routes(routes!(get_preferences, change_preferences))
        .routes(routes!(export_reader))
        .routes(routes!(merge_visitor))
}

/// Get a reader's interests and their drift
#[utoipa::path(get, path = "/v1/readers/{id}", tag = "readers", params(("id" = String, Path)),
    responses((status = OK, description = "The reader", body = Profile)))]
async fn get_reader(app: App, Proof(reader): Proof<ActingFor>) -> Reply<Json<Profile>> {
    app.call(move |service| service.readers.profile(&reader)?.ok_or(Error::NotFound("reader"))).await
}

/// Erase a reader
///
/// Their tokens, sessions and links end at once. Once this is acknowledged, nothing of them or of their private
/// articles is in the data folder's files.
#[utoipa::path(delete, path = "/v1/readers/{id}", tag = "readers", params(("id" = String, Path)),
    responses((status = NO_CONTENT, description = "Erased, or never known")))]
async fn erase_reader(app: App, Proof(reader): Proof<ActingFor>) -> Reply<StatusCode> {
    app.perform(move |service| service.readers.erase(&reader)).await
}

/// Get what a reader follows and has muted
#[utoipa::path(get, path = "/v1/readers/{id}/preferences", tag = "readers", params(("id" = String, Path)),
    responses((status = OK, description = "The preferences", body = Preferences)))]
async fn get_preferences(app: App, Proof(reader): Proof<ActingFor>) -> Reply<Json<Preferences>> {
    app.call(move |service| service.readers.preferences(&reader)).await
}

/// Follow, mute or forget subjects, and mute sources
#[utoipa::path(patch, path = "/v1/readers/{id}/preferences", tag = "readers", params(("id" = String, Path)),
    request_body = PreferenceChanges,
    responses((status = OK, description = "The preferences as they now are", body = Preferences)))]
async fn change_preferences(
    app: App,
    Who(caller): Who,
    Proof(reader): Proof<ActingFor>,
    Origin(address): Origin,
    body: Payload,
) -> Reply<Json<Preferences>> {
    app.service.quotas.charge_records(Sender::of(&caller, address), 1, body.0.len())?;
    let changes = body.parse()?;
    app.call(move |service| service.readers.change_preferences(&reader, changes)).await
}

/// Export everything stored about a reader
#[utoipa::path(get, path = "/v1/readers/{id}/export", tag = "readers", params(("id" = String, Path)),
    responses((status = OK, description = "Their events and choices", body = ReaderExport)))]
async fn export_reader(app: App, Proof(reader): Proof<ActingFor>) -> Reply<Json<ReaderExport>> {
    app.call(move |service| service.readers.export(&reader)).await
}

/// Merge a visitor into this account
///
/// Call it at sign-in. The visitor's events and choices move to the account.
#[utoipa::path(post, path = "/v1/readers/{id}/merge", tag = "readers", params(("id" = String, Path)),
    request_body = Visitor, responses((status = OK, description = "Merged", body = Merged)))]
async fn merge_visitor(
    app: App,
    Who(caller): Who,
    Proof(account): Proof<ActingFor>,
    body: Payload,
) -> Reply<Json<Merged>> {
    let visitor = body.parse()?;
    app.call(move |service| service.readers.merge_visitor(&caller, &account, visitor)).await
}
