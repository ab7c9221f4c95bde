//! Signing in, by a link or with a key, and out.

use askama::Template;
use axum::Extension;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use newsvane_records::Timestamp;
use serde::Deserialize;

use crate::App;
use crate::address::{Back, see};
use crate::cookies::Cookie;
use crate::failure::{Failure, Reply};
use crate::form::{Posted, Query, parse};
use crate::guard::is_from_elsewhere;
use crate::language::Language;
use crate::layout::Page;
use crate::visit::Visit;
use crate::words::Words;

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Credentials {
    key: String,
    reader: String,
    back: Back,
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct View {
    t: Words,
    given: Credentials,
    is_refused: bool,
}

pub async fn show(
    State(app): State<App>,
    current: Option<Extension<Visit>>,
    Query(given): Query<Credentials>,
    request: HeaderMap,
) -> Reply<Response> {
    // Unasked, a link could put somebody in its author's account, where their reading would be on show.
    if given.key.is_empty() || current.is_some() || is_from_elsewhere(&request) {
        return Ok(form(&request, given, false)?.into_response());
    }
    enter(app, &request, given).await
}

pub async fn submit(State(app): State<App>, request: HeaderMap, body: Bytes) -> Reply<Response> {
    enter(app, &request, parse(&body)?).await
}

#[derive(Deserialize)]
pub struct Leaving {}

pub async fn leave(request: HeaderMap, Posted(visit, _): Posted<Leaving>) -> Reply<impl IntoResponse> {
    let cookie = Cookie::SESSION.get(&request).ok_or(Failure::SignedOut)?.to_owned();
    visit.run(move |visit| Ok(visit.service.access.close_session(&cookie)?)).await?;
    Ok(([Cookie::SESSION.set("", 0, &request)], see("/sign-in")))
}

async fn enter(app: App, request: &HeaderMap, given: Credentials) -> Reply<Response> {
    let reader = Some(given.reader.trim()).filter(|name| !name.is_empty());
    let reader = reader.map(str::parse).transpose().map_err(Failure::input)?;
    let (service, key) = (app.service.clone(), given.key.trim().to_owned());
    match app.run(move || Ok(service.access.open_session(&key, reader)?)).await {
        Ok(cookie) => {
            let seconds = cookie.expires.seconds_since(Timestamp::now()) as u64;
            Ok(([Cookie::SESSION.set(&cookie.value, seconds, request)], see(&given.back.0)).into_response())
        }
        Err(Failure::SignedOut | Failure::Forbidden) => {
            let again = Credentials { key: String::new(), ..given };
            Ok((StatusCode::FORBIDDEN, form(request, again, true)?).into_response())
        }
        Err(failure) => Err(failure),
    }
}

fn form(request: &HeaderMap, given: Credentials, is_refused: bool) -> Reply {
    let t = Words(Language::of(request));
    Page::new(t.sign_in(), &View { t, given, is_refused })
}
