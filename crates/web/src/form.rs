//! What a request says: its query, or a form that is proven to be ours.

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::App;
use crate::failure::{Failure, Reply};
use crate::visit::Visit;

/// The query of the address.
pub struct Query<T>(pub T);

/// A form from one of the pages that this session was served.
pub struct Posted<T>(pub Visit, pub T);

#[derive(Deserialize)]
struct Proof {
    #[serde(default)]
    csrf: String,
}

pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Reply<T> {
    serde_html_form::from_bytes(bytes).map_err(Failure::input)
}

impl Visit {
    pub fn require_proof(&self, csrf: &[u8]) -> Reply<()> {
        // Hashes compare in constant time.
        if blake3::hash(csrf) == blake3::hash(self.csrf.as_bytes()) { Ok(()) } else { Err(Failure::Forged) }
    }
}

impl<T: DeserializeOwned> FromRequestParts<App> for Query<T> {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, _: &App) -> Reply<Self> {
        parse(request.uri.query().unwrap_or_default().as_bytes()).map(Self)
    }
}

impl<T: DeserializeOwned> FromRequest<App> for Posted<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, app: &App) -> Reply<Self> {
        let visit: Visit = request.extensions().get().cloned().ok_or(Failure::SignedOut)?;
        let body = Bytes::from_request(request, app).await.map_err(Failure::input)?;
        visit.require_proof(parse::<Proof>(&body)?.csrf.as_bytes())?;
        Ok(Self(visit, parse(&body)?))
    }
}
