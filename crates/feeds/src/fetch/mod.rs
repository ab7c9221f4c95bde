//! The HTTP client. It blocks, so callers choose how many fetches run at once.

mod discover;
mod proxy;
mod resolver;
mod rule;
mod schedule;
#[cfg(test)]
mod tests;

use std::io::Read;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

pub use discover::Found;
pub use proxy::Proxies;
use resolver::GuardedResolver;
pub use rule::AddressRule;
pub use schedule::next_poll;
use serde::{Deserialize, Serialize};
use ureq::http::{Response, Uri, header};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::DefaultConnector;
use ureq::{Agent, Body, Proxy};
use url::Url;

use crate::address::link;
use crate::{Document, Error};

const REDIRECTS: usize = 10;
const USER_AGENT: &str = concat!("newsvane/", env!("CARGO_PKG_VERSION"), " (feed reader)");
const ACCEPT: &str = "application/atom+xml, application/rss+xml, application/feed+json, */*;q=0.8";

/// What one fetch may cost.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// From the first look-up to the last byte, over all redirects.
    pub time: Duration,
    /// The size of the document, both as it is sent and once it is decompressed.
    pub bytes: u64,
}

/// What lets a server answer that a document has not changed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Validators {
    /// The `ETag` header.
    pub etag: Option<String>,
    /// The `Last-Modified` header.
    pub last_modified: Option<String>,
}

/// A server's answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fetched {
    /// The document is as it was when the validators were given.
    Unchanged,
    /// The document, with the validators for the next request.
    Changed(Document, Validators),
}

/// Fetches documents from addresses that strangers chose.
#[derive(Clone, Debug)]
pub struct Fetcher {
    /// Made when it is first needed, as most commands fetch nothing and reading the roots takes a while.
    agent: OnceLock<Agent>,
    resolver: GuardedResolver,
    proxies: Proxies,
    limits: Limits,
}

impl Fetcher {
    /// A client that keeps no cookies, and trusts the system's authorities as well as Mozilla's.
    pub fn new(limits: Limits, rule: AddressRule, proxies: Proxies) -> Self {
        let resolver = GuardedResolver { rule, names: Arc::new(DefaultResolver::default()) };
        Self { agent: OnceLock::new(), resolver, proxies, limits }
    }

    fn agent(&self) -> &Agent {
        self.agent.get_or_init(|| {
            let config = Agent::config_builder()
                .proxy(None)
                .max_redirects(0)
                .http_status_as_error(false)
                .user_agent(USER_AGENT)
                .accept(ACCEPT)
                .tls_config(newsvane_tls::config())
                .build();
            Agent::with_parts(config, DefaultConnector::new(), self.resolver.clone())
        })
    }

    /// Fetches a document, unless it is unchanged since `known`.
    pub fn fetch(&self, address: &Url, known: &Validators) -> Result<Fetched, Error> {
        self.fetch_by(address, known, self.deadline())
    }

    fn deadline(&self) -> Instant {
        Instant::now() + self.limits.time
    }

    fn fetch_by(&self, address: &Url, known: &Validators, deadline: Instant) -> Result<Fetched, Error> {
        let mut address = link(address.as_str(), None).ok_or(Error::NotAnAddress)?;
        for _ in 0..=REDIRECTS {
            let response = self.get(&address, known, deadline)?;
            let text_of = |name| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
            match response.status().as_u16() {
                200 | 203 => {
                    let validators = Validators {
                        etag: text_of(header::ETAG),
                        last_modified: text_of(header::LAST_MODIFIED),
                    };
                    let charset = response.body().charset().map(|label| label.trim_matches('"').into());
                    let bytes = self.read(response.into_body())?;
                    return Ok(Fetched::Changed(
                        Document { bytes, charset, address: Some(address) },
                        validators,
                    ));
                }
                304 if *known != Validators::default() => return Ok(Fetched::Unchanged),
                301..=303 | 307 | 308 => {
                    let location = response.headers().get(header::LOCATION).ok_or(Error::Redirects)?;
                    let location = String::from_utf8_lossy(location.as_bytes());
                    address = link(&location, Some(&address)).ok_or(Error::Redirects)?;
                }
                status => return Err(Error::Status { status, retry_after: text_of(header::RETRY_AFTER) }),
            }
        }
        Err(Error::Redirects)
    }

    /// One request, through the proxy if there is one and the host is on the internet.
    fn get(&self, address: &Url, known: &Validators, deadline: Instant) -> Result<Response<Body>, Error> {
        let uri: Uri = address[..url::Position::AfterQuery].parse().map_err(|_| Error::NotAnAddress)?;
        let send = |proxy| self.send(&uri, known, proxy, deadline).map_err(|error| self.explain(error));
        // Where only the proxy can look names up, our own try may get no answer at all.
        let patience = deadline.saturating_duration_since(Instant::now()) / 2;
        match self.proxies.for_address(address) {
            Some(variable) if self.resolver.is_for_a_proxy(&uri, self.agent().config(), patience)? => {
                send(Some(variable.proxy()?)).map_err(|error| variable.blame(error))
            }
            _ => send(None),
        }
    }

    fn send(
        &self,
        uri: &Uri,
        known: &Validators,
        proxy: Option<Proxy>,
        deadline: Instant,
    ) -> Result<Response<Body>, ureq::Error> {
        let mut request = self.agent().get(uri);
        for (name, value) in
            [(header::IF_NONE_MATCH, &known.etag), (header::IF_MODIFIED_SINCE, &known.last_modified)]
        {
            if let Some(value) = value {
                request = request.header(name, value);
            }
        }
        let left = deadline.checked_duration_since(Instant::now());
        let left = left.ok_or(ureq::Error::Timeout(ureq::Timeout::Global))?;
        request.config().proxy(proxy).timeout_global(Some(left)).build().call()
    }

    fn read(&self, body: Body) -> Result<Vec<u8>, Error> {
        let (limit, mut bytes) = (self.limits.bytes, Vec::new());
        if body.content_length().is_some_and(|length| length > limit) {
            return Err(Error::TooLarge(limit));
        }
        // The client's own limit counts the bytes sent, and `take` counts what they expand to.
        let too_many = limit.saturating_add(1);
        let mut reader = body.into_with_config().limit(too_many).reader().take(too_many);
        reader.read_to_end(&mut bytes).map_err(|error| self.explain(error.into()))?;
        if bytes.len() as u64 > limit { Err(Error::TooLarge(limit)) } else { Ok(bytes) }
    }

    fn explain(&self, error: ureq::Error) -> Error {
        match error {
            ureq::Error::Other(refusal) if refusal.is::<Error>() => Error::PrivateAddress,
            ureq::Error::Timeout(_) => Error::TimedOut(self.limits.time.as_secs()),
            ureq::Error::BodyExceedsLimit(_) => Error::TooLarge(self.limits.bytes),
            ureq::Error::BadUri(_) | ureq::Error::Http(_) => Error::NotAnAddress,
            ureq::Error::Io(error) => Error::Unreachable(error.to_string()),
            other => Error::Unreachable(other.to_string()),
        }
    }
}
