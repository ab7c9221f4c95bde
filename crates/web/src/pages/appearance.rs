//! The language and the theme, which belong to the browser and so can be chosen before signing in.

use axum::body::Bytes;
use axum::http::HeaderMap;
use axum::response::{AppendHeaders, IntoResponse, Response};
use serde::Deserialize;

use crate::address::{Back, see};
use crate::cookies::Cookie;
use crate::failure::Reply;
use crate::form::parse;
use crate::language::Language;

const SECONDS: u64 = 400 * 86_400;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Choice {
    language: String,
    theme: String,
    back: Back,
}

pub async fn choose(request: HeaderMap, body: Bytes) -> Reply<Response> {
    let Choice { language, theme, back } = parse(&body)?;
    let language =
        Language::named(&language).map(|named| Cookie::LANGUAGE.set(named.tag(), SECONDS, &request));
    let is_theme = matches!(theme.as_str(), "auto" | "light" | "dark");
    let theme = is_theme.then(|| Cookie::THEME.set(&theme, SECONDS, &request));
    Ok((AppendHeaders(language.into_iter().chain(theme)), see(&back.0)).into_response())
}
