//! Addresses within the app.

use axum::http::HeaderMap;
use axum::http::header::HOST;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use crate::cookies::is_https;

/// The scheme and host by which the client reached us, for addresses that are used outside the app.
pub fn site(request: &HeaderMap) -> String {
    let host = request.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    format!("{}://{host}", if is_https(request) { "https" } else { "http" })
}

/// A path with a query, of which the empty values are left out.
pub fn with_query(path: &str, pairs: &[(&str, &str)]) -> String {
    let pairs: Vec<_> = pairs.iter().filter(|(_, value)| !value.is_empty()).collect();
    match serde_html_form::to_string(pairs) {
        Ok(query) if !query.is_empty() => format!("{path}?{query}"),
        _ => path.into(),
    }
}

/// Sends the browser to a page once a form has done its work.
pub fn see(path: &str) -> Response {
    Redirect::to(path).into_response()
}

/// A page to return to. Whatever was sent, it is one of ours.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct Back(pub String);

impl Default for Back {
    fn default() -> Self {
        Self("/".into())
    }
}

impl From<String> for Back {
    fn from(path: String) -> Self {
        // Browsers read `//host` and `/\host` as another site, and skip tabs and newlines in doing so.
        let is_plain = path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
        if is_plain && path.starts_with('/') && !path.starts_with("//") {
            Self(path)
        } else {
            Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_back_never_leaves_the_site() {
        for path in ["https://example.com", "//example.com", "/\\example.com", "/\t/example.com", ""] {
            assert_eq!(Back::from(path.to_owned()).0, "/", "{path}");
        }
        assert_eq!(Back::from("/search?q=a".to_owned()).0, "/search?q=a");
    }

    #[test]
    fn values_stay_values() {
        assert_eq!(with_query("/a", &[("id", "x&y=#马"), ("list", "")]), "/a?id=x%26y%3D%23%E9%A9%AC");
    }
}
