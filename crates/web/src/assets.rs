//! The stylesheets, scripts and icon, which are part of the binary.

use std::sync::LazyLock;

use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::routing::get;

use crate::Routes;

const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

/// Each asset's name, media type and text.
const ASSETS: &[(&str, &str, &str)] = &[
    ("console.css", CSS, include_str!("../assets/style/console.css")),
    ("console.js", SCRIPT, include_str!("../assets/console.js")),
    ("icon.svg", "image/svg+xml", include_str!("../assets/icon.svg")),
    (
        "base.css",
        CSS,
        concat!(include_str!("../assets/style/base.css"), include_str!("../assets/style/frame.css")),
    ),
    (
        "reader.css",
        CSS,
        concat!(include_str!("../assets/style/stories.css"), include_str!("../assets/style/reader.css")),
    ),
    ("stories.js", SCRIPT, include_str!("../assets/stories.js")),
    ("model.js", SCRIPT, include_str!("../assets/model.js")),
    ("keys.js", SCRIPT, include_str!("../assets/keys.js")),
];

/// Changes with any asset, so that browsers may keep each for good.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = blake3::Hasher::new();
    for (_, _, text) in ASSETS {
        hasher.update(text.as_bytes());
    }
    hasher.finalize().to_hex()[..12].into()
});

pub fn address(name: &str) -> String {
    format!("/assets/{name}?v={}", *VERSION)
}

pub fn routes() -> Routes {
    ASSETS.iter().fold(Routes::new(), |routes, &(name, media_type, text)| {
        let headers = [
            (CONTENT_TYPE, media_type),
            (CACHE_CONTROL, "public, max-age=31536000, immutable"),
            (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ];
        routes.route(&format!("/assets/{name}"), get(async move || (headers, text)))
    })
}
