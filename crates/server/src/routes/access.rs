use axum::Json;
use axum::http::StatusCode;
use newsvane_service::{Admin, Key, KeyRequest, NewKey, Sender, Token, TokenRequest};
use utoipa_axum::routes;

use super::Routes;
use super::origin::Origin;
use crate::app::App;
use crate::extract::{PathId, Proof, Who};
use crate::gate::Payload;
use crate::problem::Reply;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(issue_token))
        .routes(routes!(create_key, list_keys))
        .routes(routes!(revoke_key))
}

/// Get a reader token
///
/// An admin key can get one for any reader, and a site key only for a new visitor.
#[utoipa::path(post, path = "/v1/tokens", tag = "access", request_body = TokenRequest,
    responses((status = OK, description = "The token", body = Token)))]
async fn issue_token(
    app: App,
    Who(caller): Who,
    Origin(address): Origin,
    body: Payload,
) -> Reply<Json<Token>> {
    let request = body.parse()?;
    app.service.quotas.charge_token(Sender::of(&caller, address))?;
    app.call(move |service| service.access.issue_token(&caller, request)).await
}

/// Make a key
///
/// Admin only.
#[utoipa::path(post, path = "/v1/keys", tag = "access", request_body = KeyRequest,
    responses((status = OK, description = "The key, whose secret is never shown again", body = NewKey)))]
async fn create_key(app: App, Proof(admin): Proof<Admin>, body: Payload) -> Reply<Json<NewKey>> {
    let request = body.parse()?;
    app.call(move |service| service.access.create_key(&admin, request)).await
}

/// List keys
///
/// Admin only.
#[utoipa::path(get, path = "/v1/keys", tag = "access",
    responses((status = OK, description = "The stored keys", body = Vec<Key>)))]
async fn list_keys(app: App, Proof(admin): Proof<Admin>) -> Reply<Json<Vec<Key>>> {
    app.call(move |service| service.access.keys(&admin)).await
}

/// Revoke a key
///
/// The tokens that it issued stop working too. Admin only.
#[utoipa::path(delete, path = "/v1/keys/{id}", tag = "access", params(("id" = String, Path)),
    responses((status = NO_CONTENT, description = "Revoked")))]
async fn revoke_key(app: App, Proof(admin): Proof<Admin>, PathId(id): PathId) -> Reply<StatusCode> {
    app.perform(move |service| service.access.revoke_key(&admin, &id)).await
}
