//! The client of the Hugging Face hub. It uses only the addresses of files, which every mirror serves.

mod checksum;
mod download;

use std::env;
use std::time::Duration;

use ureq::http::header::{CONTENT_LENGTH, ETAG, LOCATION};
use ureq::http::{HeaderMap, StatusCode};
use ureq::{Agent, Proxy};
use url::Url;

use self::checksum::Checksum;
use crate::error::{Error, Result};
use crate::{Name, folder};

const ENDPOINT: &str = "https://huggingface.co";
const REDIRECTS: usize = 10;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// A mirror may first have to fetch a file itself.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(120);

/// The Hugging Face hub, or a mirror of it.
#[derive(Clone)]
pub struct Hub {
    endpoint: Url,
    agent: Agent,
}

/// A file as the hub announces it.
pub(crate) struct Listed {
    pub path: &'static str,
    pub size: u64,
    address: Url,
    checksum: Checksum,
}

impl Listed {
    pub fn total(files: &[Self]) -> u64 {
        files.iter().fold(0, |total, file| total.saturating_add(file.size))
    }
}

impl Hub {
    /// The hub that `HF_ENDPOINT` names or else the public one, through the proxy that the environment names.
    pub fn from_env() -> Result<Self> {
        let endpoint = env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.is_empty());
        Self::through(Proxy::try_from_env(), endpoint.as_deref().unwrap_or(ENDPOINT))
    }

    /// The hub at this address, with no proxy.
    pub fn new(endpoint: &str) -> Result<Self> {
        Self::through(None, endpoint)
    }

    fn through(proxy: Option<Proxy>, endpoint: &str) -> Result<Self> {
        let endpoint = Url::parse(&format!("{}/", endpoint.trim_end_matches('/'))).ok();
        let endpoint = endpoint.filter(|endpoint| matches!(endpoint.scheme(), "http" | "https"));
        let config = Agent::config_builder()
            .proxy(proxy)
            .tls_config(newsvane_tls::config())
            .user_agent(concat!("newsvane/", env!("CARGO_PKG_VERSION")))
            // Sizes and ranges must be those of the file itself.
            .accept_encoding("identity")
            .http_status_as_error(false)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(SILENCE_TIMEOUT))
            .build();
        Ok(Self { endpoint: endpoint.ok_or(Error::InvalidEndpoint)?, agent: config.into() })
    }

    /// How many bytes a fetch of the model would download.
    pub fn size(&self, name: &Name) -> Result<u64> {
        Ok(Listed::total(&self.list(name)?))
    }

    /// The model's files that the encoder reads, with the weights last.
    pub(crate) fn list(&self, name: &Name) -> Result<Vec<Listed>> {
        let mut files = Vec::new();
        for file in folder::REQUIRED {
            let missing = || Error::NotOnHub { hub: self.shown(), name: name.clone(), file };
            files.push(self.look_up(name, file)?.ok_or_else(missing)?);
        }
        for file in folder::OPTIONAL {
            files.splice(..0, self.look_up(name, file)?);
        }
        Ok(files)
    }

    /// A large file is on another host, and it is the hub's redirect to there that states its size and checksum.
    fn look_up(&self, name: &Name, path: &'static str) -> Result<Option<Listed>> {
        let failed = |problem: &dyn ToString| self.failed(path, problem.to_string());
        let address =
            self.endpoint.join(&format!("{name}/resolve/main/{path}")).map_err(|error| failed(&error))?;
        let (mut next, mut checksum) = (address.clone(), None);
        for _ in 0..REDIRECTS {
            let request = self.agent.head(next.as_str()).config().max_redirects(0).build();
            let (reply, _) = request.call().map_err(|error| failed(&error))?.into_parts();
            let header = |name: &str| header(&reply.headers, name);
            checksum = checksum.or(header("x-linked-etag").and_then(Checksum::from_etag));
            let size = match (reply.status, header("x-linked-size"), header(LOCATION.as_str())) {
                // To a stranger, the hub does not tell a private model from none.
                (StatusCode::NOT_FOUND | StatusCode::UNAUTHORIZED, ..) => return Ok(None),
                (status, None, Some(location)) if status.is_redirection() => {
                    next = next.join(location).map_err(|error| failed(&error))?;
                    continue;
                }
                (status, size, _) if status.is_redirection() => size,
                (StatusCode::OK, size, _) => size.or(header(CONTENT_LENGTH.as_str())),
                (status, ..) => return Err(failed(&format!("the answer was {status}"))),
            };
            let checksum = checksum.or(header(ETAG.as_str()).and_then(Checksum::from_etag));
            return match (size.and_then(|size| size.parse().ok()), checksum) {
                (Some(size), Some(checksum)) => Ok(Some(Listed { path, size, address, checksum })),
                _ => Err(failed(&"the answer does not state its size and checksum")),
            };
        }
        Err(failed(&"there were too many redirects"))
    }

    fn failed(&self, file: &'static str, problem: String) -> Error {
        Error::Download { hub: self.shown(), file, problem }
    }

    /// Without any password that the address has.
    fn shown(&self) -> String {
        self.endpoint.origin().ascii_serialization()
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}
