use std::num::NonZeroU32;

use axum::http::HeaderValue;
use serde::Deserialize;
use url::{Position, Url};

use crate::gate::Proxies;

/// Far more than a browser has under way, and half of the default `busy_requests`.
const REQUESTS_PER_ADDRESS: u32 = 64;
/// Most of a browser's connections are idle at any moment.
const CONNECTIONS_PER_REQUEST: usize = 4;

/// The `[server]` table of the settings file.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The sites whose pages may call the API. With none, CORS is off.
    pub(crate) origins: Vec<Origin>,
    /// The reverse proxies whose `X-Forwarded-For` is believed.
    pub(crate) proxies: Proxies,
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
    /// The open connections. Past this, an idle one is closed for each new one.
    pub(crate) connections: NonZeroU32,
}

impl Default for Settings {
    fn default() -> Self {
        let count = |count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN);
        Self {
            origins: Vec::new(),
            proxies: Proxies::default(),
            body_bytes: 64 << 20,
            public_body_bytes: 1 << 20,
            public_rate: count(50),
            public_burst: count(250),
            busy_requests: count(128),
            connections: count(4096),
        }
    }
}

impl Settings {
    /// Replaces `proxies` by a list with commas between its entries.
    pub fn set_proxies(&mut self, list: &str) -> Result<(), String> {
        self.proxies = list.parse()?;
        Ok(())
    }

    /// The public requests that one address may have under way. It rises with the rate, for large networks.
    pub(crate) fn requests_per_address(&self) -> usize {
        let wanted = REQUESTS_PER_ADDRESS.max(self.public_rate.get());
        wanted.min(self.connections.get().div_ceil(4)) as usize
    }

    /// The connections that one address may have open, unless it is a proxy's.
    pub(crate) fn connections_per_address(&self) -> usize {
        self.requests_per_address().saturating_mul(CONNECTIONS_PER_REQUEST)
    }
}

/// An origin as browsers send it.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Origin(pub HeaderValue);

impl TryFrom<String> for Origin {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text == "*" {
            return Ok(Self(HeaderValue::from_static("*")));
        }
        if text.contains('*') {
            return Err(format!(
                "{text:?} is not an origin: list each site by its whole name, or \"*\" for all"
            ));
        }
        let value = as_browsers_send(&text).and_then(|origin| origin.try_into().ok());
        value.map(Self).ok_or_else(|| format!("{text:?} is not an origin such as \"https://example.com\""))
    }
}

/// In lower case and ASCII, and without the scheme's usual port. Any other spelling would match no request.
fn as_browsers_send(origin: &str) -> Option<String> {
    let (_, authority) = origin.split_once("://")?;
    let url =
        Url::parse(origin).ok().filter(|url| url.has_host() && !authority.contains(['/', '?', '#', '@']))?;
    Some(url[..Position::AfterPort].to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_is_spelt_as_browsers_do_or_refused() {
        for (given, sent) in [
            ("https://WWW.example.com:443", "https://www.example.com"),
            ("http://example.com:80", "http://example.com"),
            ("http://[::1]:443", "http://[::1]:443"),
            ("https://bücher.example", "https://xn--bcher-kva.example"),
            ("capacitor://localhost", "capacitor://localhost"),
            ("*", "*"),
        ] {
            assert_eq!(Origin::try_from(given.to_owned()).unwrap().0, sent);
        }
        for given in
            ["https://*.example.com", "example.com", "https://me@example.com", "https://a.example/b", "null"]
        {
            assert!(Origin::try_from(given.to_owned()).is_err(), "{given}");
        }
    }
}
