//! Addresses within the app.

use axum::http::header::{HOST, ORIGIN, REFERER};
use axum::http::{HeaderMap, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use crate::cookies::is_https;

/// The scheme and host by which the client reached us, for addresses that are used outside the app.
pub fn site(request: &HeaderMap) -> String {
    let page =
        [ORIGIN, REFERER].iter().find_map(|name| our_authority(request.get(name)?.to_str().ok()?, request));
    let authority = page.as_deref().unwrap_or(host(request));
    format!("{}://{authority}", if is_https(request) { "https" } else { "http" })
}

/// The port of the browser's page, if a proxy has dropped it from the host.
pub fn dropped_port(request: &HeaderMap) -> Option<u16> {
    site(request).rsplit_once(host(request))?.1.strip_prefix(':')?.parse().ok()
}

/// Whether an origin is the one that the request was sent to.
pub fn is_ours(origin: &str, request: &HeaderMap) -> bool {
    our_authority(origin, request).is_some()
}

/// The host and port of an address, if they are ours.
///
/// Proxies often drop the port, and then any port passes. That opens nothing: cookies do not tell ports apart.
fn our_authority(address: &str, request: &HeaderMap) -> Option<String> {
    let authority = address.parse::<Uri>().ok()?.into_parts().authority?;
    let host = host(request);
    let port = authority.port_u16().unwrap_or(if address.starts_with("https:") { 443 } else { 80 });
    let spellings = [authority.host().to_owned(), format!("{}:{port}", authority.host())];
    spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(host)).then(|| authority.to_string())
}

/// The host that the client asked for. Another site cannot make a browser send either header falsely.
fn host(request: &HeaderMap) -> &str {
    let line = request.get("x-forwarded-host").or(request.get(HOST)).and_then(|line| line.to_str().ok());
    line.and_then(|line| line.split(',').next()).unwrap_or_default().trim()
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
    fn our_origin_is_known_through_a_proxy_that_rewrites_the_host() {
        for (name, host, origin, expected) in [
            ("host", "nas.lan", "http://nas.lan:8080", true),
            ("host", "[::1]", "http://[::1]:8080", true),
            ("host", "nas.lan:80", "http://nas.lan", true),
            ("x-forwarded-host", "nas.lan:8080, inner", "http://nas.lan:8080", true),
            ("host", "nas.lan:8080", "http://nas.lan:8081", false),
            ("host", "nas.lan:8080", "http://nas.lan", false),
            ("host", "nas.lan", "http://nas.lan.example", false),
            ("host", "nas.lan", "null", false),
        ] {
            let mut request = HeaderMap::new();
            request
                .extend([(name.parse().unwrap(), host.parse().unwrap()), (ORIGIN, origin.parse().unwrap())]);
            assert_eq!(is_ours(origin, &request), expected, "{origin} at {host}");
            assert_eq!(site(&request) == origin, expected, "{origin} at {host}");
        }
    }

    #[test]
    fn values_stay_values() {
        assert_eq!(with_query("/a", &[("id", "x&y=#马"), ("list", "")]), "/a?id=x%26y%3D%23%E9%A9%AC");
    }
}
