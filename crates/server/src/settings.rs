use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::num::NonZeroU32;

use axum::http::{HeaderValue, Uri};
use serde::Deserialize;

/// The `[server]` table of the settings file.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The sites whose pages may call the API. With none, CORS is off.
    pub(crate) origins: Vec<Origin>,
    /// The reverse proxies whose `X-Forwarded-For` is believed.
    pub(crate) proxies: Vec<IpAddr>,
    /// The largest body from an admin key.
    pub(crate) body_bytes: u32,
    /// The largest body from any other caller.
    pub(crate) public_body_bytes: u32,
    /// The requests a second from one address, with site keys and reader tokens.
    pub(crate) public_rate: NonZeroU32,
    /// The requests that such an address may make at once after a pause.
    pub(crate) public_burst: NonZeroU32,
    /// The requests that may be using the store or waiting for it, and as many lists again. More are shed.
    pub(crate) busy_requests: NonZeroU32,
    /// The open connections. More are closed at once.
    pub(crate) connections: NonZeroU32,
}

impl Default for Settings {
    fn default() -> Self {
        let count = |count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN);
        Self {
            origins: Vec::new(),
            proxies: vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()],
            body_bytes: 64 << 20,
            public_body_bytes: 1 << 20,
            public_rate: count(50),
            public_burst: count(250),
            busy_requests: count(128),
            connections: count(4096),
        }
    }
}

/// An origin as browsers send it.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Origin(pub HeaderValue);

impl TryFrom<String> for Origin {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        // Anything more, even a final slash, would silently match no request.
        let is_bare = |uri: Uri| Some(format!("{}://{}", uri.scheme()?, uri.authority()?) == text);
        let is_origin = text == "*" || text.parse().ok().and_then(is_bare) == Some(true);
        let value = HeaderValue::try_from(text.to_lowercase()).ok().filter(|_| is_origin);
        value.map(Self).ok_or_else(|| format!("{text:?} is not an origin such as \"https://example.com\""))
    }
}
