use axum::http::header::{COOKIE, SET_COOKIE};
use axum::http::{HeaderMap, HeaderName};

/// One of our cookies. Their values never need quoting.
#[derive(Clone, Copy)]
pub struct Cookie(&'static str);

impl Cookie {
    pub const SESSION: Self = Self("newsvane_session");
    pub const LANGUAGE: Self = Self("newsvane_language");
    pub const THEME: Self = Self("newsvane_theme");

    pub fn get(self, request: &HeaderMap) -> Option<&str> {
        let pairs =
            request.get_all(COOKIE).into_iter().flat_map(|line| line.as_bytes().split(|&b| b == b';'));
        pairs
            .filter_map(|pair| str::from_utf8(pair).ok()?.trim().strip_prefix(self.0)?.strip_prefix('='))
            .next()
    }

    /// The header that sets it, or with no `seconds` removes it.
    pub fn set(self, value: &str, seconds: u64, request: &HeaderMap) -> (HeaderName, String) {
        let secure = if is_https(request) { "; Secure" } else { "" };
        (SET_COOKIE, format!("{}={value}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Lax{secure}", self.0))
    }
}

/// The server itself speaks plain HTTP, so only a proxy can say. A client that lies affects only itself.
pub fn is_https(request: &HeaderMap) -> bool {
    request.get("x-forwarded-proto").is_some_and(|scheme| scheme.as_bytes().starts_with(b"https"))
}
